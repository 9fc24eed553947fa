//! The files of a problem that are not cases: its programs, and what it includes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found, Links};
use gridjudge_base::{Content, Digest, Error};

/// What a format says of a program that starts in one file.
#[derive(Clone, Default)]
pub struct Recipe {
    /// The other files that it is built or run with.
    pub parts: Vec<Found>,
    /// For its compiler.
    pub flags: Vec<String>,
    /// Such as `c++17`.
    pub standard: Option<String>,
}

/// By the path of the file that starts each program.
#[derive(Clone, Default)]
pub struct Recipes(pub(crate) BTreeMap<PathBuf, Recipe>);

impl Recipes {
    /// A user may name the program by another path than the problem does.
    pub fn of(&self, path: &Path) -> Option<&Recipe> {
        let mut all = self.0.iter();
        let mut by_place = || all.find(|(own, _)| path.is_file() && files::lies_in(path, own));
        self.0.get(path).or_else(|| by_place().map(|(_, recipe)| recipe))
    }

    /// The files of a checker or the like, which must lie in `root`.
    pub fn files(&self, root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
        let mut found = program_files(root, path)?;
        for part in self.of(path).iter().flat_map(|recipe| &recipe.parts) {
            if found.iter().all(|file| file.name != part.name) {
                files_of(root, &part.path)?;
                found.push(part.clone());
            }
        }
        Ok(found)
    }

    /// A hash of the names and contents of these files and folders.
    pub(super) fn digest<'p>(
        &self,
        root: &Path,
        paths: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<String, Error> {
        let mut digest = Digest::default();
        for path in paths {
            for Found { name, path } in self.files(root, path)? {
                digest.add(name).add(Digest::of(&Content::Raw(path))?);
            }
            if let Some(Recipe { flags, standard, .. }) = self.of(path) {
                digest.add_value(&(flags, standard));
            }
        }
        Ok(digest.finish())
    }
}

/// A program that is a single file comes with the headers beside it, such as `testlib.h`.
fn program_files(root: &Path, path: &Path) -> Result<Vec<Found>, Error> {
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
