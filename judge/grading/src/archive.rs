//! Unpacks zips, within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::files::{self, MAX_FILES};
use crate::{Cache, Error};

/// The most that a problem or a whole class unpacks to.
pub const MAX_LARGE_BYTES: u64 = 4 << 30;
/// The most that one submission unpacks to.
pub const MAX_SUBMISSION_BYTES: u64 = 512 << 20;

/// Whether a path names a zip file.
pub fn is_zip(path: &Path) -> bool {
    files::extension(path) == "zip" && path.is_file()
}

/// Unpacks into a new folder in the cache's scratch space. Links become nothing.
pub fn unpack(zip: &Path, cache: &Cache, max_bytes: u64) -> Result<PathBuf, Error> {
    let folder = cache.new_folder()?;
    let Err(cause) = unpack_into(zip, &folder, max_bytes) else { return Ok(folder) };
    // It may be large, and the next zip needs the room.
    let _ = fs::remove_dir_all(&folder);
    Err(match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::own_file(cache.root(), cause)
        }
        _ => Error::in_file(zip, cause),
    })
}

/// Descends through folders that hold just one other, as desktops wrap what they zip.
pub fn unwrap(mut folder: PathBuf, is_wanted: impl Fn(&Path) -> bool) -> Result<PathBuf, Error> {
    while !is_wanted(&folder) {
        match &files::children(&folder)?[..] {
            [only] if only.is_dir() && !only.is_symlink() => folder.clone_from(only),
            _ => break,
        }
    }
    Ok(folder)
}

fn unpack_into(zip: &Path, folder: &Path, max_bytes: u64) -> io::Result<()> {
    let refuse = |cause: String| Err(io::Error::other(cause));
    let too_large = || refuse(format!("unpacks to more than the limit of {} MiB", max_bytes >> 20));
    let mut archive = ZipArchive::new(io::BufReader::new(File::open(zip)?))
        .map_err(|cause| io::Error::other(format!("not a readable zip file ({cause})")))?;
    if archive.len() > MAX_FILES {
        return refuse(format!("holds more than the limit of {MAX_FILES} files"));
    }
    if archive.decompressed_size().is_some_and(|size| size > max_bytes.into()) {
        return too_large();
    }
    let mut room = max_bytes;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Windows tools write backslashes, and macOS writes UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            Err(_) => entry.name()?.replace('\\', "/"),
        };
        let parts = || name.split('/').filter(|part| !part.is_empty() && *part != ".");
        if entry.enclosed_name().is_none()
            || name.starts_with('/')
            || parts().any(|part| part == "..")
        {
            return refuse(format!("the entry `{name}` points outside the zip"));
        }
        if entry.is_symlink() || parts().any(files::is_clutter) {
            continue;
        }
        let path = folder.join(parts().collect::<PathBuf>());
        if entry.is_dir() {
            fs::create_dir_all(path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // The stated sizes may lie.
        let written = io::copy(&mut entry.by_ref().take(room + 1), &mut File::create(path)?)?;
        let Some(left) = room.checked_sub(written) else { return too_large() };
        room = left;
    }
    Ok(())
}
