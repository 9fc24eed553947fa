//! What one person handed in, and the search for the files in it.

use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found, Links};
use gridjudge_base::{Cache, Error, archive};

use crate::language::cargo;
use crate::submission::names::may_be_version_of;

/// Folders that tools fill, and that hold nothing of the author's.
const GENERATED: [&str; 6] = [
    "target",
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "cmake-build-debug",
    "cmake-build-release",
];
/// A zip in a zip is an accident that happens; more are not.
const MAX_NESTING: usize = 2;
const MAX_INNER_ZIPS: usize = 8;
/// Each problem may have its own.
const MAX_ZIPS_OF_HOMEWORK: usize = 32;

/// One person's files, not yet read.
#[derive(Clone, Debug)]
pub enum Submitted {
    /// A file, a folder or a zip.
    Entry(PathBuf),
    /// Files and folders of a flat export, each under the name that it had when it was uploaded.
    Parts(Vec<Part>),
}

/// One upload of a flat export.
#[derive(Clone, Debug)]
pub struct Part {
    /// As it was uploaded.
    pub name: String,
    pub path: PathBuf,
    /// The course system's number for it, which is greater for a later upload.
    serial: Option<u64>,
}

/// Where zips are unpacked, and to how much at most.
#[derive(Clone, Copy)]
pub(crate) struct Room<'c> {
    pub cache: &'c Cache,
    pub bytes: u64,
}

impl<'c> Room<'c> {
    /// For a command, whose scratch folder goes when it ends.
    pub fn in_scratch(cache: &'c Cache) -> Self {
        Self { cache, bytes: archive::MAX_SUBMISSION_BYTES }
    }
}

impl Part {
    fn found(&self) -> Found {
        Found { name: self.name.clone(), path: self.path.clone() }
    }
}

impl Submitted {
    /// A path that a user named. A Cargo project's manifest stands for its folder.
    pub fn entry(path: &Path) -> Self {
        let is_manifest = path.ends_with(cargo::MANIFEST) && path.is_file();
        Self::Entry(if is_manifest { files::folder_of(path) } else { path }.to_owned())
    }

