//! Removes folders that a hostile program has written.

use std::fs;
use std::io;
use std::path::Path;

/// Removes a folder whatever its depth and whatever the modes inside. Links are not followed.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    if fs::remove_dir_all(root).is_ok() || !root.exists() {
        return Ok(());
    }
    // Each inner folder is hoisted to the top before it is opened, so no path grows long.
    let mut pending = vec![root.to_owned()];
    let mut free_names = (0_u64..)
        .map(|n| root.join(format!(".{n}")))
        .filter(|name| name.symlink_metadata().is_err());
    unlock(root)?;
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            unlock(&entry.path())?;
            let hoisted = free_names.next().expect("numbers do not run out");
            fs::rename(entry.path(), &hoisted)?;
            pending.push(hoisted);
        }
    }
    fs::remove_dir_all(root)
}

#[cfg(unix)]
fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn unlock(_: &Path) -> io::Result<()> {
    Ok(())
}
