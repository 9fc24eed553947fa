//! Decides what becomes of each case's input. The lock tells which inputs are `regen`'s own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use gridjudge_base::{Content, Digest, Error};
use gridjudge_grading::Judge;
use gridjudge_problem::generation::{Delivery, ListedInput, Origin};
use gridjudge_problem::lock::Record;
use gridjudge_problem::{Case, Problem};

use crate::generator::{Generators, Made};
use crate::validators::InputValidators;

/// The `generate` list of one problem, ready to run.
pub struct Inputs<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    /// Built when the first input needs them.
    validators: OnceLock<Result<InputValidators<'a>, Error>>,
    generators: Generators<'a>,
    listed: HashMap<PathBuf, &'a ListedInput>,
}

/// A case's input, as it is to be.
pub struct Input<'a> {
    /// Set if it differs from the file.
    pub new: Option<Content>,
    pub digest: String,
    /// What makes it, and the hash by which the lock knows that.
    pub generator: Option<(&'a Origin, String)>,
    /// Set if it was made just now, with the answer if one came along.
    pub answer: Option<Option<Content>>,
    /// The other files that came along, and that differ from those that are there.
    pub beside: Vec<(PathBuf, Option<Content>)>,
}

impl<'a> Inputs<'a> {
    pub fn of(judge: &'a Judge, problem: &'a Problem) -> Result<Self, Error> {
        problem.generation.fault.clone().map_or(Ok(()), Err)?;
        let inputs = problem.generation.inputs.iter();
        let mut listed =
            HashMap::from_iter(inputs.map(|input| (problem.root.join(&input.file), input)));
        if problem.generation.keeps_shipped {
            for case in problem.cases.iter().filter(|case| case.input.is_file()) {
                if problem
                    .lock
                    .cases
                    .get(&case.name)
                    .is_none_or(|record| record.generator.is_none())
                {
                    listed.remove(&case.input);
                }
            }
        }
        let mut in_order = Vec::from_iter(listed.values().copied());
        in_order.sort_by_key(|input| &input.file);
        let generators = Generators::of_listed(judge, problem, &in_order)?;
        Ok(Self { judge, problem, validators: OnceLock::new(), generators, listed })
    }

    /// The program that answers this case in place of the problem's reference.
    pub fn reference_of(&self, case: &Case) -> Option<&'a PathBuf> {
        self.listed.get(&case.input)?.reference.as_ref()
    }

    /// The answer that comes with the case's input, if any does.
    pub fn answer_of(&self, case: &Case) -> Result<Option<Content>, Error> {
        let may_answer = |listed: &&&ListedInput| {
            listed.answer.is_some()
                || matches!(&listed.origin, Origin::Generator(own)
                    if matches!(own.delivery, Delivery::BothPrinted | Delivery::PrintedOrWritten(_)))
        };
        let made = self
            .listed
            .get(&case.input)
            .filter(may_answer)
            .map(|listed| self.generators.make_listed(listed));
        Ok(made.transpose()?.and_then(|made| made.answer))
    }

    /// Whether `regen` made this case, nobody has edited it, and it has left the list.
    pub fn is_obsolete(&self, case: &Case) -> Result<bool, Error> {
        let unlisted = self.own_record(case).filter(|_| !self.listed.contains_key(&case.input));
        // In these formats an input that is off the list is still a case.
        let unlisted = unlisted.filter(|_| {
            !(self.problem.generation.keeps_shipped || self.problem.generation.is_on_demand)
        });
        let Some(record) = unlisted else { return Ok(false) };
        let digest = |path| Digest::of(&self.problem.file(path));
        Ok(digest(&case.input)? == record.input
            && (!case.answer.is_file() || digest(&case.answer)? == record.answer))
    }

    /// Runs the case's generator, unless the file is what that made last time and `redo` is unset.
    pub fn settle(&self, case: &Case, redo: bool) -> Result<Input<'a>, Error> {
        let present = || Digest::of(&self.problem.file(&case.input));
        let Some(&listed) = self.listed.get(&case.input) else {
            return Ok(Input {
                new: None,
                digest: present()?,
                generator: None,
                answer: None,
                beside: Vec::new(),
            });
        };
        let (command, identity) = (&listed.origin, self.generators.identity(listed)?);
        let present = case.input.is_file().then(present).transpose()?;
        let intact = self.own_record(case).filter(|own| Some(&own.input) == present.as_ref());
        if let Some(record) = intact
            && record.generator.as_ref() == Some(&identity)
            && !redo
        {
            let digest = record.input.clone();
            return Ok(Input {
                new: None,
                digest,
                generator: Some((command, identity)),
                answer: None,
                beside: Vec::new(),
            });
        }
        let made = self.generators.make_listed(listed);
        let Made { input: made, answer, beside } =
            made.map_err(|failure| failure.about(format_args!("case {}", case.name)))?;
        let digest = Digest::of(&made)?;
        let is_new = present.as_ref() != Some(&digest);
        if is_new && present.is_some() && intact.is_none() {
            return Err(self.not_ours(case));
        }
        let generation = &self.problem.generation;
        let is_stated = |path: &PathBuf| {
            generation.side_files.iter().any(|(name, _)| self.problem.root.join(name) == *path)
        };
        let beside = beside
            .into_iter()
            .map(|(ending, content)| (case.input.with_extension(ending), content));
        let differs = |(path, content): &(PathBuf, Content)| {
            !is_stated(path) && Digest::of(&self.problem.file(path)) != Digest::of(content)
        };
        Ok(Input {
            beside: beside.filter(differs).map(|(path, content)| (path, Some(content))).collect(),
            new: is_new.then_some(made),
            digest,
            generator: Some((command, identity)),
            answer: Some(answer),
        })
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
            Some(_) => "this was edited after regen made it".to_owned(),
            None => format!(
                "{} lists this input, but regen did not make the file",
                self.problem.generation.list_name()
            ),
        };
        let advice = "To keep it, rename it or take it off the list; to have it made, delete it";
        Error::in_file(&case.input, format!("{history}, so it is not overwritten. {advice}"))
    }
}
