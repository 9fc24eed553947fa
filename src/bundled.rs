//! The problems inside the binary.

use std::path::{Path, PathBuf};

use gridjudge_base::{Cache, Error, files};
use gridjudge_workshop::new::extract;
use include_dir::{Dir, include_dir};

pub static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");

pub fn names() -> Vec<String> {
    let mut names: Vec<String> =
        PROBLEMS.dirs().map(|problem| files::name_of(problem.path())).collect();
    names.sort();
    names
}

/// Unpacks a problem for this run alone. That takes a few milliseconds, and unlike a kept copy it
/// cannot have been edited or partly deleted.
pub fn unpack(name: &str, cache: &Cache) -> Result<Option<PathBuf>, Error> {
    let Some(problem) = PROBLEMS.dirs().find(|problem| problem.path() == Path::new(name)) else {
        return Ok(None);
    };
    let folder = cache.new_folder()?;
    extract(problem, Path::new(""), &folder)?;
    Ok(Some(folder.join(name)))
}

/// Unpacks all of them, with their `set.yaml`.
pub fn unpack_all(cache: &Cache) -> Result<PathBuf, Error> {
    let folder = cache.new_folder()?;
    extract(&PROBLEMS, Path::new(""), &folder).map(|()| folder)
}
