//! Keeps answers that the reference has outgrown from leaving in a package.

use gridjudge_base::Error;
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;

use crate::reference;
use crate::regen::{Effort, propose};

/// Refuses a problem whose cases `regen` made, and would now change. Gives a warning if the
/// reference cannot tell.
pub fn require_fresh(
    judge: &Judge,
    problem: &Problem,
    jobs: usize,
) -> Result<Option<String>, Error> {
    if problem.lock.cases.is_empty() {
        return Ok(None);
    }
    // A puzzle's unproved records would take a long search, and grading checks them against the lock.
    if problem.checker.puzzle().is_some() {
        return Ok(None);
    }
    let effort = Effort { jobs, redoes_all: false, drops_unanswered: false, offered: None };
    let proposal = reference::if_needed(problem, judge.languages())
        .and_then(|reference| propose(judge, problem, &reference, effort, &|_| {}));
    let changes = match proposal {
        Ok(proposal) => proposal.changes,
        Err(error) => {
            return Ok(Some(format!("the answers may be stale, and were not checked: {error}")));
        }
    };
    let Some(stale) = changes.iter().find(|change| change.rewrites()) else { return Ok(None) };
    let cause = format!(
        "case {} is stale: {}; run `gridjudge regen`, or remove gridjudge.lock to export the cases as they are",
        stale.case, stale.reason
    );
    Err(Error::in_file(&problem.root, cause))
}
