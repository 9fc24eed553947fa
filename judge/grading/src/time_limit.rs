//! Derives the time limit of a package that states none, as its format says.

use std::sync::Mutex;

use crate::{Error, Event, Judge, Limits, Plan, Problem, Source, Submission, Verdict, Work, files};

/// How long an accepted submission may take while it is measured.
const PATIENCE_SECONDS: f64 = 60.0;

impl Judge {
    /// The problem's time limit, and a warning if it was not stated but had to be measured.
    pub fn time_limit(
        &self,
        problem: &Problem,
        jobs: usize,
    ) -> Result<(f64, Option<String>), Error> {
        let stated = problem.limits.time_seconds;
        let accepted = problem.accepted_submissions();
        let Some(derivation) = problem.derivation.filter(|_| !accepted.is_empty()) else {
            return Ok((stated, None));
        };
        let submissions: Vec<Submission<'_>> = (accepted.iter())
            .filter_map(|path| {
                let source = Source::load(self, path, None, &problem.name).ok()?;
                Some(Submission { name: files::name_of(path), work: Work::Program(source) })
            })
            .collect();
        let cases = problem.cases.iter().filter(|case| case.answer.is_file()).collect();
        let limits = Limits { time_seconds: PATIENCE_SECONDS, ..problem.limits };
        let slowest = Mutex::new(None);
        self.grade(
            &Plan { problem, cases, limits, jobs, fail_fast: true, reuse: None },
            &submissions,
            &|event| {
                if let Event::Finished(_, report) = event
                    && report.judgement.verdict == Verdict::AC
                    && let Ok(mut slowest) = slowest.lock()
                {
                    let factor = report.limits.time_seconds / PATIENCE_SECONDS;
                    let cpu_ms = report.cases.iter().map(|case| case.cpu_ms).fold(0, u64::max);
                    *slowest = slowest
                        .take()
                        .max(Some(((cpu_ms as f64 / factor) as u64, report.submission.clone())));
                }
            },
        )?;
        let advice = "state `time_limit` in gridjudge.yaml";
        let Some((cpu_ms, name)) = slowest.into_inner().ok().flatten() else {
            let warning = format!(
                "no time limit is stated, and no accepted submission passes here, so {stated} s applies; {advice}"
            );
            return Ok((stated, Some(warning)));
        };
        let steps = (cpu_ms as f64 / 1000.0 * derivation.multiplier / derivation.resolution)
            .ceil()
            .max(1.0);
        let limit = (steps * derivation.resolution * 1e6).round() / 1e6;
        Ok((
            limit,
            Some(format!(
                "no time limit is stated, so {limit} s was derived from {name}, which took {cpu_ms} ms; \
             to have the same limit on every run, {advice}"
            )),
        ))
    }
}
