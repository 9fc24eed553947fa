//! A submission that is ready to be graded.

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::{Case, Example, Problem};

use super::outputs::Outputs;
use super::source::Source;
use super::submitted::{Room, Submitted};
use crate::Judge;
use crate::language::Language;

pub struct Submission<'a> {
    pub name: String,
    pub work: Work<'a>,
}

pub enum Work<'a> {
    Program(Source<'a>),
    Outputs(Outputs),
    /// Nothing that can be graded, for this reason: `CE`, unless the judge is at fault.
    Unusable(Error),
}

impl<'a> Work<'a> {
    /// Reads a person's program, or their answers if the problem takes those and there is no source.
    pub fn of_submitted(
        judge: &'a Judge,
        submitted: &Submitted,
        language: Option<&'a Language>,
        problem: &Problem,
        cases: &[&Case],
    ) -> Result<Self, Error> {
        Self::in_room(judge, Room::in_scratch(judge.cache()), submitted, language, problem, cases)
    }

    pub(super) fn in_room(
        judge: &'a Judge,
        room: Room<'_>,
        submitted: &Submitted,
        language: Option<&'a Language>,
        problem: &Problem,
        cases: &[&Case],
    ) -> Result<Self, Error> {
        let is_source = |file: &files::Found| judge.languages().is_source(file);
        let lacks_source = || submitted.files().is_ok_and(|found| !found.iter().any(is_source));
        match problem.submissions.takes_answers && language.is_none() && lacks_source() {
            true => Outputs::find(room, submitted, problem, cases).map(Work::Outputs),
            false => Source::in_room(judge, room, submitted, language, problem).map(Work::Program),
        }
    }

    /// Reads an example submission. An error says why it cannot be graded here.
    pub fn of_example(
        judge: &'a Judge,
        problem: &Problem,
        example: &Example,
    ) -> Result<Self, Error> {
        let found = problem.files_of(&example.path)?;
        let first_line = |file: &files::Found| {
            Content::Raw(file.path.clone()).text().ok()?.lines().next().map(str::to_owned)
        };
        let has_source = found.iter().any(|file| judge.languages().is_source(file));
        if !has_source && problem.submissions.takes_answers {
            let cases: Vec<_> = problem.cases.iter().collect();
            return Outputs::load(judge, &Submitted::entry(&example.path), problem, &cases)
                .map(Work::Outputs);
        }
        // Prolog has Perl's extension.
        let is_prolog = |file: &files::Found| {
            let has_rule = |text: String| {
                text.lines().any(|line| {
                    line.trim_end().ends_with(":-")
                        || line.starts_with(":- ")
                        || line.starts_with("main :-")
                })
            };
            files::extension(&file.name) == "pl"
                && Content::Raw(file.path.clone()).text().is_ok_and(has_rule)
        };
        if !has_source
            || found.iter().any(is_prolog)
            || found
                .iter()
                .filter_map(first_line)
                .any(|line| line.starts_with("#!") && line.contains("python2"))
        {
            return Err(Error::judge("it is in no known language"));
        }
        let (language, entrypoint) = (example.language.as_deref(), example.entrypoint.as_deref());
        let source = Source::of_example(judge, problem, &example.path, language, entrypoint)?;
        source.language.toolchain()?;
        Ok(Work::Program(source))
    }
}
