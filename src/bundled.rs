//! The problems inside the binary.

use std::path::{Path, PathBuf};

use gridjudge_grading::{Cache, Error, files};
use include_dir::{Dir, include_dir};

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");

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
    let mut pending = vec![problem];
    while let Some(next) = pending.pop() {
        pending.extend(next.dirs());
        next.files()
            .try_for_each(|file| files::create(&folder.join(file.path()), file.contents()))?;
    }
    Ok(Some(folder.join(name)))
}
