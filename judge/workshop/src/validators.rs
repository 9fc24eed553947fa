//! A problem's input validators.

use gridjudge_base::text::last_lines;
use gridjudge_base::{Content, Error, Fault, files};
use gridjudge_grading::{Call, Judge, JuryProgram};
use gridjudge_problem::{Case, Problem};

/// Those that can run here, built.
pub struct InputValidators<'a> {
    problem: &'a Problem,
    /// Each with the name by which a package gives it arguments.
    built: Vec<(String, JuryProgram<'a>)>,
    pub unusable: Vec<String>,
}

impl<'a> InputValidators<'a> {
    /// Fails if one does not build.
    pub fn build(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        let mut validators = Self { problem, built: Vec::new(), unusable: Vec::new() };
        for path in &problem.checks.input_validators {
            let is_known = |file: &files::Found| {
                judge.languages().is_source(file) || ["build", "run"].contains(&&*file.name)
            };
            let built = match problem.files_of(path)?.iter().any(is_known) {
                true => judge.build_jury_program(problem, path),
                false => Err(Error::judge(
                    "it is in no known language; write it as a program, or move it out of the folder",
                )),
            };
            match built {
                Ok(built) => {
                    validators.built.push((files::name_of(&path.with_extension("")), built))
                }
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
        for (name, validator) in &self.built {
            let outcome = validator.call(
                &Call {
                    arguments: case.validator_arguments.for_validator(name),
                    at_hand,
                    ..Call::default()
                },
                input,
            )?;
            let printed = || last_lines(&outcome.output.text().unwrap_or_default());
            let cause = match outcome.status {
                Ok(42) => continue,
                Ok(0) => "exited with status 0, and only 42 says that an input is valid".to_owned(),
                _ => format!("{}\n{}", outcome.describe(), printed()),
            };
            return Ok(Some(Error::input(format!("{} {cause}", validator.name))));
        }
        Ok(None)
    }
}
