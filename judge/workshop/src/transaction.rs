//! Changes several files of a problem, all or none.
//!
//! New contents are first written beside their files. Then a journal lists them, which is the
//! point of no return, and they are renamed. The next run finishes what a journal lists, and
//! deletes staged files that none does. A file that is to go has an empty marker staged beside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use gridjudge_base::{Content, Error, files};
use gridjudge_problem::lock::JOURNAL;

const STAGED_SUFFIX: &str = ".gridjudge-new";
const REMOVAL_SUFFIX: &str = ".gridjudge-gone";
const JOURNAL_HEADER: &str = "gridjudge journal 1";

pub enum Replacement<'a> {
    File(&'a Content),
    Link(&'a Path),
    /// It is removed.
    Nothing,
}

/// A problem folder that this process alone may write.
pub struct Workspace {
    root: PathBuf,
    _lock: Option<File>,
    /// Whether an interrupted change was finished when it was opened.
    pub recovered: bool,
}

impl Workspace {
    /// Waits for any other writer, and settles what an interrupted one left.
    pub fn open(root: &Path) -> Result<Self, Error> {
        // Not every system can lock a folder.
        let lock = File::open(root).ok().filter(|folder| folder.lock().is_ok());
        let recovered = root.join(JOURNAL).exists();
        let workspace = Self { root: root.to_owned(), _lock: lock, recovered };
        if recovered {
            workspace.finish()?;
        }
        workspace.discard_staged();
        Ok(workspace)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Replaces each of these files, which lie in the folder.
    pub fn replace_all<'a>(
        &self,
        changes: impl Iterator<Item = (&'a Path, Replacement<'a>)>,
    ) -> Result<(), Error> {
        let mut journal = format!("{JOURNAL_HEADER}\n");
        let staged = changes.into_iter().try_for_each(|(path, contents)| {
            let relative = path
                .strip_prefix(&self.root)
                .ok()
                .and_then(Path::to_str)
                .filter(|name| !name.contains('\n'));
            journal.extend([
                relative.ok_or_else(|| Error::in_file(path, "this name cannot be journalled"))?,
                "\n",
            ]);
            stage(path, &contents).map_err(|cause| unwritable(path, &cause))
        });
        let path = self.root.join(JOURNAL);
        let committed = staged.and_then(|()| {
            files::replace(&path, journal.as_bytes()).map_err(|cause| unwritable(&path, &cause))
        });
        committed.inspect_err(|_| self.discard_staged())?;
        self.finish()
    }

    fn finish(&self) -> Result<(), Error> {
        let journal = self.root.join(JOURNAL);
        let text = fs::read_to_string(&journal).map_err(|cause| Error::in_file(&journal, cause))?;
        let mut lines = text.lines();
        let stays_inside = |line: &str| {
            Path::new(line).components().all(|part| matches!(part, Component::Normal(_)))
        };
        if lines.next() != Some(JOURNAL_HEADER) || !lines.clone().all(stays_inside) {
            return Err(Error::in_file(
                &journal,
                "this gridjudge cannot read the journal; upgrade it, or delete the file",
            ));
        }
        for path in lines.map(|line| self.root.join(line)) {
            commit(&path).map_err(|cause| Error::own_file(&path, cause))?;
        }
        fs::remove_file(&journal).map_err(|cause| Error::own_file(&journal, cause))
    }

    fn discard_staged(&self) {
        let entries = walkdir::WalkDir::new(&self.root).into_iter().flatten();
        for entry in entries.filter(|entry| {
            let name = entry.file_name().as_encoded_bytes();
            [STAGED_SUFFIX, REMOVAL_SUFFIX].iter().any(|suffix| name.ends_with(suffix.as_bytes()))
        }) {
            // It is hidden and harmless, so a failure may wait for the next run.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {cause}; no file was changed"))
}

fn staged_name(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(
        [".".as_ref(), path.file_name().unwrap_or_default(), suffix.as_ref()]
            .into_iter()
            .collect::<OsString>(),
    )
}

fn stage(path: &Path, replacement: &Replacement<'_>) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let contents = match replacement {
        Replacement::File(contents) => contents,
        Replacement::Link(target) => return files::link(target, &staged_name(path, STAGED_SUFFIX)),
        Replacement::Nothing => {
            return File::create_new(staged_name(path, REMOVAL_SUFFIX))?.sync_all();
        }
    };
    let mut file = File::create_new(staged_name(path, STAGED_SUFFIX))?;
    io::copy(&mut contents.open()?, &mut file)?;
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()
}

/// Does whatever is staged for `path`, if that is not done yet.
fn commit(path: &Path) -> io::Result<()> {
    let [new, marker] = [STAGED_SUFFIX, REMOVAL_SUFFIX].map(|suffix| staged_name(path, suffix));
    if marker.exists() {
        if path.symlink_metadata().is_ok() {
            fs::remove_file(path)?;
        }
        fs::remove_file(marker)?;
    }
    if new.symlink_metadata().is_ok() { fs::rename(new, path) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder with `a` and `b`, and new contents staged for both.
    fn staged_folder() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a", "b"] {
            fs::write(folder.path().join(name), "old").unwrap();
            stage(&folder.path().join(name), &Replacement::File(&Content::Bytes(b"new".into())))
                .unwrap();
        }
        folder
    }

    fn listing(folder: &Path) -> Vec<String> {
        let show = |path: PathBuf| {
            format!("{}={}", files::name_of(&path), fs::read_to_string(&path).unwrap())
        };
        let mut all: Vec<String> =
            fs::read_dir(folder).unwrap().map(|entry| show(entry.unwrap().path())).collect();
        all.sort();
        all
    }

    #[test]
    fn a_crash_before_the_journal_changes_nothing() {
        let folder = staged_folder();
        assert!(!Workspace::open(folder.path()).unwrap().recovered);
        assert_eq!(listing(folder.path()), ["a=old", "b=old"]);
    }

    #[test]
    fn a_crash_between_renames_is_finished() {
        let folder = staged_folder();
        fs::write(folder.path().join(JOURNAL), "gridjudge journal 1\na\nb\n").unwrap();
        commit(&folder.path().join("a")).unwrap();
        assert!(Workspace::open(folder.path()).unwrap().recovered);
        assert_eq!(listing(folder.path()), ["a=new", "b=new"]);
    }

    #[test]
    fn a_removal_happens_only_once_it_is_journalled() {
        for (is_journalled, left) in [(false, &["a=old"][..]), (true, &[])] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("a"), "old").unwrap();
            stage(&folder.path().join("a"), &Replacement::Nothing).unwrap();
            if is_journalled {
                fs::write(folder.path().join(JOURNAL), "gridjudge journal 1\na\n").unwrap();
            }
            Workspace::open(folder.path()).unwrap();
            assert_eq!(listing(folder.path()), left);
        }
    }

    #[test]
    fn a_journal_cannot_reach_outside() {
        let folder = staged_folder();
        fs::write(folder.path().join(JOURNAL), "gridjudge journal 1\na\n../b\n").unwrap();
        assert!(Workspace::open(folder.path()).is_err());
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "old");
    }

    #[test]
    fn one_unwritable_file_leaves_all_as_they_were() {
        let folder = staged_folder();
        let workspace = Workspace::open(folder.path()).unwrap();
        let paths = [folder.path().join("a"), folder.path().join("b/under-a-file")];
        let new = Content::Bytes(b"new".into());
        for first in [Replacement::File(&new), Replacement::Nothing] {
            let changes = [(&*paths[0], first), (&*paths[1], Replacement::File(&new))];
            assert!(workspace.replace_all(changes.into_iter()).is_err());
        }
        assert_eq!(listing(folder.path()), ["a=old", "b=old"]);
    }
}
