//! A submission that comes over a network: named files, as bytes. Its JSON is the API's.

use std::collections::HashSet;
use std::path::{Component, Path};

use data_encoding::{BASE64, BASE64_MIME};
use gridjudge_base::{Cache, Error, Fault, files};
use gridjudge_problem::Problem;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::submitted::{Room, Submitted};
use super::work::Work;
use crate::Judge;

/// In bytes, well within what file systems take.
const MAX_NAME: usize = 200;
const MAX_PATH: usize = 1000;
const MAX_DEPTH: usize = 20;
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SentWork {
    /// Without one, the files tell.
    pub language: Option<String>,
    /// The name of the folder that held the files, which a program may import as a package.
    pub folder: Option<String>,
    pub files: Vec<SentFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentFile {
    /// Relative, with `/` between its parts.
    pub name: String,
    #[serde(rename = "base64", serialize_with = "encode", deserialize_with = "decode")]
    pub bytes: Vec<u8>,
}

impl SentFile {
    /// The name of a text that was typed or pasted.
    pub const UNNAMED: &str = "solution";
}

impl SentWork {
    /// Of all files together.
    pub const MAX_BYTES: usize = 2 << 20;
    pub const MAX_FILES: usize = 1000;

    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.bytes.len()).sum()
    }

    /// The one file, if it was sent by itself and not as part of a folder.
    pub fn lone_file(&self) -> Option<&SentFile> {
        match &self.files[..] {
            [file] if self.folder.is_none() && !file.name.contains('/') => Some(file),
            _ => None,
        }
    }

    pub fn require_within_limits(&self) -> Result<(), Error> {
        if self.files.len() > Self::MAX_FILES {
            return Err(Error::input(format!(
                "there are more than the limit of {} files",
                Self::MAX_FILES
            )));
        }
        match self.files.iter().max_by_key(|file| file.bytes.len()) {
            Some(largest) if self.size() > Self::MAX_BYTES => Err(Error::input(format!(
                "the files are larger than the limit of {} MiB; the largest is {}",
                Self::MAX_BYTES >> 20,
                largest.name
            ))),
            _ => Ok(()),
        }
    }

    /// Refuses names that could not all be files within one folder.
    pub fn require_plain_names(&self) -> Result<(), Error> {
        if let Some(folder) = &self.folder {
            require_plain(folder, std::iter::once(&**folder))?;
        }
        let mut names = HashSet::new();
        for SentFile { name, .. } in &self.files {
            require_plain(name, name.split('/'))?;
            if !names.insert(&**name) {
                return Err(Error::input(format!("two files are called {name}")));
            }
        }
        let mut folders =
            names.iter().flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash]));
        match folders.find(|folder| names.contains(folder)) {
            Some(name) => Err(Error::input(format!("{name} is both a file and a folder"))),
            None => Ok(()),
        }
    }

    /// Reads the files as `grade` reads them from a disk. They are there until `then` returns.
    pub fn open<'a, T>(
        &self,
        judge: &'a Judge,
        problem: &Problem,
        then: impl FnOnce(Work<'a>) -> T,
    ) -> Result<T, Error> {
        self.require_plain_names()?;
        let language =
            self.language.as_deref().map(|name| judge.languages().named(name)).transpose()?;
        let scratch = judge.cache().temporary()?;
        let folder = scratch.join("files").join(self.folder.as_deref().unwrap_or("submission"));
        for file in &self.files {
            files::create(&folder.join(&file.name), &file.bytes)?;
        }
        // A server runs for months, so what its zips unpack to must go with `scratch`.
        let cache = Cache::open(&scratch, 0)?;
        let room = Room { cache: &cache, bytes: MAX_UNPACKED_BYTES };
        let path = self.lone_file().map_or_else(|| folder.clone(), |file| folder.join(&file.name));
        let cases = Vec::from_iter(&problem.cases);
        let work = Work::in_room(judge, room, &Submitted::entry(&path), language, problem, &cases);
        work.map(then).map_err(|error| for_sender(error, &folder))
    }
}

fn require_plain<'n>(name: &str, mut parts: impl Iterator<Item = &'n str>) -> Result<(), Error> {
    if name.len() > MAX_PATH
        || name.split('/').any(|part| part.len() > MAX_NAME)
        || name.contains(char::is_control)
    {
        return Err(Error::input(format!(
            "a file's name may have up to {MAX_NAME} bytes, or {MAX_PATH} with its folders, and no control characters"
        )));
    }
    if name.matches('/').count() > MAX_DEPTH {
        return Err(Error::input(format!("{name} lies more than {MAX_DEPTH} folders deep")));
    }
    let is_plain = |part: &str| {
        !part.contains(['/', '\\'])
            && Path::new(part).components().eq([Component::Normal(part.as_ref())])
    };
    match parts.all(is_plain) {
        true => Ok(()),
        false => Err(Error::input(format!(
            "`{name}` is not a name within the submission, such as main.py or src/main.py"
        ))),
    }
}

/// The sender knows neither this machine's folders nor `grade`'s flags.
fn for_sender(mut error: Error, folder: &Path) -> Error {
    if error.fault != Fault::Input {
        return error;
    }
    let file = error
        .place
        .take()
        .filter(|place| place.path != folder)
        .map(|place| files::name_of(&place.path));
    let cause = error
        .cause
        .replace(
            "name one with --language, or use `grade --outputs` for answers",
            "if it is in one, state which",
        )
        .replace("choose with --language", "state the language");
    error.cause = match file {
        Some(file) if !cause.starts_with(&file) => format!("{file}: {cause}"),
        _ => cause,
    };
    error
}

fn encode<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64.encode(bytes))
}

/// It takes line breaks, which the `base64` command writes.
fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let decoded = BASE64_MIME.decode(String::deserialize(deserializer)?.as_bytes());
    decoded.map_err(|cause| {
        serde::de::Error::custom(format!("a file's `base64` is not Base64 ({cause})"))
    })
}
