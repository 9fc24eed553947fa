//! A problem's input validators.

use std::path::PathBuf;

use crate::helper::Task;
use crate::problem::ValidatorArguments;
use crate::{Content, Error, Helper, Judge, Problem, files};

/// Those that can run here, built.
pub struct InputValidators<'a> {
    problem: &'a Problem,
    /// Each with the name by which a package gives it arguments.
    built: Vec<(String, Helper<'a>)>,
    /// Why each of the others cannot run.
    pub unusable: Vec<String>,
}

impl<'a> InputValidators<'a> {
    /// Fails if one does not build.
    pub fn build(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        let mut validators = Self { problem, built: Vec::new(), unusable: Vec::new() };
        for path in Self::paths(problem) {
            let is_known = |file: &files::Found| {
                judge.languages().is_source(file) || ["build", "run"].contains(&&*file.name)
            };
            let helper = match problem.files_of(&path)?.iter().any(is_known) {
                true => judge.helper(problem, &path),
                false => Err(Error::Judge("it is in no known language; write it as a program, or move it out of the folder".to_owned())),
            };
            match helper {
                Ok(helper) => {
                    validators.built.push((files::name_of(&path.with_extension("")), helper))
                }
                Err(Error::Judge(cause)) => {
                    let name = path.strip_prefix(&problem.root).unwrap_or(&path).display();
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
            Some(cause) => Err(Error::Input(cause.clone())),
            None => Ok(validators),
        }
    }

    /// The files and folders that are validators.
    pub fn paths(problem: &Problem) -> Vec<PathBuf> {
        let folders = ["input_validators", "input_format_validators"];
        folders.iter().flat_map(|folder| files::programs_in(&problem.root.join(folder))).collect()
    }

    /// Whether nothing at all checks the inputs.
    pub fn is_empty(&self) -> bool {
        self.built.is_empty() && self.problem.checker.puzzle().is_none()
    }

    /// Why an input is invalid, if it is. An error is the judge's fault.
    pub fn objection(
        &self,
        arguments: &ValidatorArguments,
        input: &Content,
    ) -> Result<Option<String>, Error> {
        if let Err(error) = self.problem.checker.validate_input(input) {
            return Ok(Some(error.to_string()));
        }
        let at_hand = &arguments
            .files
            .as_ref()
            .map(|folder| self.problem.files_of(folder))
            .transpose()?
            .unwrap_or_default();
        for (name, validator) in &self.built {
            let outcome = validator.run_task(
                &Task { arguments: &arguments.for_validator(name), at_hand, ..Task::default() },
                input,
            )?;
            if outcome.status == Ok(0) {
                return Ok(Some(format!(
                    "{} exited with status 0, and only 42 says that an input is valid",
                    validator.name
                )));
            }
            if outcome.status != Ok(42) {
                let printed = crate::runner::last_lines(&outcome.output.text().unwrap_or_default());
                return Ok(Some(
                    format!("{} {}\n{printed}", validator.name, outcome.describe())
                        .trim_end()
                        .to_owned(),
                ));
            }
        }
        Ok(None)
    }
}
