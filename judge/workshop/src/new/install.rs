//! Moves a finished problem from the scratch folder to its place.

use std::path::Path;
use std::{fs, io};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};

/// Refuses a place that holds anything but clutter, such as `.git`.
pub fn require_vacant(folder: &Path) -> Result<(), Error> {
    let is_taken = match folder.is_dir() {
        true => !files::children(folder)?.is_empty(),
        false => folder.symlink_metadata().is_ok(),
    };
    match is_taken {
        true => Err(Error::in_file(folder, "this exists; name a new or an empty folder")),
        false => Ok(()),
    }
}

/// Copies a problem's files, with links followed and modes kept.
pub fn copy_files(from: &Path, to: &Path) -> Result<(), Error> {
    let is_hidden_limit = from.join(".timelimit").is_file();
    let found = files::walk(from, Links::Inside, |_| false)?.into_iter().map(|file| file.name);
    for name in found.chain(is_hidden_limit.then(|| ".timelimit".to_owned())) {
        let (source, target) = (from.join(&name), to.join(&name));
        let copied = fs::create_dir_all(files::folder_of(&target));
        copied
            .and_then(|()| fs::copy(&source, target))
            .map_err(|cause| Error::in_file(&source, format!("cannot be copied: {cause}")))?;
    }
    Ok(())
}

/// The scratch folder may be on another disk, so the files are first copied to this one.
pub fn install(draft: &Path, folder: &Path) -> Result<(), Error> {
    let unwritable = |cause: io::Error| Error::in_file(folder, format!("cannot be made: {cause}"));
    require_vacant(folder)?;
    let exists = folder.is_dir();
    let near = if exists { folder } else { files::folder_of(folder) };
    let holder = fs::create_dir_all(near).and_then(|()| tempfile::tempdir_in(near));
    let holder = holder.map_err(unwritable)?;
    let staged = holder.path().join("problem");
    copy_files(draft, &staged)?;
    if !exists {
        return fs::rename(staged, folder).map_err(unwritable);
    }
    // A shell may stand in the folder, so it is filled and not replaced.
    let mut entries = fs::read_dir(&staged).map_err(unwritable)?.flatten();
    entries
        .try_for_each(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
        .map_err(unwritable)
}
