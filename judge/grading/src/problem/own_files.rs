//! The files of a problem that are not cases: its programs, and what it includes.

use std::path::{Path, PathBuf};

use super::Problem;
use crate::checker::{Checker, CustomChecker, Protocol};
use crate::files::{self, Found, Links};
use crate::{Content, Digest, Error};

impl Problem {
    /// A file itself, or those in a folder. Links must stay inside the problem.
    pub fn files_of(&self, path: &Path) -> Result<Vec<Found>, Error> {
        files_of(&self.root, path)
    }

    /// Replaces each `{{constant}}` that the package defines.
    pub fn fill_constants(&self, bytes: &mut Vec<u8>) {
        if let Some(text) = str::from_utf8(bytes)
            .ok()
            .filter(|text| !self.constants.is_empty() && text.contains("{{"))
        {
            let fill = |text: String, (name, value): &(String, String)| text.replace(name, value);
            *bytes = self.constants.iter().fold(text.to_owned(), fill).into_bytes();
        }
    }
}

pub(crate) fn files_of(root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
    let metadata = path.metadata().map_err(|cause| Error::in_file(path, cause))?;
    if !files::lies_in(path, root) {
        return Err(Error::in_file(path, "this lies outside the problem"));
    }
    match metadata.is_dir() {
        true => files::walk_within(path, root, Links::Inside, |name| name == "target"),
        false => Ok(vec![Found { name: files::name_of(path), path: path.to_owned() }]),
    }
}

/// A hash of the names and contents of these files and folders.
pub(super) fn digest<'p>(
    root: &Path,
    paths: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<String, Error> {
    let mut digest = Digest::default();
    for path in paths {
        for Found { name, path } in files_of(root, path)? {
            digest.add(name).add(Digest::of(&Content::Saved(path))?);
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
    let mut paths: Vec<PathBuf> = checkers.iter().chain(&interactor).cloned().collect();
    // A program of one file is built with the headers beside it.
    let beside = paths
        .iter()
        .filter(|path| path.is_file())
        .flat_map(|path| files::children(files::folder_of(path)).unwrap_or_default());
    let headers: Vec<PathBuf> =
        beside.filter(|path| ["h", "hpp"].contains(&&*files::extension(path))).collect();
    paths.extend(headers);
    let digest = digest(root, &paths)?;
    Ok(Checker::Custom(CustomChecker {
        protocol,
        checkers,
        interactor,
        arguments: Vec::new(),
        digest,
    }))
}
