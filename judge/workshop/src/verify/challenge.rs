//! The generator of challenges.

use gridjudge_base::{Error, Fault};
use gridjudge_grading::Judge;
use gridjudge_problem::Problem;

use super::Audit;
use crate::challenge::pose;

/// An input with few possible values may come up several times by chance.
const MOST_SEEDS: u64 = 8;

pub(super) fn audit(judge: &Judge, problem: &Problem, audit: &mut Audit) {
    if problem.generation.challenge.is_none() {
        return;
    }
    match try_seeds(judge, problem) {
        Ok(fault) => audit.errors.extend(fault.map(|fault| format!("challenge: {fault}"))),
        Err(error) if error.fault == Fault::Judge => audit.warnings.push(error.to_string()),
        Err(error) => audit.errors.push(error.to_string()),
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
