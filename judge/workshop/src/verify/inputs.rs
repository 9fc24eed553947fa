//! The inputs against their validators, and the validators against bad inputs.

use gridjudge_base::{Content, Error};
use gridjudge_grading::Judge;
use gridjudge_problem::{Problem, SelfTest};

use super::checker::GARBAGE;
use super::{Audit, NAMED_CASES, finding, for_each};
use crate::validators::InputValidators;

pub(super) fn audit(
    judge: &Judge,
    problem: &Problem,
    jobs: usize,
    audit: &mut Audit,
) -> Result<(), Error> {
    let validators = InputValidators::build(judge, problem)?;
    audit.errors.extend(validators.unusable.iter().cloned());
    if validators.is_empty() {
        let advice = match problem.generation.list.is_some() && !problem.root.join("data").is_dir()
        {
            true => "no input was validated; `validator` in gridjudge.yaml can name a program",
            false => "no input was validated; put a program in input_validators/",
        };
        audit.warnings.extend(validators.unusable.is_empty().then(|| advice.to_owned()));
        return Ok(());
    }
    let cases: Vec<_> = problem.data_cases().filter(|case| case.input.is_file()).collect();
    let objections =
        for_each(&cases, jobs, |case| validators.objection(case, &problem.file(&case.input)));
    let mut invalid = Vec::new();
    for (case, objection) in cases.iter().zip(objections) {
        match objection? {
            Some(objection) if invalid.len() < NAMED_CASES => {
                audit.errors.push(format!("{}: the input is invalid: {objection}", case.name));
                invalid.push(&case.name);
            }
            objection => invalid.extend(objection.map(|_| &case.name)),
        }
    }
    audit.errors.extend(finding(
        invalid.get(NAMED_CASES..).unwrap_or_default(),
        "the input is invalid too",
    ));

    let last = problem.last_case();
    if validators.objection(last, &Content::Bytes(GARBAGE[1].1.to_vec()))?.is_none() {
        audit.warnings.push(format!("the input validators accept {}", GARBAGE[1].0));
    }
    let mut passed = Vec::new();
    for (test, case) in problem.checks.self_tests.as_ref().map_err(Clone::clone)? {
        if matches!(test, SelfTest::InvalidInput)
            && validators.objection(case, &Content::Raw(case.input.clone()))?.is_none()
        {
            passed.push(format!("{}.in", case.name));
        }
    }
    // One that cannot run here may be the one that objects.
    let findings =
        if validators.unusable.is_empty() { &mut audit.errors } else { &mut audit.warnings };
    findings.extend(finding(&passed, "no validator rejects it"));
    Ok(())
}
