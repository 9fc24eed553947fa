//! Derives the time limit of a package that states none, as its format says.

use std::sync::Mutex;

use gridjudge_base::Error;
use gridjudge_problem::{Example, Limits, Problem, Verdict};

use crate::{Event, Judge, Plan, Submission, Work};

/// How long an example submission may take while it is measured.
const MEASURING_SECONDS: f64 = 60.0;

/// A time limit, with the run that it comes from.
pub struct DerivedLimit {
    pub seconds: f64,
    /// The slowest example that must not time out.
    pub example: String,
    /// Its time, over its language's factor.
    pub cpu_ms: u64,
}

impl Judge {
    /// The problem's time limit, and a warning if it was not stated but had to be measured.
    pub fn time_limit(
        &self,
        problem: &Problem,
        jobs: usize,
    ) -> Result<(f64, Option<String>), Error> {
        let stated = problem.limits.time_seconds;
        if problem.timing.is_stated
            || !problem.timing.is_derived
            || problem.checks.accepted.is_empty()
        {
            return Ok((stated, None));
        }
        let advice = "`gridjudge verify --write` stores a limit";
        Ok(match self.derive_time_limit(problem, jobs)? {
            Some(DerivedLimit { seconds, example, cpu_ms }) => (
                seconds,
                Some(format!(
                    "no time limit is stated, so {seconds} s was derived from {example}, which took {cpu_ms} ms; {advice}"
                )),
            ),
            None => (
                stated,
                Some(format!(
                    "no time limit is stated, and no accepted submission passes here, so {stated} s applies"
                )),
            ),
        })
    }

    /// Runs the examples that must not time out. `None` if no accepted one passes here.
    pub fn derive_time_limit(
        &self,
        problem: &Problem,
        jobs: usize,
    ) -> Result<Option<DerivedLimit>, Error> {
        let bounds =
            |example: &&Example| example.expectations.iter().any(|rule| rule.bounds_from_below());
        let (examples, submissions): (Vec<&Example>, Vec<Submission<'_>>) =
            (problem.checks.examples.as_ref().map_err(Clone::clone)?.iter().filter(bounds))
                .filter_map(|example| {
                    let submission = Submission {
                        name: example.name.clone(),
                        work: Work::of_example(self, problem, example).ok()?,
                    };
                    Some((example, submission))
                })
                .unzip();
        let cases: Vec<_> = problem.cases.iter().filter(|case| problem.has_answer(case)).collect();
        if cases.is_empty() {
            return Ok(None);
        }
        let limits = Limits { time_seconds: MEASURING_SECONDS, ..problem.limits };
        let plan = Plan { problem, cases, limits, jobs, fail_fast: true, reuse: None };
        let measured = Mutex::new((false, None));
        self.grade(&plan, &submissions, &|event| {
            let (Event::Finished(index, report), Ok(mut measured)) = (event, measured.lock())
            else {
                return;
            };
            let counts = |name: &str| {
                examples[index]
                    .expectations
                    .iter()
                    .any(|rule| rule.bounds_from_below() && rule.covers(name))
            };
            let cases = report
                .cases
                .iter()
                .filter(|case| counts(&case.name) && case.judgement.verdict != Verdict::TLE);
            let factor = report.limits.time_seconds / MEASURING_SECONDS;
            let slowest = cases
                .map(|case| ((case.cpu_ms as f64 / factor) as u64, report.submission.clone()))
                .max();
            *measured = (
                measured.0 || report.judgement.verdict == Verdict::AC,
                measured.1.take().max(slowest),
            );
        })?;
        let Ok((true, Some((cpu_ms, example)))) = measured.into_inner() else { return Ok(None) };
        let derivation = problem.timing.derivation;
        let steps = (cpu_ms as f64 / 1000.0 * derivation.multiplier / derivation.resolution)
            .ceil()
            .max(1.0);
        Ok(Some(DerivedLimit {
            seconds: (steps * derivation.resolution * 1e6).round() / 1e6,
            example,
            cpu_ms,
        }))
    }
}
