//! Audits a problem before anyone sees it.

mod answers;
mod challenge;
mod checker;
mod data;
mod examples;
mod inputs;
mod statement;

use gridjudge_base::{Error, Fault};
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;

pub use self::examples::{Graded, store_time_limit};

/// So many cases are named for one fault, and the rest are counted.
const NAMED_CASES: usize = 3;

#[derive(Default)]
pub struct Audit {
    /// Each makes the problem unfit for use.
    pub errors: Vec<String>,
    /// Each deserves a look.
    pub warnings: Vec<String>,
    /// The limit under which the examples ran.
    pub time_limit: f64,
    /// Where that comes from, if it was measured.
    pub derived_from: Option<String>,
    pub submissions: Vec<Graded>,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub jobs: usize,
    /// Derive a time limit even for a plain folder, which otherwise has the default.
    pub always_derives: bool,
    /// It is told what is being done.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

pub fn audit(judge: &Judge, problem: &Problem, options: Options<'_>) -> Result<Audit, Error> {
    problem.require_settled()?;
    judge.tier()?;
    let mut audit = Audit { time_limit: problem.limits.time_seconds, ..Audit::default() };
    audit.warnings.extend(
        problem.checks.warnings.iter().chain(&problem.checks.departures).map(Error::to_string),
    );
    audit.errors.extend(problem.checks.defects.iter().map(Error::to_string));
    statement::audit(problem, &mut audit);
    data::audit(problem, &mut audit)?;
    (options.progress)("validating the inputs");
    let validated = inputs::audit(judge, problem, options.jobs, &mut audit);
    audit.note(validated)?;
    let graded = examples::audit(judge, problem, options, &mut audit);
    audit.note(graded)?;
    (options.progress)("trying the checker");
    checker::audit(judge, problem, options.jobs, &mut audit)?;
    (options.progress)("trying the challenge");
    challenge::audit(judge, problem, &mut audit);
    (options.progress)("running the reference");
    answers::audit(judge, problem, options.jobs, &mut audit);
    Ok(audit)
}

impl Audit {
    /// Takes a fault in the problem's files as a finding, and passes on the judge's own.
    fn note(&mut self, result: Result<(), Error>) -> Result<(), Error> {
        match result {
            Err(error) if error.fault == Fault::Input => self.errors.push(error.to_string()),
            other => other?,
        }
        Ok(())
    }
}

/// One finding for all the `names` that share it, if there are any.
fn finding(names: &[impl AsRef<str>], fault: &str) -> Option<String> {
    let named: Vec<&str> = names.iter().take(NAMED_CASES).map(AsRef::as_ref).collect();
    let more = if names.len() > named.len() {
        format!(" and {} more", names.len() - named.len())
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| format!("{}{more}: {fault}", named.join(", ")))
}

fn for_each<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    let std::ops::ControlFlow::<std::convert::Infallible>::Continue(()) =
        gridjudge_base::parallel::in_order(items, jobs, work, |_, result| {
            results.push(result);
            std::ops::ControlFlow::Continue(())
        });
    results
}
