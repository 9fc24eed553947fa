//! The flags for someone who tries their own program: a tolerance, checks, and inputs without answers.

use gridjudge_base::Error;
use gridjudge_base::text::{last_lines, legible, printable};
use gridjudge_grading::{Judge, Plan, Runner, Submission, Work};
use gridjudge_problem::{Case, Problem, Tolerance};

use crate::arguments::Debugging;
use crate::results::{print_excerpt, print_part};
use crate::terminal;

#[derive(clap::Args)]
pub struct AtHome {
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "E", value_parser = tolerance, allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,
    #[command(flatten)]
    debugging: Debugging,
    /// Show the output for an input that has no answer, and grade the other cases
    #[arg(long, conflicts_with_all = ["each", "outputs"])]
    run_unanswered: bool,
}

fn tolerance(text: &str) -> Result<Tolerance, String> {
    Tolerance::either(text).ok_or_else(|| "expected a number from 0, such as 1e-6".to_owned())
}

impl AtHome {
    pub fn adjust(&self, problem: &mut Problem, is_class: bool) -> Result<(), Error> {
        self.debugging.adjust(problem);
        let may_run = !is_class && problem.require_batch().is_ok();
        let own = &mut problem.submissions;
        own.runs_unanswered = may_run && (own.runs_unanswered || self.run_unanswered);
        let Some(tolerance) = &self.tolerance else { return Ok(()) };
        for case in problem.cases.iter_mut().filter(|case| !case.is_static()) {
            case.checker = case.checker.with_tolerance(tolerance).ok_or_else(|| {
                Error::input(format!("--tolerance needs a problem that compares words, and this one's checker is `{}`", case.checker))
            })?;
        }
        Ok(())
    }
}

/// The cases with these names, but for those that are only run.
pub fn to_grade<'p>(problem: &'p Problem, names: &[String]) -> Result<Vec<&'p Case>, Error> {
    let all = problem.select(names)?;
    let answered = Vec::from_iter(all.iter().copied().filter(|case| !is_unanswered(problem, case)));
    if answered.is_empty() {
        terminal::note("`gridjudge run` runs a program on an input that has no answer");
    } else if problem.submissions.runs_unanswered {
        return Ok(answered);
    } else if answered.len() < all.len() {
        terminal::note(
            "for your own program, --run-unanswered grades the cases that have answers, and runs the others",
        );
    }
    Ok(all)
}

fn is_unanswered(problem: &Problem, case: &Case) -> bool {
    problem.has_file(&case.input) && !problem.has_answer(case)
}

/// Without `is_shown`, standard output belongs to a report, so the cases are only named.
pub fn run_unanswered(
    judge: &Judge,
    plan: &Plan<'_>,
    submissions: &[Submission<'_>],
    names: &[String],
    is_shown: bool,
) -> Result<(), Error> {
    let mut cases = plan.problem.select(names)?;
    cases.retain(|case| is_unanswered(plan.problem, case));
    if !is_shown {
        cases.iter().for_each(|case| {
            terminal::note(&format!("{} has no answer, so it is not graded", case.name))
        });
        return Ok(());
    }
    for Submission { name, work } in submissions.iter().filter(|_| !cases.is_empty()) {
        // The report has said why a program does not build.
        let Work::Program(source) = work else { continue };
        let Ok(program) = judge.build(source, plan.problem, false) else { continue };
        let runner = Runner::new(
            judge,
            program,
            plan.problem.timing.for_language(source.language.id(), plan.limits),
        );
        for case in &cases {
            let input = plan.problem.file(&case.input);
            let execution = runner.run_case(case, &input)?;
            let end = execution.failure.as_ref().map_or_else(
                || format!("took {} ms", execution.cpu.as_millis()),
                |failure| format!("got {}: {}", failure.verdict, failure.message),
            );
            terminal::print(format_args!(
                "{} has no answer, and does not count; {} {}",
                legible(&case.name),
                legible(name),
                legible(&end)
            ));
            print_excerpt("input", &input, 6);
            print_excerpt("output", &execution.output, 6);
            let detail =
                execution.failure.map(|failure| failure.detail).filter(|detail| !detail.is_empty());
            print_part(
                "standard error",
                &detail.unwrap_or_else(|| last_lines(&printable(&execution.stderr))),
                6,
            );
        }
    }
    Ok(())
}
