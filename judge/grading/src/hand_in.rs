//! What one person handed in, and the search for the files in it.

use std::path::{Path, PathBuf};

use crate::files::{self, Found, Links};
use crate::language::cargo;
use crate::{Cache, Error, archive};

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

/// One person's files, not yet read.
#[derive(Clone, Debug)]
pub enum HandIn {
    /// A file, a folder or a zip.
    Entry(PathBuf),
    /// Files and folders of a flat export, each under the name that it had when it was uploaded.
    Parts(Vec<Found>),
}

impl HandIn {
    /// A path that a user named. A Cargo project's manifest stands for its folder.
    pub fn entry(path: &Path) -> Self {
        let is_manifest = path.ends_with(cargo::MANIFEST) && path.is_file();
        Self::Entry(if is_manifest { files::folder_of(path) } else { path }.to_owned())
    }

    /// The parts of a flat export, each with the course system's number for its upload.
    pub fn of_parts(parts: Vec<(Found, Option<u64>)>) -> Self {
        Self::Parts(parts.into_iter().map(|(part, _)| part).collect())
    }

    /// Where it lies.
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
            Self::Parts(parts) if parts.len() == 1 => parts[0].clone(),
            Self::Parts(_) => return None,
        };
        (!file.path.is_dir() && !archive::is_zip(&file.path)).then_some(file)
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
                let lists = parts.iter().map(|part| of_part(part, &format!("{}/", part.name)));
                Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
            }
        }
    }

    /// Offers its files to `choose`, which gives a cause if it refuses them. Zips are opened only
    /// where no file `is_wanted`, since one beside the work is test data or an older draft.
    pub(crate) fn search<T>(
        &self,
        cache: &Cache,
        is_wanted: impl Fn(&Found) -> bool,
        choose: impl FnOnce(Vec<Found>) -> Result<T, String>,
    ) -> Result<T, Error> {
        let mut found = self.files()?;
        for _ in 0..MAX_NESTING {
            let (zips, others): (Vec<Found>, Vec<Found>) =
                found.iter().cloned().partition(|file| archive::is_zip(&file.path));
            if zips.len() > MAX_INNER_ZIPS || others.iter().any(&is_wanted) {
                break;
            }
            found = others;
            for zip in &zips {
                let room = archive::MAX_SUBMISSION_BYTES / zips.len() as u64;
                let prefix = if zips.len() > 1 { format!("{}/", zip.name) } else { String::new() };
                found
                    .extend(list(&archive::unpack(&zip.path, cache, room, Links::Skip)?, &prefix)?);
            }
        }
        choose(found).map_err(|cause| match self {
            Self::Entry(path) => Error::in_file(path, cause),
            Self::Parts(_) => Error::Input(cause),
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
