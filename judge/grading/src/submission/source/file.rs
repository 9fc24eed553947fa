//! What can be told about one source file without building it.

use std::collections::BTreeSet;
use std::io::Read;

use gridjudge_base::text::decode;
use gridjudge_base::{Content, files};

use super::code::{self, has_marker};
use super::read::SizeLimit;
use crate::language::{Adapter, Language, octave};
use crate::submission::names;

/// Enough for any file that a person wrote.
const SURVEYED_BYTES: u64 = 1 << 20;
const SIDE_FOLDERS: [&str; 9] =
    ["test", "tests", "__tests__", "old", "backup", "bak", "drafts", "doc", "docs"];

pub(super) struct SourceFile<'a> {
    /// As it was handed in. No two files share one.
    pub label: String,
    /// As the compiler and the other files need it.
    pub name: String,
    pub language: &'a Language,
    pub content: Content,
    pub is_header: bool,
    pub serial: Option<u64>,
    /// Other versions of it, of which any may be the newest.
    pub rivals: Vec<String>,
    /// The text without its comments.
    pub code: String,
    pub words: BTreeSet<String>,
    /// What it offers to other files.
    pub defined: BTreeSet<String>,
    /// It has a `main` that no `#if` switches off.
    pub has_main: bool,
    /// The lines that may name other files.
    pub imports: String,
}

impl<'a> SourceFile<'a> {
    /// A file that cannot be read looks empty here, and is reported when it is loaded.
    pub fn new(label: &str, content: Content, language: &'a Language) -> Self {
        let mut bytes = Vec::new();
        let _ = content.open().and_then(|file| file.take(SURVEYED_BYTES).read_to_end(&mut bytes));
        let definition = &language.definition;
        let code = code::without_comments(&decode(&bytes), &definition.comments);
        let is_header = language.has_header(label);
        let defined = match definition.adapter {
            Some(Adapter::Octave) => {
                let function = octave::function_name(&code);
                BTreeSet::from([function.unwrap_or_else(|| names::stem(label).to_owned())])
            }
            _ => code::definitions(&code, definition.comments.iter().any(|start| start == "/*")),
        };
        Self {
            label: label.to_owned(),
            name: if is_header { label.to_owned() } else { with_known_extension(label, language) },
            language,
            content,
            is_header,
            serial: None,
            rivals: Vec::new(),
            words: code::words(&code).map(str::to_owned).collect(),
            defined,
            has_main: match &*definition.part_marker {
                "" => has_marker(&unconditional(&code), &definition.main_marker),
                marker => !is_header && !code::has_line_with_start(&code, marker),
            },
            imports: Vec::from_iter(code.lines().filter(|line| code::is_import(line))).join("\n"),
            code,
        }
    }

    pub fn stem(&self) -> &str {
        names::stem(&self.name)
    }

    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    pub fn is_empty(&self) -> bool {
        self.code.trim().is_empty()
    }

    pub fn is_among(&self, files: &[&Self]) -> bool {
        files.iter().any(|file| file.label == self.label)
    }

    /// Whether it is the same file, but for its line ends.
    pub fn has_text_of(&self, other: &Self) -> bool {
        let text = |file: &Self| SizeLimit::new().source(&file.label, &file.content, file.language);
        self.is_among(&[other]) || text(self).is_ok_and(|own| Ok(own) == text(other))
    }

    /// Whether it can be a file of a program in this language.
    pub fn suits(&self, language: &Language) -> bool {
        match self.is_header {
            true => language.has_header(&self.name),
            false => self.language == language || language.links(self.language),
        }
    }

    /// A test, a tool's settings, an old draft or an empty file.
    pub fn is_side_file(&self) -> bool {
        let (stem, lower) = (self.stem(), self.name.to_lowercase());
        let is_test = ["test_", "test-"].iter().any(|start| stem.starts_with(start))
            || ["_test", ".test", ".spec", "Test", "Tests"].iter().any(|end| stem.ends_with(end));
        is_test
            || stem.ends_with(".config")
            || ["conftest", "setup", "__init__"].contains(&stem)
            || lower.split('/').rev().skip(1).any(|folder| SIDE_FOLDERS.contains(&folder))
            || self.is_empty()
    }