    /// The parts of a flat export, each with the course system's number for its upload.
    pub fn of_parts(parts: Vec<(Found, Option<u64>)>) -> Self {
        let part = |(Found { name, path }, serial)| Part { name, path, serial };
        Self::Parts(parts.into_iter().map(part).collect())
    }

    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Entry(path) => vec![path],
            Self::Parts(parts) => parts.iter().map(|part| &*part.path).collect(),
        }
    }

    /// The one file, if that is all there is and it is no zip.
    pub(crate) fn lone_file(&self) -> Option<Found> {
        let file = match self {
            Self::Entry(path) => Found { name: files::name_of(path), path: path.clone() },
            Self::Parts(parts) if parts.len() == 1 => parts[0].found(),
            Self::Parts(_) => return None,
        };
        (!file.path.is_dir() && !archive::is_archive(&file.path)).then_some(file)
    }

    /// Its files, with zips left as they are.
    pub fn files(&self) -> Result<Vec<Found>, Error> {
        let of_part = |part: &Found, prefix: &str| match part.path.metadata() {
            Ok(metadata) if metadata.is_dir() => list(&part.path, prefix),
            Ok(metadata) if metadata.is_file() => Ok(vec![part.clone()]),
            Ok(_) => Err(Error::in_file(&part.path, "neither a file nor a folder")),
            Err(cause) => Err(Error::in_file(&part.path, cause)),
        };
        match self {
            Self::Entry(path) => {
                of_part(&Found { name: files::name_of(path), path: path.clone() }, "")
            }
            Self::Parts(parts) => {
                let lists =
                    parts.iter().map(|part| of_part(&part.found(), &format!("{}/", part.name)));
                Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
            }
        }
    }

    /// The course system's number for the upload that holds this file.
    pub(crate) fn serial_of(&self, file: &Path) -> Option<u64> {
        let Self::Parts(parts) = self else { return None };
        parts.iter().find(|part| file.starts_with(&part.path))?.serial
    }

    /// Its files, with each zip opened as a folder, and each with the number of its upload.
    pub fn unpacked(&self, cache: &Cache) -> Result<Vec<(Found, Option<u64>)>, Error> {
        let numbered = |file: Found| (file.clone(), self.serial_of(&file.path));
        let mut found = Vec::from_iter(self.files()?.into_iter().map(numbered));
        let is_whole = |zip: &Found| matches!(self, Self::Entry(path) if *path == zip.path);
        for _ in 0..MAX_NESTING {
            let is_zip = |(file, _): &mut (Found, _)| archive::is_archive(&file.path);
            let zips = Vec::from_iter(found.extract_if(.., is_zip).take(MAX_ZIPS_OF_HOMEWORK));
            for (zip, serial) in &zips {
                let share = archive::MAX_SUBMISSION_BYTES / zips.len() as u64;
                let prefix = if is_whole(zip) { String::new() } else { format!("{}/", zip.name) };
                let inside =
                    list(&archive::unpack(&zip.path, cache, share, Links::Skip)?, &prefix)?;
                found.extend(inside.into_iter().map(|file| (file, *serial)));
            }
        }
        Ok(found)
    }

    /// Only the last upload, if that is a zip with a new version of an earlier one. Also says
    /// which files are passed over, as zips that [`Submitted::search`] will not open are.
    pub(crate) fn with_zips_settled(
        &self,
        room: Room<'_>,
        is_wanted: impl Fn(&Found) -> bool,
    ) -> Result<(Self, Vec<String>), Error> {
        if self.lone_file().is_some() {
            return Ok((self.clone(), Vec::new()));
        }
        if let Some((last, earlier)) = self.superseding_zip(room, &is_wanted) {
            let replaced = |part: &Part| format!("{}: {} was uploaded later", part.name, last.name);
            return Ok((
                Self::Parts(vec![last.clone()]),
                earlier.into_iter().map(replaced).collect(),
            ));
        }
        let mut found = self.files()?;
        let has_wanted = found.iter().any(&is_wanted);
        found.retain(|file| has_wanted && archive::is_archive(&file.path));
        let unopened =
            |zip: &Found| format!("{}: a zip beside source files is not opened", zip.name);
        Ok((self.clone(), found.iter().map(unopened).collect()))
    }

    fn superseding_zip(
        &self,
        room: Room<'_>,
        is_wanted: impl Fn(&Found) -> bool,
    ) -> Option<(&Part, Vec<&Part>)> {
        let Self::Parts(parts) = self else { return None };
        if parts.len() < 2 || !parts.iter().any(|part| archive::is_archive(&part.path)) {
            return None;
        }
        let stems = |part: &Part| -> Vec<String> {
            let found = Self::Parts(vec![part.clone()]).search(room, &is_wanted, Ok);
            let wanted = found.into_iter().flatten().filter(&is_wanted);
            wanted.map(|file| files::name_of(&Path::new(&file.name).with_extension(""))).collect()
        };
        let mut uploads = Vec::from_iter(parts.iter().map(|part| (part, stems(part))));
        uploads.retain(|(_, stems)| !stems.is_empty());
        uploads.sort_by_key(|(part, _)| part.serial);
        let (last, new) = uploads.pop().filter(|(last, _)| archive::is_archive(&last.path))?;
        let is_renewed = |old: &String| {
            new.iter().any(|new| may_be_version_of(new, old) || may_be_version_of(old, new))
        };
        let is_replaced = |(part, stems): &(&Part, Vec<String>)| {
            part.serial.is_some() && part.serial < last.serial && stems.iter().any(is_renewed)
        };
        let earlier = Vec::from_iter(uploads.iter().map(|(part, _)| *part));
        (!earlier.is_empty() && uploads.iter().all(is_replaced)).then_some((last, earlier))
    }

    /// Offers its files to `choose`, which gives a cause if it refuses them. Zips are opened only
    /// where no file `is_wanted`, since one beside the work is test data or an older draft.
    pub(crate) fn search<T>(
        &self,
        room: Room<'_>,
        is_wanted: impl Fn(&Found) -> bool,
        choose: impl FnOnce(Vec<Found>) -> Result<T, String>,
    ) -> Result<T, Error> {
        let mut found = self.files()?;
        for _ in 0..MAX_NESTING {
            let (zips, others): (Vec<Found>, Vec<Found>) =
                found.iter().cloned().partition(|file| archive::is_archive(&file.path));
            if zips.len() > MAX_INNER_ZIPS || others.iter().any(&is_wanted) {
                break;
            }
            found = others;
            for zip in &zips {
                let share = room.bytes / zips.len() as u64;
                let prefix = if zips.len() > 1 { format!("{}/", zip.name) } else { String::new() };
                found.extend(list(
                    &archive::unpack(&zip.path, room.cache, share, Links::Skip)?,
                    &prefix,
                )?);
            }
        }
        choose(found).map_err(|cause| match self {
            Self::Entry(path) => Error::in_file(path, cause),
            Self::Parts(_) => Error::input(cause),
        })
    }
}

fn list(folder: &Path, prefix: &str) -> Result<Vec<Found>, Error> {
    let is_generated = |name: &str| {
        GENERATED.contains(&name.rsplit('/').next().unwrap_or(name))
            || folder.join(name).join("pyvenv.cfg").exists()
    };
    let mut found = files::walk(folder, Links::Skip, is_generated)?;
    found.iter_mut().for_each(|file| file.name.insert_str(0, prefix));
    Ok(found)
}
