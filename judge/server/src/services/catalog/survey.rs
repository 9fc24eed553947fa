//! One look at the folder: which problems and sets it holds, and whether they have changed.
//!
//! What a folder was at the last look counts too, so that a stray or a missing file cannot merge
//! problems or open a set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::{Error, archive, files};
use gridjudge_problem::{holds_other_problems, is_problem, set};

use crate::model::Result;
use crate::task::snapshot::fingerprint;

const MAX_DEPTH: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub struct Survey {
    pub problems: Vec<FoundProblem>,
    /// By folder. The root is always one, and has no rules if it never had a file.
    pub sets: BTreeMap<PathBuf, Option<Result<set::Set, Error>>>,
}

#[derive(Clone, PartialEq)]
pub struct FoundProblem {
    pub path: PathBuf,
    pub fingerprint: String,
    /// Its set's folder.
    pub set: PathBuf,
}

struct Surveyor<'a> {
    site_data: &'a Path,
    earlier: &'a Survey,
    found: Survey,
}

impl Survey {
    /// Only a root that cannot be read is an error.
    pub fn of(root: &Path, site_data: &Path, earlier: &Self) -> Result<Self, Error> {
        if !archive::is_archive(root) {
            files::children(root)?;
        }
        let mut surveyor = Surveyor { site_data, earlier, found: Self::default() };
        surveyor.visit(root, root, 0);
        Ok(surveyor.found)
    }
}

impl Surveyor<'_> {
    fn visit(&mut self, path: &Path, outer_set: &Path, depth: usize) {
        let had_rules = self.earlier.sets.get(path).is_some_and(Option::is_some);
        let rules = match set::file_in(path) {
            Some(file) => Some(set::Set::read(&file)),
            None => had_rules.then(|| {
                let cause = "it is gone, so its last rules hold; an empty file has none";
                Err(Error::in_file(&path.join(set::FILE_NAME), cause))
            }),
        };
        let is_set = depth == 0 || rules.is_some();
        let set = if is_set { path } else { outer_set };
        if is_set {
            self.found.sets.insert(path.to_owned(), rules);
        }
        if self.is_one_problem(path, is_set, depth) {
            let fingerprint = fingerprint(path, self.site_data);
            let (path, set) = (path.to_owned(), set.to_owned());
            self.found.problems.push(FoundProblem { path, fingerprint, set });
        } else if depth < MAX_DEPTH {
            for child in files::children(path).unwrap_or_default() {
                if (child.is_dir() || archive::is_archive(&child))
                    && !is_same(&child, self.site_data)
                {
                    self.visit(&child, set, depth + 1);
                }
            }
        }
    }

    fn is_one_problem(&self, path: &Path, is_set: bool, depth: usize) -> bool {
        if archive::is_archive(path) {
            return true;
        }
        let earlier = || self.earlier.problems.iter().map(|found| &found.path);
        if earlier().any(|known| known != path && known.starts_with(path) && known.exists()) {
            return false;
        }
        if !is_problem(path) {
            // One that has lost its cases is broken, and not gone.
            return earlier().any(|known| known == path) && !holds_other_problems(path);
        }
        !(holds_set(path, MAX_DEPTH - depth) || (is_set && holds_other_problems(path)))
    }
}

fn holds_set(folder: &Path, depth: usize) -> bool {
    let is_or_holds = |child: &PathBuf| {
        child.is_dir() && (set::file_in(child).is_some() || holds_set(child, depth - 1))
    };
    depth > 0 && files::children(folder).unwrap_or_default().iter().any(is_or_holds)
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && files::lies_in(a, b)
}
