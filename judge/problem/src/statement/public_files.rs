//! Which of a problem's files a statement may give away.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::{Error, files};
use walkdir::WalkDir;

use crate::Problem;

/// What browsers show in an `img`.
pub(super) const PICTURES: [&str; 7] = ["svg", "png", "jpg", "jpeg", "gif", "webp", "avif"];
const ATTACHMENTS: &str = "attachments";
const MAX_ATTACHMENTS: usize = 1000;

pub(super) struct PublicFiles<'a> {
    problem: &'a Problem,
    /// The statement's folder within the problem; empty at the top.
    folder: String,
    served: BTreeMap<String, PathBuf>,
}

impl<'a> PublicFiles<'a> {
    /// Starts with the attachments. A statement's folder may also hold the solution's slides, so
    /// its files are served only once they are named.
    pub fn new(
        problem: &'a Problem,
        statement: Option<&Path>,
        flaws: &mut Vec<Error>,
    ) -> Result<Self, Error> {
        let folder = statement.and_then(|path| name_in(&problem.root, path.parent()?));
        let mut public = Self { problem, folder: folder.unwrap_or_default(), served: [].into() };
        let attachments = problem.root.join(ATTACHMENTS);
        let entries = WalkDir::new(&attachments).min_depth(1).sort_by_file_name().into_iter();
        let entries =
            entries.filter_entry(|entry| !files::is_clutter(&files::name_of(entry.path())));
        let entries = entries.flatten().filter(|entry| !entry.file_type().is_dir());
        for (index, entry) in entries.enumerate() {
            if index == MAX_ATTACHMENTS {
                let cause = format!("more than the limit of {MAX_ATTACHMENTS} files");
                return Err(Error::in_file(&attachments, cause));
            }
            match name_in(&problem.root, entry.path()).and_then(|name| public.public(name)) {
                Some((name, path)) => _ = public.served.insert(name, path),
                None => flaws.push(Error::in_file(
                    entry.path(),
                    "not served, as it is a case or a link to no public file",
                )),
            }
        }
        for file in &problem.material.attachments {
            public.served.insert(format!("{ATTACHMENTS}/{}", file.name), file.path.clone());
        }
        Ok(public)
    }

    /// The name and the real path of the file that a statement means, if it may be served.
    pub fn find(&self, reference: &str) -> Option<(String, PathBuf)> {
        let starts = [&self.folder, ATTACHMENTS, ""];
        starts.iter().find_map(|start| self.public(joined(start, reference)?))
    }

    /// As [`PublicFiles::find`], and it will be served.
    pub fn serve(&mut self, reference: &str) -> Option<String> {
        let (name, path) = self.find(reference)?;
        self.served.insert(name.clone(), path);
        Some(name)
    }

    pub fn into_served(self) -> Vec<(String, PathBuf)> {
        self.served.into_iter().collect()
    }

    fn public(&self, name: String) -> Option<(String, PathBuf)> {
        let root = &self.problem.root;
        let (real_name, path) = resolve(root, &root.join(&name))?;
        // At the top, a statement lies among cases and programs.
        let is_public = |name: &str| {
            is_in_public_folder(self.problem, name)
                || (self.folder.is_empty()
                    && !name.contains('/')
                    && PICTURES.contains(&&*files::extension(name)))
        };
        let listed = root.join(&real_name);
        let mut secrets = self.problem.cases.iter().filter(|case| !case.is_public);
        let is_secret = secrets.any(|case| case.input == listed || case.answer == listed);
        (is_public(&name) && is_public(&real_name) && !is_secret).then_some((name, path))
    }
}

/// A statement's real path. It may be a link only to something that could be a statement itself.
pub(super) fn real_statement(problem: &Problem, path: &Path) -> Result<PathBuf, Error> {
    let is_public = |name: &str| {
        is_in_public_folder(problem, name)
            || (!name.contains('/') && files::extension(name) == files::extension(path))
    };
    match resolve(&problem.root, path) {
        Some((name, real)) if is_public(&name) => Ok(real),
        _ => Err(Error::in_file(path, "not a file, or a link that leaves the statement's folder")),
    }
}

/// Where a regular file really lies, within the problem and in full.
fn resolve(root: &Path, path: &Path) -> Option<(String, PathBuf)> {
    let real = path.canonicalize().ok().filter(|real| real.is_file())?;
    let name = name_in(&root.canonicalize().ok()?, &real)?;
    (!name.split('/').any(files::is_clutter)).then_some((name, real))
}

fn is_in_public_folder(problem: &Problem, name: &str) -> bool {
    name.split_once('/')
        .is_some_and(|(folder, _)| problem.material.public_folders.contains(&folder))
}

fn name_in(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Without `.` and `..`; nothing if it is absolute or climbs out of the problem.
fn joined(folder: &str, reference: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(reference.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!reference.starts_with(['/', '\\'])).then(|| parts.join("/"))
}
