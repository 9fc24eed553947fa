//! Decides what becomes of each case's input. The lock tells which inputs are `regen`'s own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use gridjudge_base::{Content, Digest, Error};
use gridjudge_grading::Judge;
use gridjudge_problem::generation::GeneratorCommand;
use gridjudge_problem::lock::Record;
use gridjudge_problem::{Case, Problem};

use crate::generator::Generators;
use crate::validators::InputValidators;

/// The `generate` list of one problem, ready to run.
pub struct Inputs<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    /// Built when the first input needs them.
    validators: OnceLock<Result<InputValidators<'a>, Error>>,
    generators: Generators<'a>,
    listed: HashMap<PathBuf, &'a GeneratorCommand>,
}

/// A case's input, as it is to be.
pub struct Input<'a> {
    /// Set if it differs from the file.
    pub new: Option<Content>,
    pub digest: String,
    /// The command that makes it, and the hash by which the lock knows that.
    pub generator: Option<(&'a GeneratorCommand, String)>,
}

impl<'a> Inputs<'a> {
    pub fn of(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        let inputs = &problem.generation.inputs;
        let commands = inputs.iter().map(|input| &input.command);
        Ok(Self {
            judge,
            problem,
            validators: OnceLock::new(),
            generators: Generators::find(judge, problem, &problem.root, commands)?,
            listed: (inputs.iter())
                .map(|input| (problem.root.join(&input.file), &input.command))
                .collect(),
        })
    }

    /// Whether `regen` made this case, nobody has edited it, and it has left the list.
    pub fn is_obsolete(&self, case: &Case) -> Result<bool, Error> {
        let unlisted = self.own_record(case).filter(|_| !self.listed.contains_key(&case.input));
        let Some(record) = unlisted else { return Ok(false) };
        let digest = |path| Digest::of(&self.problem.file(path));
        Ok(digest(&case.input)? == record.input
            && (!case.answer.is_file() || digest(&case.answer)? == record.answer))
    }

    /// Runs the case's generator, unless the file is what that made last time and `redo` is unset.
    pub fn settle(&self, case: &Case, redo: bool) -> Result<Input<'a>, Error> {
        let present = || Digest::of(&self.problem.file(&case.input));
        let Some(&command) = self.listed.get(&case.input) else {
            return Ok(Input { new: None, digest: present()?, generator: None });
        };
        let identity = self.generators.identity(command);
        let present = case.input.is_file().then(present).transpose()?;
        let intact = self.own_record(case).filter(|own| Some(&own.input) == present.as_ref());
        if let Some(record) = intact
            && record.generator.as_ref() == Some(&identity)
            && !redo
        {
            let digest = record.input.clone();
            return Ok(Input { new: None, digest, generator: Some((command, identity)) });
        }
        let made = self.generators.make(command);
        let made = made.map_err(|failure| failure.about(format_args!("case {}", case.name)))?;
        let digest = Digest::of(&made)?;
        let is_new = present.as_ref() != Some(&digest);
        if is_new && present.is_some() && intact.is_none() {
            return Err(self.not_ours(case));
        }
        Ok(Input { new: is_new.then_some(made), digest, generator: Some((command, identity)) })
    }

    /// Refuses an input that breaks the puzzle's rules, or to which a validator objects.
    pub fn validate(&self, case: &Case, input: &Content) -> Result<(), Error> {
        self.problem.require_plain_input(input)?;
        case.checker.validate_input(input)?;
        let built =
            self.validators.get_or_init(|| InputValidators::build_all(self.judge, self.problem));
        let validators = built.as_ref().map_err(Clone::clone)?;
        let objection = validators.objection(case, input)?;
        objection.map_or(Ok(()), |objection| {
            Err(if objection.place.is_some() { objection } else { input.error(objection) })
        })
    }

    fn own_record(&self, case: &Case) -> Option<&'a Record> {
        self.problem.lock.cases.get(&case.name).filter(|record| record.generator.is_some())
    }

    fn not_ours(&self, case: &Case) -> Error {
        let history = match self.own_record(case) {
            Some(_) => "this was edited after regen made it",
            None => "gridjudge.yaml lists this input, but regen did not make the file",
        };
        let advice = "To keep it, rename it or take it off the list; to have it made, delete it";
        Error::in_file(&case.input, format!("{history}, so it is not overwritten. {advice}"))
    }
}
