//! Tells a problem from a folder of problems.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, archive, files};

use super::naming;
use super::pairing::{self, CASE_FOLDERS};
use super::registry::FORMATS;

const MAX_DEPTH: usize = 3;

pub fn is_problem(folder: &Path) -> bool {
    is_marked(folder) || holds_cases(folder, MAX_DEPTH)
}

fn is_marked(folder: &Path) -> bool {
    FORMATS.iter().flat_map(|format| format.markers()).any(|marker| folder.join(marker).exists())
}

/// Whether it holds problems that no layout explains as its own cases. A stray input, or a problem
/// named `test`, makes such a folder look like one problem.
pub fn holds_other_problems(folder: &Path) -> bool {
    let is_other = |child: &PathBuf| {
        let name = files::name_of(child).to_lowercase();
        let is_own_part = CASE_FOLDERS.contains(&&*name)
            || naming::INPUT_FOLDERS.contains(&&*name)
            || naming::ANSWER_FOLDERS.contains(&&*name)
            || child.join("input.txt").is_file();
        let holds_some = || find_problems(child).is_ok_and(|found| !found.is_empty());
        child.is_dir() && (is_marked(child) || (!is_own_part && holds_some()))
    };
    !is_marked(folder) && files::children(folder).unwrap_or_default().iter().any(is_other)
}

fn holds_cases(folder: &Path, depth: usize) -> bool {
    files::children(folder).unwrap_or_default().iter().any(|child| {
        let name = files::name_of(child).to_lowercase();
        match child.is_dir() {
            false => naming::in_plain_folder(&files::name_of(child)).is_some_and(|naming| {
                naming.is_certain
                    || naming.answers.iter().any(|answer| folder.join(answer).is_file())
            }),
            true if naming::INPUT_FOLDERS.contains(&&*name)
                || child.join("input.txt").is_file() =>
            {
                true
            }
            true => depth > 0 && CASE_FOLDERS.contains(&&*name) && holds_cases(child, depth - 1),
        }
    })
}

/// The folder itself if it is a problem, or else the problem folders and zips under it.
pub fn find_problems(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        if archive::is_archive(&path) || is_problem(&path) {
            found.push(path);
        } else if depth == 0 || (path.is_dir() && depth < MAX_DEPTH) {
            pending
                .extend(files::children(&path)?.into_iter().rev().map(|child| (child, depth + 1)));
        }
    }
    Ok(found)
}

pub(super) fn not_a_problem(folder: &Path) -> Error {
    match find_problems(folder).as_deref() {
        Err(error) => error.clone(),
        Ok([]) => pairing::no_cases(folder),
        Ok([first, ..]) => Error::in_file(
            folder,
            format!(
                "this is a folder of problems; name one, such as {}, or put an empty gridjudge.yaml here to make them one problem",
                first.display()
            ),
        ),
    }
}
