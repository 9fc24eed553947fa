//! A submitted program, read into memory: its language and the files that belong to it.

mod entry;
mod package;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use gridjudge_puzzles::text::{self, CaseReader};

use self::survey::Survey;
use crate::files::{self, Found};
use crate::language::{Language, cargo};
use crate::{Digest, Error, HandIn, Judge, Problem};

const MAX_BYTES: u64 = 16 << 20;
const MAX_FILES: usize = 1000;
/// What a Cargo project may need.
const CARGO_FILES: [&str; 4] = ["rs", "toml", "md", "txt"];

/// A program in a known language.
pub struct Source<'a> {
    /// What it is written in.
    pub language: &'a Language,
    pub(crate) files: Files,
    /// The file or folder from which it was read.
    origin: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    /// By relative name.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// The file, or for Java once arranged the class, that starts the program.
    pub entry: String,
    /// The files that are handed to the compiler.
    pub compiled: Vec<String>,
    /// Data files and folders that a run finds in its working folder.
    pub at_hand: BTreeSet<String>,
    /// It reads bare digit rows, however the case's map is written.
    pub wants_digit_rows: bool,
    /// See [`Source::left_out`].
    pub left_out: Vec<String>,
}

impl<'a> Source<'a> {
    /// Reads a file, a folder or a zip, as a submission to `problem`.
    pub fn load(
        judge: &'a Judge,
        path: &Path,
        language: Option<&'a Language>,
        problem: &Problem,
    ) -> Result<Self, Error> {
        Self::of_hand_in(judge, &HandIn::entry(path), language, problem)
    }

    /// As [`Source::load`], for whatever a person handed in.
    pub fn of_hand_in(
        judge: &'a Judge,
        hand_in: &HandIn,
        language: Option<&'a Language>,
        problem: &Problem,
    ) -> Result<Self, Error> {
        let is_source = |file: &Found| judge.languages().is_source(file);
        let source = match hand_in.lone_file() {
            Some(file) => Self::from_file(judge, &file, language),
            None => hand_in.search(judge.cache(), is_source, |found| {
                Self::from_files(judge, found, language, &problem.name)
            }),
        };
        let origin = if let HandIn::Entry(path) = hand_in { Some(path.clone()) } else { None };
        Ok(Self { origin, ..source? })
    }

    /// Chooses the program among a person's files, and leaves out the strays. An error is a cause.
    fn from_files(
        judge: &'a Judge,
        mut found: Vec<Found>,
        language: Option<&'a Language>,
        problem: &str,
    ) -> Result<Self, String> {
        let language_of = |file: &Found| {
            judge
                .languages()
                .of_file(&file.name)
                .filter(|own| language.is_none_or(|wanted| wanted.id() == own.id()))
        };
        if found.iter().filter_map(language_of).count() > MAX_FILES {
            return Err(format!("more than the limit of {MAX_FILES} source files"));
        }
        let manifests =
            found.iter().filter(|file| Path::new(&file.name).ends_with(cargo::MANIFEST));
        if let Some(manifest) = manifests.min_by_key(|file| file.name.len()).cloned()
            && language.is_none_or(|language| language.id() == "rust")
        {
            let rust = judge.languages().named("rust").map_err(|error| error.to_string())?;
            let root = manifest.name.trim_end_matches(cargo::MANIFEST);
            found.retain(|file| {
                file.name.starts_with(root) && CARGO_FILES.contains(&&*files::extension(&file.name))
            });
            let contents = read_all(&found, rust, |name| name[root.len()..].to_owned())?;
            let files = Files { contents, entry: cargo::MANIFEST.to_owned(), ..Files::default() };
            return Ok(Self { language: rust, files, origin: None });
        }

        let sources: Vec<Survey<'a>> =
            found.iter().filter_map(|file| Some(Survey::of(file, language_of(file)?))).collect();
        if sources.is_empty() {
            let names = entry::listed(found.iter().map(|file| &*file.name));
            return Err(match language {
                _ if found.is_empty() => "there is no file in it".to_owned(),
                Some(language) => format!("no {} file in it", language.name()),
                None => format!("no source file in a known language, only {names}"),
            });
        }
        let main = entry::choose(&sources, problem)?;
        let language = main.language;
        let is_own = |name: &str| {
            judge.languages().of_file(name).is_some_and(|own| own.id() == language.id())
        };
        found.retain(|file| {
            is_own(&file.name)
                || language.definition.companions.contains(&files::extension(&file.name))
        });
        let shared =
            shared_folder(&found, |folder| sources.iter().any(|file| file.imports_package(folder)));
        let rename = |name: &str| match is_own(name) {
            true => with_known_extension(&name[shared.len()..], language),
            false => name[shared.len()..].to_owned(),
        };
        let files = Files {
            contents: read_all(&found, language, rename)?,
            entry: rename(&main.name),
            compiled: entry::compiled(main, &sources)
                .iter()
                .map(|file| rename(&file.name))
                .collect(),
            ..Files::default()
        };
        Ok(Self { language, files, origin: None })
    }

    /// The file that starts the program, if there are several.
    pub fn chosen_entry(&self) -> Option<&str> {
        (self.files.contents.len() > 1).then_some(&self.files.entry)
    }

    /// The source files that were handed in and are no part of the program, each with the reason.
    pub fn left_out(&self) -> &[String] {
        &self.files.left_out
    }

    /// A program of one file.
    pub fn from_text(language: &'a Language, name: &str, text: Vec<u8>) -> Self {
        let entry = with_known_extension(name, language);
        let contents = BTreeMap::from([(entry.clone(), for_compiler(text, language))]);
        Self {
            language,
            files: Files { contents, compiled: vec![entry.clone()], entry, ..Files::default() },
            origin: None,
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

/// The folders, with a final `/`, in which all the files lie, down to any that is a package.
fn shared_folder(found: &[Found], is_package: impl Fn(&str) -> bool) -> String {
    let first = found.first().map_or("", |file| &file.name);
    let mut shared = String::new();
    for folder in first.split_inclusive('/').filter_map(|part| part.strip_suffix('/')) {
        let inner = format!("{shared}{folder}/");
        if is_package(folder) || !found.iter().all(|file| file.name.starts_with(&inner)) {
            break;
        }
        shared = inner;
    }
    shared
}

fn read_all(
    found: &[Found],
    language: &Language,
    rename: impl Fn(&str) -> String,
) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let mut room = MAX_BYTES;
    let read_one = |Found { name, path }: &Found| {
        let bytes = read(path, language, &mut room).map_err(|cause| format!("{name}: {cause}"))?;
        Ok((rename(name), bytes))
    };
    found.iter().map(read_one).collect()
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
    Ok(for_compiler(bytes, language))
}

/// Decodes a source only where the language would refuse it as it is.
fn for_compiler(bytes: Vec<u8>, language: &Language) -> Vec<u8> {
    // Python may name its encoding in a comment at the top, and then does its own decoding.
    let names_encoding = || {
        let top = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]).into_owned();
        let mut comments = top.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
        comments.any(|line| line.contains("coding:") || line.contains("coding="))
    };
    if language.definition.needs_utf8 && str::from_utf8(&bytes).is_err() && !names_encoding() {
        return text::decode(&bytes).into_bytes();
    }
    bytes
}
