//! The sources that a problem brings: its own programs, and files to include in submissions.

use std::path::Path;

use gridjudge_base::files::{self, Found};
use gridjudge_base::{Content, Error, Fault};
use gridjudge_problem::{Problem, program_files};

use super::Source;
use super::read::{SizeLimit, for_compiler};
use super::search::Search;
use super::terms::Terms;
use crate::language::Files;
use crate::submission::submitted::Room;
use crate::{Judge, Submitted};

const SCRIPTS: [&str; 2] = ["build", "run"];

impl<'a> Source<'a> {
    /// Reads a checker, a validator or the like, with its data files and the problem's constants.
    /// All of it must lie `within` a folder, as a rule the problem's.
    pub fn of_jury_program(
        judge: &'a Judge,
        problem: &Problem,
        path: &Path,
        within: &Path,
    ) -> Result<Self, Error> {
        let refuse = |cause: String| Error::in_file(path, cause);
        let (found, languages) = (program_files(within, path)?, judge.languages());
        let mut source = if found.iter().any(|file| SCRIPTS.contains(&&*file.name)) {
            let (files, origin, refusal) = Default::default();
            Self { language: languages.scripted(), files, origin, refusal }
        } else {
            let terms = Terms::default();
            Search::new(judge, &terms, problem).in_files(found.clone(), |_| None).map_err(refuse)?
        };
        let (mut room, Files { contents, data, .. }) = (SizeLimit::new(), &mut *source.files);
        data.clear();
        for Found { name, path } in found {
            if contents.contains_key(&name) {
                continue;
            }
            let bytes = room.data(&name, &Content::Raw(path)).map_err(refuse)?;
            // A script does not start with a CR in its first line, but `run` may be an executable.
            let is_script = SCRIPTS.contains(&&*name) && !bytes.contains(&0);
            let is_header = languages.all().iter().any(|language| language.has_header(&name));
            let bytes = match is_script || is_header || languages.of_file(&name).is_some() {
                true => for_compiler(&bytes, languages.of_file(&name).unwrap_or(source.language)),
                false => bytes,
            };
            contents.insert(name, bytes);
        }
        contents.values_mut().for_each(|bytes| problem.constants.fill_file(bytes));
        Ok(source)
    }

    /// Reads an example submission, with what `submissions.yaml` says of it.
    pub(crate) fn of_example(
        judge: &'a Judge,
        problem: &Problem,
        path: &Path,
        language: Option<&str>,
        entrypoint: Option<&str>,
    ) -> Result<Self, Error> {
        let language = language.map(|name| judge.languages().named(name)).transpose();
        let language = language.map_err(|error| error.blamed_on(Fault::Judge))?;
        let terms = super::terms(judge, problem)?;
        let search = Search { language, entrypoint, ..Search::new(judge, &terms, problem) };
        Self::find(judge, Room::in_scratch(judge.cache()), &Submitted::entry(path), search)
    }

    /// Reads a reference, which may be in a language that submissions may not use.
    pub fn of_reference(judge: &'a Judge, problem: &Problem, path: &Path) -> Result<Self, Error> {
        let mut terms = Terms::of(problem, judge.languages())?;
        terms.allow_all();
        let example = problem.checks.examples.iter().flatten().find(|one| one.path == path);
        let entrypoint = example.and_then(|example| example.entrypoint.as_deref());
        let search = Search { entrypoint, ..Search::new(judge, &terms, problem) };
        Self::find(judge, Room::in_scratch(judge.cache()), &Submitted::entry(path), search)
    }

    /// The same program as the problem will build it. An error is the problem's fault.
    pub(crate) fn for_problem(&self, judge: &Judge, problem: &Problem) -> Result<Self, Error> {
        let (language, mut files) = (self.language, self.files.clone());
        if self.origin.as_ref().is_some_and(|origin| files::lies_in(origin, &problem.root)) {
            let all = files.contents.values_mut().chain(files.data.values_mut());
            all.for_each(|bytes| problem.constants.fill_file(bytes));
        }
        if let Some(included) = Terms::of(problem, judge.languages())?.included(language) {
            let refuse = |cause| Error::in_file(&problem.root.join("include"), cause);
            included.add_to(&mut files, problem).map_err(refuse)?;
        }
        Ok(Self { language, files, origin: None, refusal: None })
    }
}
