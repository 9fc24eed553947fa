//! What a problem adds to the submissions in one language: data, a library or a harness.

use gridjudge_base::Content;
use gridjudge_base::files::Found;
use gridjudge_problem::Problem;

use super::code::has_marker;
use super::file::{SourceFile, labels, narrow};
use super::needs::{self, Need};
use super::read::SizeLimit;
use crate::language::{Adapter, Files, Language, Languages, cargo, java};
use crate::submission::names;

/// In such a file a `main` is no library's test of itself.
const DRIVER_WORDS: [&str; 7] = ["main", "driver", "grader", "harness", "runner", "judge", "test"];

pub(super) struct Included<'a> {
    pub language: &'a Language,
    files: Vec<Found>,
    pub sources: Vec<SourceFile<'a>>,
    pub needs: Vec<Need>,
    /// The source that starts every submission, if these files are a harness.
    pub driver: Option<String>,
}

impl<'a> Included<'a> {
    /// `files` are `language`'s own, or else those of all languages. It fails with the cause alone.
    pub fn new(
        languages: &'a Languages,
        language: &'a Language,
        files: Vec<Found>,
        are_own: bool,
    ) -> Result<Self, String> {
        let survey = |file: &Found| {
            let is_own = |own: &&Language| *own == language || (are_own && language.links(own));
            let own = languages.of_file_as(&file.name, Some(language)).filter(is_own);
            let own = own.or(language.has_header(&file.name).then_some(language))?;
            Some(SourceFile::new(&file.name, Content::Raw(file.path.clone()), own))
        };
        let sources = Vec::from_iter(files.iter().filter_map(survey));
        let needs = needs::of(&sources, &Vec::from_iter(files.iter().map(|file| &*file.name)));
        let mut included = Self { language, files, sources, needs, driver: None };
        let mut drivers =
            Vec::from_iter(included.sources.iter().filter(|file| included.drives(file)));
        let all = drivers.clone();
        narrow(&mut drivers, |file| file.has_main || !language.is_compiled());
        narrow(&mut drivers, |file| names::folded(file.stem()) == "main");
        narrow(&mut drivers, |file| !all.iter().any(|other| other.uses(file)));
        narrow(&mut drivers, |file| file.stem() == "__main__");
        if drivers.len() > 1 {
            let (language, names) = (language.name(), labels(&drivers));
            return Err(format!("several files could start {language} ({names}); call one main"));
        }
        included.driver = drivers.first().map(|file| file.name.clone());
        Ok(included)
    }

    fn drives(&self, file: &SourceFile<'_>) -> bool {
        let stem = names::folded(file.stem());
        let asks = |need: &Need| {
            let name =
                if need.is_text { names::file_name(&need.file) } else { names::stem(&need.file) };
            !need.is_library && has_marker(&file.code, name)
        };
        if stem == "main" && file.depth() == 0 && !file.is_header {
            return true;
        }
        if !self.language.is_compiled() {
            return file.depth() == 0 && self.needs.iter().any(asks);
        }
        // A class or a module may offer functions, and have a `main` that tests them.
        let is_offer = |line: &str| {
            ["public", "pub"].iter().any(|word| has_marker(line, word))
                && line.contains('(')
                && !has_marker(line, "main")
        };
        let is_library = !self.language.has_one_main() && file.code.lines().any(is_offer);
        // In a file of such a name, even a `main` under an `#if` counts.
        let is_named = DRIVER_WORDS.iter().any(|word| stem.contains(word))
            && has_marker(&file.code, &self.language.definition.main_marker);
        is_named || (file.has_main && (!is_library || self.needs.iter().any(asks)))
    }

    /// The source that starts these files, if they are parts and not a program.
    pub fn driver_for(&self, handed_in: &[&SourceFile<'_>]) -> Option<&str> {
        let mains = Vec::from_iter(self.sources.iter().filter(|file| file.has_main));
        let has_main = |file: &&SourceFile<'_>| has_marker(&file.code, "main");
        match mains[..] {
            _ if self.driver.is_some() => self.driver.as_deref(),
            [only] if self.language.is_compiled() && !handed_in.iter().any(has_main) => {
                Some(&only.name)
            }
            _ => None,
        }
    }

    pub fn needs_header(&self) -> bool {
        self.needs.iter().any(|need| self.language.has_header(&need.file))
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }

    /// A name for a submission's file that none of these has.
    pub fn free_name(&self, name: String) -> String {
        match self.has(&name) {
            true => self.free_name(names::with_stem(&name, &format!("own_{}", names::stem(&name)))),
            false => name,
        }
    }

    /// Adds the files to a submission's. It fails with the cause alone.
    pub fn add_to(&self, files: &mut Files, problem: &Problem) -> Result<(), String> {
        for name in &files.own_mains {
            files.contents.entry(name.clone()).and_modify(rename_main);
        }
        if files.has_harness && self.language.definition.adapter == Some(Adapter::Java) {
            let harness = Vec::from_iter(self.sources.iter().map(|file| &*file.code));
            java::fit_to_harness(files, &harness);
        }
        for Found { name, path } in &self.files {
            let (content, mut room) = (Content::Raw(path.clone()), SizeLimit::new());
            let source = self.sources.iter().find(|file| file.label == *name);
            let mut bytes = match source {
                Some(source) => room.source(name, &content, source.language)?,
                None => room.data(name, &content)?,
            };
            problem.constants.fill_file(&mut bytes);
            let name = source.map_or(name, |source| &source.name);
            let is_included = self.sources.iter().any(|user| user.includes(name));
            match source.filter(|source| !source.is_header) {
                Some(_) if is_included || files.compiled.contains(name) => {}
                Some(_) => files.compiled.push(name.clone()),
                None => files.at_hand.extend(name.split('/').next().map(str::to_owned)),
            }
            files.data.remove(name);
            files.contents.insert(name.clone(), bytes);
        }
        if files.has_harness && self.has(cargo::MANIFEST) {
            cargo::MANIFEST.clone_into(&mut files.entry);
        }
        Ok(())
    }
}

/// Makes the `main` of a compiled source a function that nothing calls.
fn rename_main(source: &mut Vec<u8>) {
    let unique = format!("own_{}_", &gridjudge_base::Digest::default().add(&*source).finish()[..6]);
    let is_definition = |&at: &usize| {
        let (before, after) = (&source[..at], &source[at + "main".len()..]);
        let types = ["int", "void", "signed", "auto", "int32_t", "fn", "fun", "func"];
        let follows_type =
            types.iter().any(|word| before.trim_ascii_end().ends_with(word.as_bytes()));
        after.trim_ascii_start().starts_with(b"(")
            && before
                .last()
                .is_none_or(|&last| last == b'\n' || (last.is_ascii_whitespace() && follows_type))
    };
    let places = Vec::from_iter(memchr::memmem::find_iter(source, "main").filter(is_definition));
    let starts = [0].into_iter().chain(places.iter().copied());
    let ends = places.iter().copied().chain([source.len()]);
    *source = Vec::from_iter(starts.zip(ends).map(|(start, end)| &source[start..end]))
        .join(unique.as_bytes());
}
