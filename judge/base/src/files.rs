//! Walks the folders that users bring, and replaces files safely.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Error;

/// The most files in one problem, submission or zip.
pub const MAX_FILES: usize = 500_000;

/// Whether a name is one that desktops, editors and tools leave behind.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || ["__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known))
}

/// The last part of a path, also where the path is `.` or ends in `..`.
pub fn name_of(path: &Path) -> String {
    let named = if path.file_name().is_some() {
        path.to_owned()
    } else {
        path.canonicalize().unwrap_or_default()
    };
    named.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's extension in lower case, or nothing.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// Leaves them out: a submission must not reach anything through one.
    Skip,
    /// Follows those that stay inside the root, and refuses others.
    Inside,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// Relative to the root, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
}

/// The regular files under `root` in bytewise order, without clutter and without the entries whose
/// relative names `skip` rejects.
pub fn walk(root: &Path, links: Links, skip: impl Fn(&str) -> bool) -> Result<Vec<Found>, Error> {
    walk_within(root, root, links, skip)
}

/// As [`walk`], but links may lead anywhere in `fence`.
pub fn walk_within(
    root: &Path,
    fence: &Path,
    links: Links,
    skip: impl Fn(&str) -> bool,
) -> Result<Vec<Found>, Error> {
    let relative = |path: &Path| {
        let parts =
            path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let is_skipped = |path: &Path| is_clutter(&name_of(path)) || skip(&relative(path));
    let walker = WalkDir::new(root).min_depth(1).follow_links(links == Links::Inside).into_iter();
    let mut found = Vec::new();
    for entry in walker.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.path())) {
        let entry = match entry {
            Ok(entry) => entry,
            // Such as the dangling link that an editor keeps as its lock.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_skipped) => continue,
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or_else(|| "a loop of links".to_owned(), ToString::to_string);
                return Err(Error::in_file(error.path().unwrap_or(root), cause));
            }
        };
        if links == Links::Inside && entry.path_is_symlink() && !lies_in(entry.path(), fence) {
            return Err(Error::in_file(entry.path(), "this link points outside the problem"));
        }
        if found.len() == MAX_FILES {
            return Err(Error::in_file(root, format!("more than the limit of {MAX_FILES} files")));
        }
        if entry.file_type().is_file() {
            found.push(Found { name: relative(entry.path()), path: entry.into_path() });
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// The entries of a folder in natural order, without clutter.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::in_file(folder, cause))?;
    paths.retain(|path| !is_clutter(&name_of(path)));
    paths.sort_by(|a, b| natural_order(&name_of(a), &name_of(b)));
    Ok(paths)
}

/// Makes a symbolic link, or where there are none a copy.
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(not(unix))]
    fs::copy(folder_of(path).join(target), path).map(drop)
}

/// Whether `path` resolves to `folder` or to something in it.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}

/// Orders names as people do: runs of digits by their value, so that 2 precedes 10.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a, b)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file beside `path` and renames it, so that `path` is never seen half written.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let prefix = format!(".{}.gridjudge-", name_of(path));
    // A writer holds its draft locked, so one that can be locked was left by a killed run.
    let siblings = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    for draft in
        siblings.map(|entry| entry.path()).filter(|path| name_of(path).starts_with(&prefix))
    {
        if File::open(&draft).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(draft);
        }
    }
    // Opened as any new file is, so that it gets the usual mode and not a private one.
    let mut draft = tempfile::Builder::new()
        .prefix(&prefix)
        .make_in(folder_of(path), |path| File::create_new(path))?;
    // Not every file system can lock.
    let _ = draft.as_file().lock();
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Writes a file of the judge's own, with the folders that lead to it.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
    written.map_err(|cause| Error::own_file(path, cause))
}

/// Sets a Unix mode; other systems have none.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    path.metadata().map(|_| _ = mode)
}
