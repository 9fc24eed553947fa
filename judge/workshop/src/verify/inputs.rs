//! The inputs against their validators, and the validators against bad inputs.

use gridjudge_grading::{Content, Error, InputValidators, Judge, Problem};

use super::checker::{GARBAGE, inputs_in};
use super::{Audit, NAMED_CASES, finding, for_each};

pub(super) fn audit(
    judge: &Judge,
    problem: &Problem,
    jobs: usize,
    audit: &mut Audit,
) -> Result<(), Error> {
    let validators = InputValidators::build(judge, problem)?;
    audit.errors.extend(validators.unusable.iter().cloned());
    if validators.is_empty() {
        let advice = "no input was validated; put a program in input_validators/";
        audit.warnings.extend(validators.unusable.is_empty().then(|| advice.to_owned()));
        return Ok(());
    }
    let cases: Vec<_> = problem.cases.iter().filter(|case| case.input.is_file()).collect();
    let objections = for_each(&cases, jobs, |case| {
        validators.objection(&case.validator_arguments, &problem.file(&case.input))
    });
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

    let arguments = &problem.cases[problem.cases.len() - 1].validator_arguments;
    if validators.objection(arguments, &Content::Bytes(GARBAGE[1].1.to_vec()))?.is_none() {
        audit.warnings.push(format!("the input validators accept {}", GARBAGE[1].0));
    }
    let mut passed = Vec::new();
    for file in inputs_in(problem, &problem.root.join("data/invalid_input"))? {
        let arguments = problem.side_case(&file.path)?.validator_arguments;
        if validators.objection(&arguments, &Content::Raw(file.path.clone()))?.is_none() {
            passed.push(format!("invalid_input/{}", file.name));
        }
    }
    // One that cannot run here may be the one that objects.
    let findings =
        if validators.unusable.is_empty() { &mut audit.errors } else { &mut audit.warnings };
    findings.extend(finding(&passed, "no validator rejects it"));
    Ok(())
}
