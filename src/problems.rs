//! The PROBLEM argument: a folder, a zip, a name under `./problems`, or a bundled problem's name.

use std::path::{Path, PathBuf};

use gridjudge_base::text::misspelt;
use gridjudge_base::{Cache, Content, Error, archive, files};
use gridjudge_grading::Judge;
use gridjudge_problem::set::{self, Set};
use gridjudge_problem::{Problem, find_problems, is_problem};
use gridjudge_workshop::supply_missing;

use crate::{arguments, bundled, terminal};

pub const LOCAL_FOLDER: &str = "problems";
/// A site looks for sets this many folders deep, and they inherit from each other.
pub const OUTER_SETS: usize = 3;

/// A problem's folder, not yet read.
pub struct Located {
    pub name: String,
    pub root: PathBuf,
    /// What the folder is a passing copy of, if it is not the user's own.
    pub copy_of: Option<String>,
    pub is_bundled: bool,
}

/// A problem's name, and why it cannot be opened.
pub type Unopened = (String, Error);

impl Located {
    pub fn at(path: &Path, cache: &Cache) -> Result<Self, Error> {
        if !archive::is_archive(path) {
            return Ok(Self {
                name: files::name_of(path),
                root: path.to_owned(),
                copy_of: None,
                is_bundled: false,
            });
        }
        let root = archive::unwrap(
            archive::unpack(path, cache, archive::MAX_LARGE_BYTES, files::Links::Inside)?,
            is_problem,
        )?;
        Ok(Self {
            name: archive::stem(path),
            root,
            copy_of: Some(path.display().to_string()),
            is_bundled: false,
        })
    }

    pub fn bundled(name: &str, cache: &Cache) -> Result<Option<Self>, Error> {
        let copy_of = Some(format!("the bundled problem {name}"));
        Ok(bundled::unpack(name, cache)?.map(|root| Self {
            name: name.to_owned(),
            root,
            copy_of,
            is_bundled: true,
        }))
    }

    pub fn find(argument: &Path, cache: &Cache) -> Result<Self, Error> {
        // A folder of solutions may bear its problem's name, and must not hide the problem.
        let candidates = [argument.to_owned(), Path::new(LOCAL_FOLDER).join(argument)];
        if let Some(path) =
            candidates.iter().find(|path| archive::is_archive(path) || is_problem(path))
        {
            return Self::at(path, cache);
        }
        if let Some(bundled) = Self::bundled(&argument.to_string_lossy(), cache)? {
            return Ok(bundled);
        }
        if let Some(folder) = candidates.iter().find(|path| path.is_dir()) {
            return Self::at(folder, cache);
        }
        let entries = std::fs::read_dir(files::folder_of(argument)).into_iter().flatten().flatten();
        let folders = entries.map(|entry| entry.path()).filter(|path| path.is_dir());
        let beside = Vec::from_iter(folders.map(|path| files::name_of(&path)));
        let meant = misspelt(&files::name_of(argument), beside.iter().map(String::as_str));
        if let Some(meant) = meant.filter(|_| !argument.exists()) {
            return Err(Error::in_file(
                argument,
                format!("no such problem; did you mean `{meant}`?"),
            ));
        }
        let cause = if argument.exists() {
            "a problem is a folder, a zip or a .tar.gz, and this is none of them"
        } else {
            "no such problem"
        };
        Err(Error::in_file(
            argument,
            format!("{cause}; the bundled problems are {}", bundled::names().join(", ")),
        ))
    }

    /// As [`Located::find`], but a folder of problems gives each of them. One that cannot be
    /// opened does not hide the others.
    pub fn find_each(argument: &Path, cache: &Cache) -> Result<Vec<Result<Self, Unopened>>, Error> {
        let found = Self::find(argument, cache)?;
        let inner = if is_problem(&found.root) { Vec::new() } else { find_problems(&found.root)? };
        if inner.is_empty() {
            return Ok(vec![Ok(found)]);
        }
        let locate = |path: &PathBuf| match Self::at(path, cache) {
            Ok(one) => Ok(Self { copy_of: one.copy_of.or(found.copy_of.clone()), ..one }),
            Err(error) => Err((archive::stem(path), error)),
        };
        Ok(inner.iter().map(locate).collect())
    }

    /// Reads the problem, and prints its warnings.
    pub fn load(&self, judge: &Judge) -> Result<Problem, Error> {
        let problem = self.load_quietly(judge)?;
        self.warn_of(&problem);
        Ok(problem)
    }

    /// As [`Located::snapshot`], without the cases that are made on demand.
    pub fn snapshot_as_stored(&self, judge: &Judge) -> Result<Problem, Error> {
        let problem = self.read(judge)?;
        self.warn_of(&problem);
        problem.with_snapshot(&[], judge.cache()).map_err(|error| self.as_given(error))
    }

    fn warn_of(&self, problem: &Problem) {
        problem
            .checks
            .warnings
            .iter()
            .for_each(|warning| terminal::warning(&self.as_given(warning.clone()).to_string()));
    }

    /// As [`Located::load`], with a snapshot of the cases that have these names, or of all.
    pub fn snapshot(&self, judge: &Judge, cases: &[String]) -> Result<Problem, Error> {
        self.load(judge)?.with_snapshot(cases, judge.cache()).map_err(|error| self.as_given(error))
    }

    pub fn load_quietly(&self, judge: &Judge) -> Result<Problem, Error> {
        let mut problem = self.read(judge)?;
        supply_missing(judge, &mut problem, arguments::cores())
            .map_err(|error| self.as_given(error))?;
        Ok(problem)
    }

    /// Reads the problem, and makes none of its cases.
    pub fn read(&self, judge: &Judge) -> Result<Problem, Error> {
        let mut problem = gridjudge_problem::load(&self.root, &self.name)
            .map_err(|error| self.as_given(error))?;
        judge.languages().require_known_in(&problem).map_err(|error| self.as_given(error))?;
        problem.submissions.standards.extend(self.standards_of_sets(judge)?);
        Ok(problem.copied_from(self.copy_of.as_deref().map_or(&self.root, Path::new)))
    }

    /// Those that the sets around it state, the nearest first.
    fn standards_of_sets(&self, judge: &Judge) -> Result<Vec<String>, Error> {
        let original = self.copy_of.as_deref().map(Path::new).filter(|path| path.is_file());
        let place = original.unwrap_or(&self.root);
        let place = std::path::absolute(place).map_err(|cause| Error::in_file(place, cause))?;
        let mut standards = Vec::new();
        for file in place.ancestors().take(2 + OUTER_SETS).filter_map(set::file_in) {
            // A fault in a set's other rules has no say in how one problem is graded.
            if Content::Raw(file.clone()).text().is_ok_and(|text| text.contains("standard")) {
                let stated = Set::read(&file)?.unwrap_or_default().standards;
                let unknown =
                    stated.iter().find_map(|name| judge.languages().require_standard(name).err());
                unknown.map_or(Ok(()), |cause| Err(Error::in_file(&file, cause)))?;
                standards.extend(stated);
            }
        }
        Ok(standards)
    }

    /// The error with the user's name for the problem, in place of a passing copy's.
    pub fn as_given(&self, error: Error) -> Error {
        error.relocated(&self.root, self.copy_of.as_deref().map_or(&self.root, Path::new))
    }
}
