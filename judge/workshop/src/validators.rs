//! A problem's input validators.

use gridjudge_base::text::last_lines;
use gridjudge_base::{Content, Error, Fault, files};
use gridjudge_grading::{Call, Judge, JuryProgram, Source};
use gridjudge_problem::{Case, InputValidator, Problem};

/// Those that can run here, built.
pub struct InputValidators<'a> {
    problem: &'a Problem,
    built: Vec<(&'a InputValidator, JuryProgram<'a>)>,
    pub unusable: Vec<String>,
}

impl<'a> InputValidators<'a> {
    /// Fails if one does not build.
    pub fn build(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        let mut validators = Self { problem, built: Vec::new(), unusable: Vec::new() };
        for validator @ InputValidator { path, .. } in &problem.checks.input_validators {
            let built = match Source::is_jury_program(judge, problem, path)? {
                true => judge.build_jury_program(problem, path),
                false => Err(Error::judge(
                    "it is in no known language; write it as a program, or move it out of the folder",
                )),
            };
            match built {
                Ok(built) => validators.built.push((validator, built)),
                Err(cause) if cause.fault == Fault::Judge => {
                    let name = path.strip_prefix(&problem.root).unwrap_or(path).display();
                    validators.unusable.push(format!(
                        "{name} cannot run here, so it has checked nothing: {cause}"
                    ));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(validators)
    }

    /// Also fails if one cannot run, since it might have objected.
    pub fn build_all(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        let validators = Self::build(judge, problem)?;
        match validators.unusable.first() {
            Some(cause) => Err(Error::input(cause.clone())),
            None => Ok(validators),
        }
    }

    /// Whether nothing at all checks the inputs.
    pub fn is_empty(&self) -> bool {
        self.built.is_empty() && self.problem.checker.puzzle().is_none()
    }

    /// Why an input is invalid, if it is. An error is the judge's fault.
    pub fn objection(&self, case: &Case, input: &Content) -> Result<Option<Error>, Error> {
        if let Err(error) = self.problem.checker.validate_input(input) {
            return Ok(Some(error));
        }
        let at_hand = &case
            .files
            .as_ref()
            .map(|folder| self.problem.files_of(folder))
            .transpose()?
            .unwrap_or_default();
        let own = &case.validator_arguments;
        for (stated, validator) in &self.built {
            let name = stated.name();
            if own.only.as_ref().is_some_and(|only| *only != name) {
                continue;
            }
            // Checktestdata has its own statuses, and would take an argument for the file to check.
            let takes_arguments = files::extension(&stated.path) != "ctd";
            let valid_status = if takes_arguments { stated.valid_status } else { 0 };
            let call = Call {
                arguments: if takes_arguments { own.for_validator(&name) } else { &[] },
                at_hand,
                given: Vec::from_iter(stated.file.map(|name| (name, input))),
                environment: &own.environment,
                ..Call::default()
            };
            let outcome = validator.call(&call, input)?;
            let printed = || last_lines(&outcome.output.text().unwrap_or_default());
            let cause = match outcome.status {
                Ok(status) if status == valid_status => continue,
                Ok(0) => "exited with status 0, and only 42 says that an input is valid".to_owned(),
                _ => format!("{}\n{}", outcome.describe(), printed()),
            };
            return Ok(Some(Error::input(format!("{} {cause}", validator.name))));
        }
        Ok(None)
    }
}