    pub fn reads_input(&self) -> bool {
        self.language.definition.input_markers.iter().any(|marker| has_marker(&self.code, marker))
    }

    /// Whether this file needs the other, as far as its words tell.
    pub fn uses(&self, other: &Self) -> bool {
        let is_kin = other.suits(self.language) || self.suits(other.language);
        let folder = names::file_name(names::folder(&other.name).trim_end_matches('/'));
        is_kin
            && self.label != other.label
            && (self.asks_for(other.stem()) || (other.stands_for_folder() && self.asks_for(folder)))
    }

    /// As [`SourceFile::uses`], but a header that both include does not count.
    pub fn builds_on(&self, other: &Self) -> bool {
        if self.language.has_one_main() { self.includes(&other.name) } else { self.uses(other) }
    }

    pub fn stands_for_folder(&self) -> bool {
        ["__init__", "index", "mod"].contains(&self.stem())
    }

    /// Whether it needs a file with this stem.
    pub fn asks_for(&self, stem: &str) -> bool {
        match self.language.needs_no_imports() {
            true => self.words.contains(stem) && !self.defined.contains(stem),
            false => has_marker(&self.imports, stem),
        }
    }

    /// Whether it takes in the text of a file, which then must not be compiled again.
    pub fn includes(&self, name: &str) -> bool {
        has_marker(&self.imports, &format!("{}\"", names::file_name(name)))
    }

    /// Whether it imports from a package of this name.
    pub fn imports_package(&self, name: &str) -> bool {
        let markers =
            [format!("from {name} ."), format!("from {name} import"), format!("import {name} .")];
        markers.iter().any(|marker| has_marker(&self.imports, marker))
    }

    /// A line for [`Source::left_out`](super::Source::left_out).
    pub fn left_out(&self, reason: &str) -> String {
        format!("{}: {reason}", self.label)
    }
}

pub(super) fn labels(files: &[&SourceFile<'_>]) -> String {
    names::listed(files.iter().map(|file| &*file.label))
}

/// Keeps the candidates that pass, unless none does.
pub(super) fn narrow<T: Copy>(candidates: &mut Vec<T>, passes: impl Fn(T) -> bool) {
    let passed: Vec<T> = candidates.iter().copied().filter(|&one| passes(one)).collect();
    if !passed.is_empty() {
        *candidates = passed;
    }
}

/// `files`, with all the sources that they need in turn.
pub(super) fn closure<'s, 'a>(
    mut files: Vec<&'s SourceFile<'a>>,
    needs: impl Fn(&SourceFile<'a>, &SourceFile<'a>) -> bool,
    sources: &[&'s SourceFile<'a>],
) -> Vec<&'s SourceFile<'a>> {
    let mut others: Vec<_> =
        sources.iter().copied().filter(|other| !other.is_among(&files)).collect();
    let mut next = 0;
    while let Some(&user) = files.get(next) {
        files.extend(others.extract_if(.., |other| needs(user, other)));
        next += 1;
    }
    files
}

/// Compilers go by the extension, so `SOL.CPP` and `answer.txt` get one that they know.
pub(super) fn with_known_extension(name: &str, language: &Language) -> String {
    let (extensions, extension) = (&language.definition.extensions, files::extension(name));
    let mut known =
        extensions.iter().filter(|known| known.eq_ignore_ascii_case(&extension)).chain(extensions);
    format!("{}{}.{}", names::folder(name), names::stem(name), known.next().unwrap_or(&extension))
}

fn unconditional(code: &str) -> String {
    let mut conditions = 0_usize;
    let is_unconditional = |line: &&str| {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        conditions += usize::from(directive.starts_with("if"));
        conditions = conditions.saturating_sub(directive.starts_with("endif").into());
        conditions == 0
    };
    Vec::from_iter(code.lines().filter(is_unconditional)).join("\n")
}
