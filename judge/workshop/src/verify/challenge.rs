//! The generator of challenges.

use gridjudge_grading::challenge::pose;
use gridjudge_grading::{Error, Judge, Problem};

use super::Audit;

/// An input with few possible values may come up several times by chance.
const MOST_SEEDS: u64 = 8;

pub(super) fn audit(judge: &Judge, problem: &Problem, audit: &mut Audit) {
    if !problem.states_challenge() {
        return;
    }
    match try_seeds(judge, problem) {
        Ok(fault) => audit.errors.extend(fault.map(|fault| format!("challenge: {fault}"))),
        Err(Error::Input(cause)) => audit.errors.push(cause),
        Err(Error::Judge(cause)) => audit.warnings.push(cause),
    }
}

fn try_seeds(judge: &Judge, problem: &Problem) -> Result<Option<&'static str>, Error> {
    let input = |seed| pose(judge, problem, seed).map(|challenge| challenge.input);
    let first = input(1)?;
    if input(1)? != first {
        return Ok(Some("the same seed gives different inputs"));
    }
    for seed in 2..=MOST_SEEDS {
        if input(seed)? != first {
            return Ok(None);
        }
    }
    Ok(Some("different seeds give the same input"))
}
