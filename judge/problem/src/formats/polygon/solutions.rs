//! The solutions, and what their tags promise.

use gridjudge_base::Error;

use super::programs::Programs;
use crate::Verdict::{self, AC, RTE, TLE, WA};
use crate::formats::xml::Element;
use crate::{Example, Expectation};

/// The main one comes first.
pub(super) fn read(xml: &Element, programs: &mut Programs<'_>) -> Result<Vec<Example>, Error> {
    let mut solutions = xml.all("assets/solutions/solution");
    solutions.sort_by_key(|solution| solution.get("tag") != Some("main"));
    let mut examples = Vec::new();
    for solution in solutions {
        let (folder, permitted, required): (_, &[Verdict], &[Verdict]) =
            match solution.attribute("tag")? {
                "main" | "accepted" => ("accepted", &[AC], &[]),
                "wrong-answer" | "presentation-error" => ("wrong_answer", &[AC, WA], &[WA]),
                "time-limit-exceeded" => ("time_limit_exceeded", &[AC, TLE], &[TLE]),
                "memory-limit-exceeded" | "runtime-error" => ("run_time_error", &[AC, RTE], &[RTE]),
                "time-limit-exceeded-or-accepted" => ("slow_or_accepted", &[AC, TLE], &[]),
                "time-limit-exceeded-or-memory-limit-exceeded" => {
                    ("brute_force", &[AC, TLE, RTE], &[TLE, RTE])
                }
                "rejected" => ("rejected", &[], &[WA, TLE, RTE]),
                // The second promises that the checker fails, which no submission's verdict says.
                "do-not-run" | "failed" => continue,
                other => return Err(solution.error(format!("unknown tag `{other}`"))),
            };
        let kind =
            solution.first("source").and_then(|source| source.get("type")).unwrap_or_default();
        let language = match kind {
            "python.2" | "python.pypy2" => Some("python2"),
            _ => kind.starts_with("python.pypy3").then_some("pypy"),
        };
        examples.push(Example {
            expectations: vec![Expectation {
                counts_partial: true,
                ..Expectation::of_verdicts(permitted, required)
            }],
            stops_at_failure: true,
            language: language.map(str::to_owned),
            ..Example::new(folder, programs.source(solution)?)
        });
    }
    Ok(examples)
}
