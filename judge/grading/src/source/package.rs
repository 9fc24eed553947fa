//! The sources that a problem brings: its own programs, and files to include in submissions.

use std::path::Path;

use super::{Files, MAX_BYTES, Source, read, read_all};
use crate::files::{self, Found};
use crate::language::Language;
use crate::problem::program_files;
use crate::{Error, Judge, Problem};

/// The names that make an included file the one that starts the program.
const DRIVERS: [&str; 5] = ["__main__.py", "main.py", "Main.java", "main.js", "main.rs"];

impl<'a> Source<'a> {
    /// Reads a checker, a validator or the like, with its data files and the problem's constants.
    /// All of it must lie `within` a folder, as a rule the problem's.
    pub fn of_helper(
        judge: &'a Judge,
        problem: &Problem,
        path: &Path,
        within: &Path,
    ) -> Result<Self, Error> {
        let refuse = |cause: String| Error::in_file(path, cause);
        let mut found = program_files(within, path)?;
        let mut source = if found.iter().any(|file| ["build", "run"].contains(&&*file.name)) {
            Self { language: judge.languages().scripted(), files: Files::default(), origin: None }
        } else {
            Self::from_files(judge, found.clone(), None, &problem.name).map_err(refuse)?
        };
        let language = source.language;
        found.retain(|file| !source.files.contents.contains_key(&file.name));
        source.files.contents.extend(read_all(&found, language, str::to_owned).map_err(refuse)?);
        source.files.contents.values_mut().for_each(|bytes| problem.fill_constants(bytes));
        Ok(source)
    }

    /// The same program as the problem will build it. An error is the problem's fault.
    pub(crate) fn for_problem(&self, problem: &Problem) -> Result<Self, Error> {
        let (language, mut files) = (self.language, self.files.clone());
        if self.origin.as_ref().is_some_and(|origin| files::lies_in(origin, &problem.root)) {
            files.contents.values_mut().for_each(|bytes| problem.fill_constants(bytes));
        }
        for Found { name, path } in included(problem, language)? {
            let mut bytes = read(&path, language, &mut { MAX_BYTES })
                .map_err(|cause| Error::in_file(&path, cause))?;
            problem.fill_constants(&mut bytes);
            let is_own = language.definition.extensions.contains(&files::extension(&name));
            if is_own && !files.compiled.contains(&name) {
                files.compiled.push(name.clone());
            }
            if is_own && DRIVERS.contains(&&*name) {
                files.entry.clone_from(&name);
            }
            files.at_hand.extend(name.split('/').next().filter(|_| !is_own).map(str::to_owned));
            files.contents.insert(name, bytes);
        }
        Ok(Self { language, files, origin: None })
    }
}

fn included(problem: &Problem, language: &Language) -> Result<Vec<Found>, Error> {
    let Some(include) = &problem.include else { return Ok(Vec::new()) };
    let aliases = language.definition.aliases.iter().map(String::as_str);
    let names = aliases.chain([language.id(), "default"]);
    let folder = names.map(|name| include.join(name)).find(|folder| folder.is_dir());
    folder.map_or(Ok(Vec::new()), |folder| problem.files_of(&folder))
}
