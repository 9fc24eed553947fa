//! A submitted program, read into memory: its language and the files that belong to it.

mod entry;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use gridjudge_puzzles::text::{self, CaseReader};

use crate::files::{self, Found};
use crate::language::{Language, cargo};
use crate::{Digest, Error, HandIn, Judge};

const MAX_BYTES: u64 = 16 << 20;
const MAX_FILES: usize = 1000;
/// What a Cargo project may need besides its sources.
const CARGO_COMPANIONS: [&str; 3] = ["toml", "md", "txt"];

/// A program in a known language.
pub struct Source<'a> {
    /// What it is written in.
    pub language: &'a Language,
    pub(crate) files: Files,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    /// By relative name.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// The file, or for Java once arranged the class, that starts the program.
    pub entry: String,
    /// The files that are handed to the compiler.
    pub compiled: Vec<String>,
    /// It reads bare digit rows, however the case's map is written.
    pub wants_digit_rows: bool,
}

impl<'a> Source<'a> {
    /// Reads a file, a folder or a zip. `problem` is a name that the main file may bear.
    pub fn load(
        judge: &'a Judge,
        path: &Path,
        language: Option<&'a Language>,
        problem: &str,
    ) -> Result<Self, Error> {
        Self::of_hand_in(judge, &HandIn::entry(path), language, problem)
    }

    /// As [`Source::load`], for whatever a person handed in.
    pub fn of_hand_in(
        judge: &'a Judge,
        hand_in: &HandIn,
        language: Option<&'a Language>,
        problem: &str,
    ) -> Result<Self, Error> {
        if let Some(file) = hand_in.lone_file() {
            return Self::from_file(judge, &file, language);
        }
        let is_source = |file: &Found| judge.languages().of_file(&file.name).is_some();
        hand_in.search(judge.cache(), is_source, |found| {
            Self::from_files(judge, found, language, problem)
        })
    }

    /// Chooses the program among a person's files, and leaves out the strays. An error is a cause.
    fn from_files(
        judge: &'a Judge,
        mut found: Vec<Found>,
        language: Option<&'a Language>,
        problem: &str,
    ) -> Result<Self, String> {
        let language_of = |file: &Found| judge.languages().of_file(&file.name);
        let manifest = found
            .iter()
            .filter(|file| Path::new(&file.name).ends_with(cargo::MANIFEST))
            .min_by_key(|file| file.name.len());
        let project = manifest.filter(|_| language.is_none_or(|language| language.id() == "rust"));
        let project =
            project.map(|manifest| manifest.name.trim_end_matches(cargo::MANIFEST).to_owned());
        let language = match (language, &project) {
            (Some(language), _) => language,
            (None, Some(_)) => {
                judge.languages().named("rust").map_err(|error| error.to_string())?
            }
            (None, None) => entry::choose_language(&found, language_of, problem)?,
        };
        let is_own = |file: &Found| language_of(file).is_some_and(|own| own.id() == language.id());
        found.retain(|file| {
            let extension = files::extension(&file.name);
            match &project {
                Some(root) => {
                    file.name.starts_with(root)
                        && (is_own(file) || CARGO_COMPANIONS.contains(&&*extension))
                }
                None => is_own(file) || language.definition.companions.contains(&extension),
            }
        });
        if found.len() > MAX_FILES {
            return Err(format!("more than the limit of {MAX_FILES} source files"));
        }
        let shared = project.clone().unwrap_or_else(|| shared_folder(&found));
        let (mut files, mut room) = (Files::default(), MAX_BYTES);
        for file in &found {
            let name = &file.name[shared.len()..];
            let name =
                if is_own(file) { with_known_extension(name, language) } else { name.to_owned() };
            let bytes = read(&file.path, language, &mut room)
                .map_err(|cause| format!("{}: {cause}", file.name))?;
            files.compiled.extend(is_own(file).then(|| name.clone()));
            files.contents.insert(name, bytes);
        }
        match project {
            Some(_) => files.entry = cargo::MANIFEST.to_owned(),
            None => entry::choose_entry(&mut files, language, problem)?,
        }
        Ok(Self { language, files })
    }

    /// A program of one file.
    pub fn from_text(language: &'a Language, name: &str, text: Vec<u8>) -> Self {
        let entry = with_known_extension(name, language);
        let contents = BTreeMap::from([(entry.clone(), text)]);
        Self {
            language,
            files: Files {
                contents,
                compiled: vec![entry.clone()],
                entry,
                wants_digit_rows: false,
            },
        }
    }

    /// Its files by name.
    pub fn contents(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.files.contents
    }

    /// A hash of its files, whatever their line ends.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        digest.add(self.language.id()).add(&self.files.entry);
        for (name, bytes) in &self.files.contents {
            digest.add(name).add(bytes);
        }
        digest.finish()
    }

    fn from_file(
        judge: &'a Judge,
        Found { name, path }: &Found,
        language: Option<&'a Language>,
    ) -> Result<Self, Error> {
        path.metadata().map_err(|cause| Error::in_file(path, cause))?;
        let language = language.or_else(|| judge.languages().of_file(name)).ok_or_else(|| {
            let cause = format!(
                "{name} is in no known language; name one with --language, or use --outputs for answers"
            );
            Error::in_file(path, cause)
        })?;
        let text = read(path, language, &mut { MAX_BYTES })
            .map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self::from_text(language, name, text))
    }
}

/// The folders, with a final `/`, in which all the files lie.
fn shared_folder(found: &[Found]) -> String {
    let first = found.first().map_or("", |file| &file.name);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders
        .find(|folder| found.iter().all(|file| file.name.starts_with(folder)))
        .unwrap_or_default()
        .to_owned()
}

/// Compilers go by the extension, so `SOL.CPP` and `answer.txt` get one that they know.
fn with_known_extension(name: &str, language: &Language) -> String {
    let extensions = &language.definition.extensions;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut known =
        extensions.iter().filter(|known| known.eq_ignore_ascii_case(extension)).chain(extensions);
    format!("{stem}.{}", known.next().map_or(extension, String::as_str))
}

/// Reads a source file as editors save it, taking its size from `room`.
fn read(path: &Path, language: &Language, room: &mut u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| CaseReader::new(file.take(*room + 1)).read_to_end(&mut bytes));
    let size = read.map_err(|cause| cause.to_string())? as u64;
    let size = path.metadata().map_or(size, |file| file.len().max(size));
    *room = room
        .checked_sub(size)
        .ok_or_else(|| format!("the source is larger than the limit of {} MiB", MAX_BYTES >> 20))?;
    // Python may name its encoding, and then does its own decoding.
    let names_encoding =
        || memchr::memmem::find(&bytes[..bytes.len().min(200)], b"coding").is_some();
    if language.definition.needs_utf8 && str::from_utf8(&bytes).is_err() && !names_encoding() {
        return Ok(text::decode(&bytes).into_bytes());
    }
    Ok(bytes)
}
