//! The checkers that need no program.

use gridjudge_base::Error;
use gridjudge_problem::Checker;

use super::compare::compare;
use super::evidence::Evidence;
use super::{puzzle, rounding};
use crate::Judgement;

/// Whatever goes wrong that is not the output's fault gives `JE`. A custom checker needs a
/// [`CaseJudge`](crate::CaseJudge).
pub fn check(checker: &Checker, evidence: &Evidence<'_>) -> Judgement {
    let judged = match checker {
        Checker::Puzzle(own) => puzzle::check(own, evidence),
        Checker::Custom(_) => Err(Error::judge("the problem's checker was not run")),
        _ => compare(checker, evidence.answer, evidence.output, ["expected", "output"])
            .map(|judgement| rounding::noted(judgement, checker, evidence)),
    };
    judged.unwrap_or_else(Judgement::from)
}
