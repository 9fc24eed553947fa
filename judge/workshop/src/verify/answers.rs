//! The stored answers against the reference.

use gridjudge_base::Fault;
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;

use super::Audit;
use crate::reference;
use crate::regen::{Effort, propose};

/// Other judges' packages have no reference, and their accepted submissions speak for them.
pub(super) fn audit(judge: &Judge, problem: &Problem, jobs: usize, audit: &mut Audit) {
    if problem.lock.cases.is_empty()
        && problem.generation.reference.is_none()
        && problem.checker.puzzle().is_none()
    {
        return;
    }
    if problem.generation.fault.is_some() {
        return;
    }
    let effort = Effort { jobs, redoes_all: true, drops_unanswered: false, offered: None };
    match reference::if_needed(problem, judge.languages())
        .and_then(|reference| propose(judge, problem, &reference, effort, &|_| {}))
    {
        Ok(proposal) => {
            let stale = proposal.changes.iter().map(|change| {
                format!("{}: stale: {}; run `gridjudge regen`", change.case, change.reason)
            });
            audit.errors.extend(stale.take(5));
        }
        Err(error) if error.fault == Fault::Judge => {
            audit.warnings.push(format!("the answers were not made again: {error}"))
        }
        Err(error) => audit.errors.push(error.to_string()),
    }
}
