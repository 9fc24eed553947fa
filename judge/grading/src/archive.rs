//! Unpacks zips, within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::files::{self, Links, MAX_FILES};
use crate::{Cache, Error};

/// The most that a problem or a whole class unpacks to.
pub const MAX_LARGE_BYTES: u64 = 4 << 30;
/// The most that one submission unpacks to.
pub const MAX_SUBMISSION_BYTES: u64 = 512 << 20;

/// Whether a path names a zip file.
pub fn is_zip(path: &Path) -> bool {
    files::extension(path) == "zip" && path.is_file()
}

/// Unpacks into a new folder in the cache's scratch space.
pub fn unpack(zip: &Path, cache: &Cache, max_bytes: u64, links: Links) -> Result<PathBuf, Error> {
    let folder = cache.new_folder()?;
    let Err(cause) = unpack_into(zip, &folder, max_bytes, links) else { return Ok(folder) };
    // It may be large, and the next zip needs the room.
    let _ = fs::remove_dir_all(&folder);
    Err(match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::own_file(cache.root(), cause)
        }
        _ => Error::in_file(zip, cause),
    })
}

/// Descends through folders that hold just one other and a note, as desktops wrap what they zip.
pub fn unwrap(mut folder: PathBuf, is_wanted: impl Fn(&Path) -> bool) -> Result<PathBuf, Error> {
    while !is_wanted(&folder) {
        let mut entries = files::children(&folder)?;
        entries.retain(|entry| {
            let name = files::name_of(entry).to_lowercase();
            !(entry.is_file() && (name.starts_with("readme") || name == "index.html"))
        });
        match &entries[..] {
            [only] if only.is_dir() && !only.is_symlink() => folder.clone_from(only),
            _ => break,
        }
    }
    Ok(folder)
}

fn unpack_into(zip: &Path, folder: &Path, max_bytes: u64, links: Links) -> io::Result<()> {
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
    let (mut room, mut pending_links) = (max_bytes, Vec::new());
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
        // DOMjudge keeps the time limit in a hidden file.
        let is_clutter = |part: &str| files::is_clutter(part) && part != ".timelimit";
        if (entry.is_symlink() && links == Links::Skip) || parts().any(is_clutter) {
            continue;
        }
        let path = folder.join(parts().collect::<PathBuf>());
        if entry.is_dir() {
            fs::create_dir_all(path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        if entry.is_symlink() {
            pending_links.push((name, path, io::read_to_string(entry.take(4096))?));
            continue;
        }
        // The stated sizes may lie.
        let written = io::copy(&mut entry.by_ref().take(room + 1), &mut File::create(path)?)?;
        let Some(left) = room.checked_sub(written) else { return too_large() };
        room = left;
    }
    // Links come last and lie in real folders, so that nothing is written through one.
    for (name, path, target) in &pending_links {
        files::link(Path::new(target), path)
            .map_err(|cause| io::Error::other(format!("the link `{name}`: {cause}")))?;
    }
    match pending_links.iter().find(|(_, path, _)| !files::lies_in(path, folder)) {
        Some((name, ..)) => {
            refuse(format!("the link `{name}` points to nothing, or outside the zip"))
        }
        None => Ok(()),
    }
}
