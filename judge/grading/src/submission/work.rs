//! A submission that is ready to be graded.

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::{Example, Problem};

use super::outputs::Outputs;
use super::source::Source;
use super::submitted::Submitted;
use crate::Judge;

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
        if !has_source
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
