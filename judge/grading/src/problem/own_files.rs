//! The files of a problem that are not cases: its programs, and what it includes.

use std::path::{Path, PathBuf};

use super::Problem;
use crate::checker::{Checker, CustomChecker, Protocol};
use crate::files::{self, Found, Links};
use crate::yaml::{self, Document};
use crate::{Content, Digest, Error};

impl Problem {
    /// A file itself, or those in a folder. Links must stay inside the problem.
    pub fn files_of(&self, path: &Path) -> Result<Vec<Found>, Error> {
        files_of(self.fence_of(path), path)
    }

    /// The files of one of its own programs.
    pub fn program_files(&self, path: &Path) -> Result<Vec<Found>, Error> {
        program_files(&self.root, path)
    }

    /// Its statements, in any language and format.
    pub fn statements(&self) -> Vec<PathBuf> {
        statements_in(&self.root, &["md", "tex", "pdf"])
    }

    /// All that `problem.yaml` says.
    pub fn metadata(&self) -> Result<serde_json::Map<String, serde_json::Value>, Error> {
        Document::read(&self.root.join("problem.yaml"), yaml::MAX_BYTES)?.parse()
    }

    /// Replaces each `{{constant}}` that the package defines. Binary files stay as they are.
    pub fn fill_constants(&self, bytes: &mut Vec<u8>) {
        if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
            *bytes = self.constants.fill(text).into_bytes();
        }
    }
}

/// The statements with one of these extensions, from the first place that has any.
pub(crate) fn statements_in(root: &Path, formats: &[&str]) -> Vec<PathBuf> {
    let among = |folder: PathBuf, stems: &[&str]| {
        let mut paths = files::children(&folder).unwrap_or_default();
        paths.retain(|path| {
            let name = files::name_of(path).to_lowercase();
            stems.contains(&name.split('.').next().unwrap_or_default())
                && formats.contains(&&*files::extension(path))
        });
        paths
    };
    let in_package =
        ["statement", "problem_statement"].map(|folder| among(root.join(folder), &["problem"]));
    let at_top =
        [&["problem", "statement"][..], &["readme"]].map(|stems| among(root.to_owned(), stems));
    in_package.into_iter().chain(at_top).find(|paths| !paths.is_empty()).unwrap_or_default()
}

/// The files of a checker or the like. One that is a single file comes with the headers beside
/// it, such as `testlib.h`.
pub(crate) fn program_files(root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
    let mut found = files_of(root, path)?;
    if path.is_file() && ["c", "cc", "cpp", "cxx"].contains(&&*files::extension(path)) {
        let is_header = |beside: &&PathBuf| ["h", "hpp"].contains(&&*files::extension(beside));
        for header in files::children(files::folder_of(path))?.iter().filter(is_header) {
            found.extend(files_of(root, header)?);
        }
    }
    // The program may lie one folder deeper than the format says.
    while let Some((folder, _)) = found.first().and_then(|file| file.name.split_once('/'))
        && let prefix = format!("{folder}/")
        && found.iter().all(|file| file.name.starts_with(&prefix))
    {
        found.iter_mut().for_each(|file| file.name.replace_range(..prefix.len(), ""));
    }
    Ok(found)
}

fn files_of(root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
    let metadata = path.metadata().map_err(|cause| Error::in_file(path, cause))?;
    if !files::lies_in(path, root) {
        return Err(Error::in_file(path, "this lies outside the problem"));
    }
    match metadata.is_dir() {
        true => files::walk_within(path, root, Links::Inside, |name| name == "target"),
        false => Ok(vec![Found { name: files::name_of(path), path: path.to_owned() }]),
    }
}

/// Refuses a folder with a file that cannot be opened, or a link that leads outside the problem.
pub(super) fn require_readable(root: &Path, folder: &Path) -> Result<(), Error> {
    for Found { path, .. } in files_of(root, folder)? {
        std::fs::File::open(&path).map_err(|cause| Error::in_file(&path, cause))?;
    }
    Ok(())
}

/// A hash of the names and contents of these files and folders.
pub(super) fn digest<'p>(
    root: &Path,
    paths: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<String, Error> {
    let mut digest = Digest::default();
    for path in paths {
        for Found { name, path } in program_files(root, path)? {
            digest.add(name).add(Digest::of(&Content::Raw(path))?);
        }
    }
    Ok(digest.finish())
}

pub(super) fn custom_checker(
    root: &Path,
    protocol: Protocol,
    checkers: Vec<PathBuf>,
    interactor: Option<PathBuf>,
) -> Result<Checker, Error> {
    let digest = digest(root, checkers.iter().chain(&interactor))?;
    Ok(Checker::Custom(CustomChecker {
        protocol,
        checkers,
        only: None,
        interactor,
        arguments: Vec::new(),
        digest,
    }))
}
