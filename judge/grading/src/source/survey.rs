//! What can be told about one source file without building it.

use std::io::Read;

use gridjudge_puzzles::text::CaseReader;

use crate::files::Found;
use crate::language::Language;

/// Enough for any file that a person wrote.
const SURVEYED_BYTES: u64 = 1 << 20;
const SIDE_FOLDERS: [&str; 9] =
    ["test", "tests", "__tests__", "old", "backup", "bak", "drafts", "doc", "docs"];

pub(super) struct Survey<'a> {
    pub name: String,
    pub language: &'a Language,
    /// The text without its comments.
    code: String,
}

impl<'a> Survey<'a> {
    /// A file that cannot be read looks empty here, and is reported when it is loaded.
    pub fn of(file: &Found, language: &'a Language) -> Self {
        let mut bytes = Vec::new();
        let opened = std::fs::File::open(&file.path);
        let _ = opened
            .and_then(|file| CaseReader::new(file.take(SURVEYED_BYTES)).read_to_end(&mut bytes));
        let code =
            without_comments(&String::from_utf8_lossy(&bytes), &language.definition.comments);
        Self { name: file.name.clone(), language, code }
    }

    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    /// Whether it has a `main` that no `#if` switches off.
    pub fn has_main(&self) -> bool {
        let mut conditions = 0_usize;
        let is_unconditional = |line: &&str| {
            let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
            conditions += usize::from(directive.starts_with("if"));
            conditions = conditions.saturating_sub(directive.starts_with("endif").into());
            conditions == 0
        };
        let code: Vec<&str> = self.code.lines().filter(is_unconditional).collect();
        has_marker(&code.join("\n"), &self.language.definition.main_marker)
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
            || self.code.trim().is_empty()
    }

    pub fn reads_input(&self) -> bool {
        self.language.definition.input_markers.iter().any(|marker| has_marker(&self.code, marker))
    }

    /// Whether this file needs the other, as far as its words tell.
    pub fn uses(&self, other: &Self) -> bool {
        let imports = |line: &&str| {
            ["import", "require", "mod", "include"].iter().any(|word| has_marker(line, word))
        };
        self.name != other.name
            && self.language.id() == other.language.id()
            && match self.language.definition.adapter {
                // Java and Octave need no import: a file's name is a class's or a function's.
                Some(_) => has_marker(&self.code, other.stem()),
                None => {
                    self.code.lines().filter(imports).any(|line| has_marker(line, other.stem()))
                }
            }
    }

    /// Whether it takes in the other's text, which then must not be compiled again.
    pub fn includes(&self, other: &Self) -> bool {
        has_marker(&self.code, &format!("{}\"", other.file_name()))
    }

    /// Whether it imports from a package of this name.
    pub fn imports_package(&self, name: &str) -> bool {
        let markers =
            [format!("from {name} ."), format!("from {name} import"), format!("import {name} .")];
        markers.iter().any(|marker| has_marker(&self.code, marker))
    }

    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }
}

/// `openers` start a comment to the end of the line, except that `/*` runs to `*/`.
fn without_comments(mut text: &str, openers: &[String]) -> String {
    let (mut code, mut in_string) = (String::new(), false);
    while let Some(first) = text.chars().next() {
        let opener = openers.iter().find(|opener| !opener.is_empty() && text.starts_with(*opener));
        let skipped = match opener.filter(|_| !in_string).map(String::as_str) {
            Some("/*") => text.find("*/").map_or(text.len(), |end| end + 2),
            Some(_) => {
                text[first.len_utf8()..].find('\n').map_or(text.len(), |end| end + first.len_utf8())
            }
            None => {
                in_string = first != '\n' && (in_string ^ (first == '"'));
                code.push(first);
                first.len_utf8()
            }
        };
        text = &text[skipped..];
    }
    code
}

/// Whether the marker's words follow each other in the text, as whole words, with any white space
/// between them.
fn has_marker(text: &str, marker: &str) -> bool {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let Some(first) = marker.split_whitespace().next() else { return false };
    text.match_indices(first).any(|(at, _)| {
        let mut words = marker.split_whitespace();
        let rest = words.try_fold(&text[at..], |rest, word| rest.trim_start().strip_prefix(word));
        rest.is_some_and(|rest| !(marker.ends_with(is_letter) && rest.starts_with(is_letter)))
            && !text[..at].ends_with(is_letter)
    })
}
