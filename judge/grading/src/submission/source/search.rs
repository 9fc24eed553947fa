//! Decides which of a person's files make the submission, and in which language.

use std::path::Path;

use gridjudge_base::Content;
use gridjudge_base::files::{self, Found};
use gridjudge_problem::Problem;

use super::file::{SourceFile, labels, narrow, with_known_extension};
use super::included::Included;
use super::read::SizeLimit;
use super::selection::{Chosen, Selection};
use super::terms::Terms;
use super::{Source, entry, parts, program, versions};
use crate::Judge;
use crate::language::{Files, Language, Languages, cargo};
use crate::submission::names;

const MAX_FILES: usize = 1000;
/// The lines of [`Source::left_out`] that are shown.
const MAX_LEFT_OUT: usize = 30;
/// A file with one of these is a program too, though it cannot be built here.
const OTHER_PROGRAMS: [&str; 8] = ["ipynb", "swift", "scala", "jl", "dart", "zig", "nim", "fs"];

/// Its methods fail with the cause alone, since the caller knows the place.
pub(super) struct Search<'s, 'a> {
    pub languages: &'a Languages,
    pub terms: &'s Terms<'a>,
    /// The one that the user asked for.
    pub language: Option<&'a Language>,
    pub problem: &'s str,
    /// The name of the folder that was handed in.
    pub top: Option<&'s str>,
    /// What `submissions.yaml` says starts the program.
    pub entrypoint: Option<&'s str>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(judge: &'a Judge, terms: &'s Terms<'a>, problem: &'s Problem) -> Self {
        let (language, top, entrypoint) = (None, None, None);
        Self {
            languages: judge.languages(),
            terms,
            language,
            problem: &problem.name,
            top,
            entrypoint,
        }
    }

    /// A file that is the whole submission, whatever it is called.
    pub fn in_file(&self, name: &str, content: Content) -> Result<Source<'a>, String> {
        let known = self.language.or_else(|| self.languages.of_file(name));
        let language =
            known.map_or_else(|| self.language_of_header(name), |known| Ok(Some(known)))?;
        let language = language.ok_or_else(|| {
            format!(
                "{name} is in no known language; name one with --language, or use `grade --outputs` for answers"
            )
        })?;
        let mut file = SourceFile::new(name, content, language);
        if !self.terms.harness(language).is_some_and(Included::needs_header) {
            (file.is_header, file.name) = (false, with_known_extension(name, language));
        }
        self.among(&[&file], vec![&file], &[], Vec::new())
    }

    /// `serial_of` gives the course system's number for a file's upload.
    pub fn in_files(
        &self,
        found: Vec<Found>,
        serial_of: impl Fn(&Path) -> Option<u64>,
    ) -> Result<Source<'a>, String> {
        let language_of = |file: &Found| {
            let of_header = || self.languages.all().iter().find(|own| own.has_header(&file.name));
            self.languages.of_file_as(&file.name, self.language).or_else(of_header)
        };
        if found.iter().filter_map(language_of).count() > MAX_FILES {
            return Err(format!("more than the limit of {MAX_FILES} source files"));
        }
        if let Some(project) = self.cargo_project(&found)? {
            return Ok(project);
        }
        let (mut sources, mut others, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for file in found {
            match language_of(&file) {
                Some(language) => sources.push(SourceFile {
                    serial: serial_of(&file.path),
                    ..SourceFile::new(&file.name, Content::Raw(file.path), language)
                }),
                None => others.push(file),
            }
        }
        if self.entrypoint.is_none() {
            versions::settle(&mut sources, &mut left_out);
        }
        let is_asked_for =
            |file: &SourceFile<'_>| self.language.is_none_or(|own| own == file.language);
        let is_allowed = |file: &SourceFile<'_>| self.terms.allows(file.language);
        if !sources.iter().any(|file| !file.is_header && is_asked_for(file) && is_allowed(file)) {
            for header in sources.iter_mut().filter(|file| file.is_header) {
                header.language = self.language_of_header(&header.name)?.unwrap_or(header.language);
            }
        }
        let sources = Vec::from_iter(&sources);
        let mut candidates = sources.clone();
        candidates.retain(|file| {
            is_asked_for(file) && (!file.is_header || self.terms.harness(file.language).is_some())
        });
        if candidates.is_empty() {
            let all = sources
                .iter()
                .map(|file| &*file.label)
                .chain(others.iter().map(|file| &*file.name));
            return Err(match (self.language, names::listed(all)) {
                (_, names) if names.is_empty() => "there is no file in it".to_owned(),
                (Some(language), _) => format!("no {} file in it", language.name()),
                (None, names) => format!("no source file in a known language, only {names}"),
            });
        }
        narrow(&mut candidates, is_allowed);
        narrow(&mut candidates, |file| !file.is_header);
        let is_program = |name: &str| {
            OTHER_PROGRAMS.contains(&&*files::extension(name))
                || (files::extension(name) == "txt"
                    && self.languages.of_file(names::stem(name)).is_some())
        };
        let unknown = others.iter().filter(|file| is_program(&file.name));
        left_out.extend(unknown.map(|file| format!("{}: it is in no known language", file.name)));
        self.among(&sources, candidates, &others, left_out)
    }

    /// A header can be all that a harness needs.
    fn language_of_header(&self, name: &str) -> Result<Option<&'a Language>, String> {
        let mut languages = self.terms.languages_of_header(name);
        languages.retain(|language| self.language.is_none_or(|own| own == *language));
        match languages[..] {
            [first, second, ..] => Err(format!(
                "{name} may be {} or {}; choose with --language",
                first.name(),
                second.name()
            )),
            _ => Ok(languages.pop()),
        }
    }

    /// `candidates` are the sources that may decide the language, and there is one at least.
    fn among<'f>(
        &self,
        sources: &[&'f SourceFile<'a>],
        mut candidates: Vec<&'f SourceFile<'a>>,
        others: &[Found],
        mut left_out: Vec<String>,
    ) -> Result<Source<'a>, String> {
        let first = candidates[0];
        if !self.terms.allows(first.language) {
            let shown = candidates.iter().filter(|file| file.language == first.language);
            let mut selection = Selection::new(first.language, first.name.clone(), String::new());
            selection.chosen =
                shown.map(|&file| Chosen { file, name: file.name.clone() }).collect();
            return Ok(self.source(first.language, selection.read(&[])?));
        }
        self.settle_language(&mut candidates)?;
        let language = candidates[0].language;
        let own = Vec::from_iter(sources.iter().copied().filter(|file| file.suits(language)));
        let included = self.terms.included(language);
        let harness = included.and_then(|included| Some((included, included.driver_for(&own)?)));
        let selection = match (harness, self.entrypoint) {
            (Some((harness, driver)), _) => parts::select(&own, harness, driver)?,
            (None, Some(entrypoint)) => {
                program::select(entry::named(candidates, entrypoint)?, sources, others, self.top)?
            }
            (None, None) => {
                let main = entry::choose(candidates, sources, self.problem)?;
                program::select(main, sources, others, self.top)?
            }
        };
        let language = selection.language;
        let foreign = sources.iter().filter(|file| !file.is_header && !file.suits(language));
        left_out.extend(foreign.map(|file| {
            let (own, program) = (file.language.name(), language.name());
            file.left_out(&format!("it is in {own}, and the program in {program}"))
        }));
        let mut files = selection.read(others)?;
        files.left_out.append(&mut left_out);
        files.main_class = self.entrypoint.filter(|_| !files.has_harness).map(str::to_owned);
        Ok(self.source(language, files))
    }

    /// Where a harness could take some of the files, keeps the candidates of one language.
    fn settle_language(&self, candidates: &mut Vec<&SourceFile<'a>>) -> Result<(), String> {
        if candidates.iter().all(|file| self.terms.harness(file.language).is_none()) {
            return Ok(());
        }
        let mut telling = candidates.clone();
        narrow(&mut telling, |file| !file.is_side_file());
        narrow(&mut telling, |file| match self.terms.harness(file.language) {
            Some(harness) => parts::serves(file, harness),
            None => file.has_main || file.reads_input(),
        });
        let all = telling.clone();
        telling.retain(|file| {
            !all.iter().any(|host| {
                host.language.links(file.language) && host.defined.is_disjoint(&file.defined)
            })
        });
        let is_mixed = telling.iter().any(|file| file.language != telling[0].language);
        let decisive = if is_mixed { versions::newest(&telling) } else { Some(telling[0]) };
        let decisive = decisive.ok_or_else(|| entry::several_languages(&labels(&telling)))?;
        candidates.retain(|file| file.language == decisive.language);
        Ok(())
    }

    fn cargo_project(&self, found: &[Found]) -> Result<Option<Source<'a>>, String> {
        let manifests = found.iter().filter(|file| names::file_name(&file.name) == cargo::MANIFEST);
        let Some(manifest) = manifests.min_by_key(|file| file.name.len()) else { return Ok(None) };
        let rust = self.languages.named("rust").map_err(|error| error.to_string())?;
        if self.language.is_some_and(|own| own != rust)
            || !self.terms.allows(rust)
            || self.terms.harness(rust).is_some()
        {
            return Ok(None);
        }
        let (root, mut room) = (names::folder(&manifest.name), SizeLimit::new());
        let mut files = Files { entry: cargo::MANIFEST.to_owned(), ..Files::default() };
        let mut data = Vec::new();
        for file in found {
            let content = Content::Raw(file.path.clone());
            match (file.name.strip_prefix(root), &*files::extension(&file.name)) {
                (Some(name), "rs" | "toml" | "md") => {
                    files.contents.insert(name.to_owned(), room.source(name, &content, rust)?);
                }
                _ if self.languages.is_source(file) => {
                    files
                        .left_out
                        .push(format!("{}: it is no part of the Cargo project", file.name));
                }
                (Some(_), _) => data.push(file.clone()),
                (None, _) => {}
            }
        }
        let surveys = files
            .contents
            .iter()
            .map(|(name, bytes)| SourceFile::new(name, Content::Bytes(bytes.clone()), rust));
        let surveys = Vec::from_iter(surveys);
        let mut selection = Selection::new(rust, String::new(), root.to_owned());
        selection.left_out = std::mem::take(&mut files.left_out);
        (selection.files, selection.used) = (files, surveys.iter().collect());
        Ok(Some(self.source(rust, selection.read(&data)?)))
    }

    fn source(&self, language: &'a Language, mut files: Files) -> Source<'a> {
        if let Some(included) = self.terms.included(language).filter(|_| !files.has_harness) {
            // The problem's file takes the place of its namesake, which must not be the program.
            let entry = included.free_name(files.entry.clone());
            if files.entry != cargo::MANIFEST
                && let Some(bytes) = files.contents.remove(&files.entry)
            {
                files
                    .compiled
                    .iter_mut()
                    .filter(|name| **name == files.entry)
                    .for_each(|name| name.clone_from(&entry));
                files.contents.insert(entry.clone(), bytes);
                files.entry = entry;
            }
            let replaced =
                files.contents.keys().chain(files.data.keys()).filter(|name| included.has(name));
            let reason = |name| format!("{name}: the problem has its own file of this name");
            files.left_out.extend(replaced.map(reason));
        }
        files.left_out.sort();
        if files.left_out.len() > MAX_LEFT_OUT {
            let rest = files.left_out.split_off(MAX_LEFT_OUT - 1).len();
            files.left_out.push(format!("and {rest} more files"));
        }
        let refusal = self.terms.refusal(language).or_else(|| self.terms.excess(&files));
        Source { language, files: files.into(), origin: None, refusal }
    }
}
