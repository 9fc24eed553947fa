//! Changes several files of a problem, all or none.
//!
//! New contents are first written beside their files. Then a journal lists them, which is the
//! point of no return, and they are renamed. The next run finishes what a journal lists, and
//! deletes staged files that none does.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use gridjudge_grading::problem::JOURNAL;
use gridjudge_grading::{Error, files};

const STAGED_SUFFIX: &str = ".gridjudge-new";
const JOURNAL_HEADER: &str = "gridjudge journal 1";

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

    /// Gives each of these files, which lie in the folder, its new contents.
    pub fn replace_all<'a>(
        &self,
        changes: impl Iterator<Item = (&'a Path, io::Result<Box<dyn Read + 'a>>)>,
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
            contents
                .and_then(|mut contents| stage(path, &mut contents))
                .map_err(|cause| unwritable(path, &cause))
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
        for path in lines.map(|line| self.root.join(line)).filter(|path| staged_name(path).exists())
        {
            fs::rename(staged_name(&path), &path).map_err(|cause| Error::own_file(&path, cause))?;
        }
        fs::remove_file(&journal).map_err(|cause| Error::own_file(&journal, cause))
    }

    fn discard_staged(&self) {
        let entries = walkdir::WalkDir::new(&self.root).into_iter().flatten();
        for entry in entries.filter(|entry| {
            entry.file_name().as_encoded_bytes().ends_with(STAGED_SUFFIX.as_bytes())
        }) {
            // It is hidden and harmless, so a failure may wait for the next run.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {cause}; no file was changed"))
}

fn staged_name(path: &Path) -> PathBuf {
    path.with_file_name(
        [".".as_ref(), path.file_name().unwrap_or_default(), STAGED_SUFFIX.as_ref()]
            .into_iter()
            .collect::<OsString>(),
    )
}

fn stage(path: &Path, contents: &mut dyn Read) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create_new(staged_name(path))?;
    io::copy(contents, &mut file)?;
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder with `a` and `b`, and new contents staged for both.
    fn staged_folder() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a", "b"] {
            fs::write(folder.path().join(name), "old").unwrap();
            stage(&folder.path().join(name), &mut &b"new"[..]).unwrap();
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
        fs::rename(staged_name(&folder.path().join("a")), folder.path().join("a")).unwrap();
        assert!(Workspace::open(folder.path()).unwrap().recovered);
        assert_eq!(listing(folder.path()), ["a=new", "b=new"]);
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
        let changes =
            paths.iter().map(|path| (&**path, Ok(Box::new(&b"new"[..]) as Box<dyn Read>)));
        assert!(workspace.replace_all(changes).is_err());
        assert_eq!(listing(folder.path()), ["a=old", "b=old"]);
    }
}
