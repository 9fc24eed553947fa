//! The sources that a problem brings: its own programs, and files to include in submissions.

use std::path::Path;

use gridjudge_base::files::{self, Found};
use gridjudge_base::{Content, Error, Fault};
use gridjudge_problem::{Problem, Recipe};

use super::Source;
use super::read::{SizeLimit, for_compiler};
use super::search::Search;
use super::terms::Terms;
use crate::language::{Files, Language};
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
        let (found, languages) = (problem.recipes.files(within, path)?, judge.languages());
        let (recipe, name) = (problem.recipes.of(path), files::name_of(path));
        let mut source = if let Some(source) = Self::of_other_kind(judge, path, &found)? {
            source
        } else {
            let (terms, entrypoint) = (Terms::default(), recipe.map(|_| &*name));
            let search = Search { entrypoint, ..Search::new(judge, &terms, problem) };
            search.in_files(found.clone(), |_| None).map_err(refuse)?
        };
        source.files.flags = flags(source.language, recipe, &[]);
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

    /// Whether [`Source::of_jury_program`] knows what kind of program this is.
    pub fn is_jury_program(
        judge: &'a Judge,
        problem: &Problem,
        path: &Path,
    ) -> Result<bool, Error> {
        let found = problem.files_of(path)?;
        Ok(found.iter().any(|file| judge.languages().is_source(file))
            || Self::of_other_kind(judge, path, &found)?.is_some())
    }

    /// A program of a kind that no submission can be: scripts, an executable, or a validator's grammar.
    fn of_other_kind(
        judge: &'a Judge,
        path: &Path,
        found: &[Found],
    ) -> Result<Option<Self>, Error> {
        let (languages, extension) = (judge.languages(), files::extension(path));
        let (files, origin, refusal) = Default::default();
        let mut scripted = Self { language: languages.scripted(), files, origin, refusal };
        if found.iter().any(|file| SCRIPTS.contains(&&*file.name)) {
            return Ok(Some(scripted));
        }
        let name = files::name_of(path);
        if !path.is_file() || languages.of_file(&name).is_some() {
            return Ok(None);
        }
        let bytes = SizeLimit::new().data(&name, &Content::Raw(path.to_owned()));
        let bytes = bytes.map_err(|cause| Error::in_file(path, cause))?;
        let text = for_compiler(&bytes, scripted.language);
        if let Some(language) =
            languages.of_validators().iter().find(|own| own.extensions().contains(&extension))
        {
            return Ok(Some(Self::from_text(language, &name, text)));
        }
        let run = match &*extension {
            _ if bytes.starts_with(b"\x7fELF") => bytes,
            _ if text.starts_with(b"#!") => text,
            "sh" => [b"#!/usr/bin/env bash\n", &text[..]].concat(),
            _ => return Ok(None),
        };
        scripted.files.contents.insert("run".to_owned(), run);
        Ok(Some(scripted))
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

    /// Gives it the standards of its set, which the problem's own outrank.
    pub fn set_standards(&mut self, judge: &Judge, standards: &[String]) -> Result<(), Error> {
        let unknown =
            standards.iter().find_map(|name| judge.languages().require_standard(name).err());
        self.files.standards = standards.to_vec();
        unknown.map_or(Ok(()), |cause| Err(Error::judge(format!("set.yaml: {cause}"))))
    }

    /// The same program as the problem will build it. An error is the problem's fault.
    pub(crate) fn for_problem(&self, judge: &Judge, problem: &Problem) -> Result<Self, Error> {
        let (language, mut files) = (self.language, self.files.clone());
        if self.origin.as_ref().is_some_and(|origin| files::lies_in(origin, &problem.root)) {
            let all = files.contents.values_mut().chain(files.data.values_mut());
            all.for_each(|bytes| problem.constants.fill_file(bytes));
        }
        let own = &problem.submissions;
        let recipe = self.origin.as_deref().and_then(|origin| problem.recipes.of(origin));
        files.flags = own.compiler_flags.get(language.id()).cloned().unwrap_or_default();
        let standards = [&own.standards[..], &files.standards].concat();
        files.flags.extend(flags(language, recipe, &standards));
        if let Some(included) = Terms::of(problem, judge.languages())?.included(language) {
            let refuse = |cause| Error::in_file(&problem.root.join("include"), cause);
            included.add_to(&mut files, problem).map_err(refuse)?;
        }
        Ok(Self { language, files, origin: None, refusal: None })
    }
}

/// A program's own standard outranks the problem's `standards`.
fn flags(language: &Language, recipe: Option<&Recipe>, standards: &[String]) -> Vec<String> {
    let standard =
        language.standard_among(recipe.iter().flat_map(|own| &own.standard).chain(standards));
    standard.into_iter().chain(recipe.iter().flat_map(|own| &own.flags)).cloned().collect()
}
