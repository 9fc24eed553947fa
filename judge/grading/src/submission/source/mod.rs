//! A submitted program, read into memory: its language and the files that belong to it.
//!
//! `terms` reads what the problem allows and includes. `search` surveys a person's files, has
//! `versions` keep one of each, and settles the language. Then `program` selects a whole program, or
//! `parts` what a harness needs, and `selection` reads that.

mod code;
mod entry;
mod included;

mod file;
mod needs;
mod of_problem;
mod parts;
mod program;
mod read;
mod search;
mod selection;
mod terms;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found};
use gridjudge_base::{Content, Digest, Error, Fault};
use gridjudge_problem::Problem;

use self::search::Search;
use self::terms::Terms;
use crate::language::{Files, Language};
use crate::submission::submitted::Room;
use crate::{Judge, Submitted};

pub struct Source<'a> {
    pub language: &'a Language,
    pub(crate) files: Box<Files>,
    origin: Option<PathBuf>,
    pub(crate) refusal: Option<String>,
}

impl<'a> Source<'a> {
    /// Reads a file, a folder or a zip, as a submission to `problem`.
    pub fn load(
        judge: &'a Judge,
        path: &Path,
        language: Option<&'a Language>,
        problem: &Problem,
    ) -> Result<Self, Error> {
        Self::of_submitted(judge, &Submitted::entry(path), language, problem)
    }

    pub fn of_submitted(
        judge: &'a Judge,
        submitted: &Submitted,
        language: Option<&'a Language>,
        problem: &Problem,
    ) -> Result<Self, Error> {
        Self::in_room(judge, Room::in_scratch(judge.cache()), submitted, language, problem)
    }

    pub(super) fn in_room(
        judge: &'a Judge,
        room: Room<'_>,
        submitted: &Submitted,
        language: Option<&'a Language>,
        problem: &Problem,
    ) -> Result<Self, Error> {
        let terms = terms(judge, problem)?;
        Self::find(
            judge,
            room,
            submitted,
            Search { language, ..Search::new(judge, &terms, problem) },
        )
    }

    fn find(
        judge: &'a Judge,
        room: Room<'_>,
        submitted: &Submitted,
        search: Search<'_, 'a>,
    ) -> Result<Self, Error> {
        let is_source = |file: &Found| judge.languages().is_source(file);
        let (submitted, passed_over) = submitted.with_zips_settled(room, is_source)?;
        let origin =
            if let Submitted::Entry(path) = &submitted { Some(path.clone()) } else { None };
        let top = origin.as_deref().filter(|path| path.is_dir()).map(files::name_of);
        let search = Search { top: top.as_deref(), ..search };
        let mut source = match submitted.lone_file() {
            Some(Found { name, path }) => {
                let refuse = |cause: String| {
                    Error::in_file(
                        &path,
                        cause.strip_prefix(&format!("{name}: ")).unwrap_or(&cause),
                    )
                };
                path.metadata().map_err(|cause| refuse(cause.to_string()))?;
                search.in_file(&name, Content::Raw(path.clone())).map_err(refuse)?
            }
            None => submitted.search(room, is_source, |found| {
                search.in_files(found, |path| submitted.serial_of(path))
            })?,
        };
        source.files.left_out.extend(passed_over);
        Ok(Self { origin, ..source })
    }

    /// The file that starts the program, if there was a choice and no harness does.
    pub fn chosen_entry(&self) -> Option<&str> {
        let Files { contents, left_out, has_harness, entry, .. } = &*self.files;
        ((contents.len() > 1 || !left_out.is_empty()) && !has_harness).then_some(entry)
    }

    /// The files that were handed in and are no part of the program, each with the reason.
    pub fn left_out(&self) -> &[String] {
        &self.files.left_out
    }

    /// A program of one file, for no problem.
    pub(crate) fn from_text(language: &'a Language, name: &str, text: Vec<u8>) -> Self {
        let entry = file::with_known_extension(name, language);
        let contents = BTreeMap::from([(entry.clone(), text)]);
        let files = Files { contents, compiled: vec![entry.clone()], entry, ..Files::default() };
        Self { language, files: files.into(), origin: None, refusal: None }
    }

    /// Its files by name, without the problem's.
    pub fn contents(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.files.contents
    }

    /// A hash of its files, whatever the line ends of its sources.
    pub fn digest(&self) -> String {
        let Files { entry, contents, data, main_class, .. } = &*self.files;
        let mut digest = Digest::default();
        digest.add(self.language.id()).add(entry);
        for (name, bytes) in contents.iter().chain(data) {
            digest.add(name).add(bytes);
        }
        for extra in [main_class, &self.refusal].into_iter().flatten() {
            digest.add(extra);
        }
        digest.finish()
    }
}

/// A fault in them must not become a person's verdict.
fn terms<'a>(judge: &'a Judge, problem: &Problem) -> Result<Terms<'a>, Error> {
    Terms::of(problem, judge.languages()).map_err(|error| error.blamed_on(Fault::Judge))
}
