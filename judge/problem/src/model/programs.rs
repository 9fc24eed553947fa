//! The files of a problem that are not cases: its programs, and what it includes.

use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found, Links};
use gridjudge_base::{Content, Digest, Error};

/// The files of a checker or the like. One that is a single file comes with the headers beside
/// it, such as `testlib.h`.
pub fn program_files(root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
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
        for Found { name, path } in program_files(root, path)? {
            digest.add(name).add(Digest::of(&Content::Raw(path))?);
        }
    }
    Ok(digest.finish())
}
