//! Unpacks zips and tar files, within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::files::{self, Links, MAX_FILES};
use crate::{Cache, Error};

/// The most that a problem or a whole class unpacks to.
pub const MAX_LARGE_BYTES: u64 = 4 << 30;
/// The most that one submission unpacks to.
pub const MAX_SUBMISSION_BYTES: u64 = 512 << 20;

/// A `.kpp` is a problem package's zip.
const ENDINGS: [(&str, Kind); 5] = [
    (".zip", Kind::Zip),
    (".kpp", Kind::Zip),
    (".tar.gz", Kind::TarGz),
    (".tgz", Kind::TarGz),
    (".tar", Kind::Tar),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Zip,
    Tar,
    TarGz,
}

/// What an archive holds under one name.
enum Entry<R> {
    Folder,
    File(R),
    Link(PathBuf),
    /// A second name for the file that the archive has under this name.
    HardLink(String),
}

struct Unpacking<'a> {
    folder: &'a Path,
    links: Links,
    max_bytes: u64,
    bytes: u64,
    entries: usize,
    /// Each with its name and its target.
    pending_links: Vec<(String, PathBuf, PathBuf)>,
}

/// Whether a path names a zip or a tar file.
pub fn is_archive(path: &Path) -> bool {
    ending(path).is_some() && path.is_file()
}

/// The name of a folder, or that of an archive without its ending.
pub fn stem(path: &Path) -> String {
    let mut name = files::name_of(path);
    name.truncate(
        name.len() - ending(path).filter(|_| path.is_file()).map_or(0, |(ending, _)| ending.len()),
    );
    name
}

fn ending(path: &Path) -> Option<(&'static str, Kind)> {
    let name = files::name_of(path).to_ascii_lowercase();
    ENDINGS.into_iter().find(|(ending, _)| name.ends_with(ending))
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

fn unpack_into(archive: &Path, folder: &Path, max_bytes: u64, links: Links) -> io::Result<()> {
    let mut unpacking =
        Unpacking { folder, links, max_bytes, bytes: 0, entries: 0, pending_links: Vec::new() };
    let file = io::BufReader::new(File::open(archive)?);
    match ending(archive).map_or(Kind::Zip, |(_, kind)| kind) {
        Kind::Zip => unpacking.zip(file)?,
        Kind::Tar => unpacking.tar(file)?,
        Kind::TarGz => unpacking.tar(flate2::bufread::MultiGzDecoder::new(file))?,
    }
    unpacking.make_links()
}

impl Unpacking<'_> {
    fn zip(&mut self, file: io::BufReader<File>) -> io::Result<()> {
        let mut archive = ZipArchive::new(file)
            .map_err(|cause| io::Error::other(format!("not a readable zip file ({cause})")))?;
        self.require_within(archive.len(), archive.decompressed_size().unwrap_or(0))?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            // macOS writes UTF-8 without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name()?.into_owned(),
            };
            let entry = match entry.is_dir() {
                true => Entry::Folder,
                false if entry.is_symlink() => {
                    Entry::Link(io::read_to_string(entry.by_ref().take(4096))?.into())
                }
                false => Entry::File(entry),
            };
            self.add(&name, entry)?;
        }
        Ok(())
    }

    fn tar(&mut self, file: impl Read) -> io::Result<()> {
        let unreadable = |cause| io::Error::other(format!("not a readable tar file ({cause})"));
        // The limit also covers what is only skipped, and each entry's headers.
        let mut archive = tar::Archive::new(file.take(self.max_bytes + 2048 * MAX_FILES as u64));
        for entry in archive.entries().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            self.require_within(self.entries, u128::from(self.bytes) + u128::from(entry.size()))?;
            let name = entry.path()?.to_string_lossy().into_owned();
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            let entry = match entry.header().entry_type() {
                tar::EntryType::Directory => Entry::Folder,
                tar::EntryType::Symlink => Entry::Link(target),
                tar::EntryType::Link => Entry::HardLink(target.to_string_lossy().into_owned()),
                tar::EntryType::XGlobalHeader => continue,
                _ => Entry::File(entry),
            };
            self.add(&name, entry)?;
        }
        // Reading to the end checks the checksum, and shows whether the limit cut it short.
        let mut rest = archive.into_inner();
        io::copy(&mut rest, &mut io::sink()).map_err(unreadable)?;
        self.require_within(0, if rest.limit() == 0 { u128::MAX } else { 0 })
    }

    fn add(&mut self, name: &str, entry: Entry<impl Read>) -> io::Result<()> {
        self.entries += 1;
        self.require_within(self.entries, self.bytes.into())?;
        let Some(path) = self.path_of(name)? else { return Ok(()) };
        fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
        match entry {
            Entry::Folder => fs::create_dir_all(path),
            Entry::File(contents) => self.write(&path, contents),
            Entry::HardLink(first) => match self.path_of(&first)? {
                Some(first) => self.write(&path, File::open(first)?),
                None => Err(io::Error::other(format!("the link `{name}` points to a hidden file"))),
            },
            Entry::Link(_) if self.links == Links::Skip => Ok(()),
            Entry::Link(target) => {
                self.pending_links.push((name.to_owned(), path, target));
                Ok(())
            }
        }
    }

    /// `None` for clutter.
    fn path_of(&self, name: &str) -> io::Result<Option<PathBuf>> {
        // Windows tools write backslashes.
        let name = name.replace('\\', "/");
        let parts = || name.split('/').filter(|part| !part.is_empty() && *part != ".");
        let relative: PathBuf = parts().collect();
        if name.starts_with('/')
            || !relative.components().all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(io::Error::other(format!("the entry `{name}` points outside the zip")));
        }
        // DOMjudge keeps the time limit in a hidden file.
        let is_clutter = |part: &str| files::is_clutter(part) && part != ".timelimit";
        Ok((!parts().any(is_clutter)).then(|| self.folder.join(relative)))
    }

    /// The stated sizes may lie, so the bytes are counted.
    fn write(&mut self, path: &Path, contents: impl Read) -> io::Result<()> {
        self.bytes += io::copy(
            &mut contents.take(self.max_bytes - self.bytes + 1),
            &mut File::create(path)?,
        )?;
        self.require_within(self.entries, self.bytes.into())
    }

    fn require_within(&self, entries: usize, bytes: u128) -> io::Result<()> {
        Err(io::Error::other(match entries > MAX_FILES {
            true => format!("holds more than the limit of {MAX_FILES} files"),
            false if bytes > self.max_bytes.into() => {
                format!("unpacks to more than the limit of {} MiB", self.max_bytes >> 20)
            }
            false => return Ok(()),
        }))
    }

    /// Links come last and lie in real folders, so that nothing is written through one.
    fn make_links(&self) -> io::Result<()> {
        for (name, path, target) in &self.pending_links {
            files::link(target, path)
                .map_err(|cause| io::Error::other(format!("the link `{name}`: {cause}")))?;
        }
        match self.pending_links.iter().find(|(_, path, _)| !files::lies_in(path, self.folder)) {
            Some((name, ..)) => Err(io::Error::other(format!(
                "the link `{name}` points to nothing, or outside the zip"
            ))),
            None => Ok(()),
        }
    }
}
