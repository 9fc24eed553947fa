//! The files that make a submission, once they are chosen, and the data that comes with them.

use std::collections::HashMap;

use gridjudge_base::Content;
use gridjudge_base::files::Found;

use super::code::literals;
use super::file::SourceFile;
use super::read::SizeLimit;
use crate::language::{Files, Language};
use crate::submission::names;

/// A file with one of these in its name served its author's own tests.
const TEST_WORDS: [&str; 8] = ["in", "inp", "input", "out", "output", "ans", "sample", "test"];

type Mentions<'c> = HashMap<&'c str, Vec<&'c str>>;

pub(super) struct Chosen<'s, 'a> {
    pub file: &'s SourceFile<'a>,
    pub name: String,
}

pub(super) struct Selection<'s, 'a> {
    pub language: &'a Language,
    pub files: Files,
    pub chosen: Vec<Chosen<'s, 'a>>,
    /// Those that the program is known to use.
    pub used: Vec<&'s SourceFile<'a>>,
    pub left_out: Vec<String>,
    /// The folder that is taken off the names, and the one that is put before them.
    root: String,
    pub package: String,
}

impl<'a> Selection<'_, 'a> {
    pub fn new(language: &'a Language, entry: String, root: String) -> Self {
        let (chosen, used, left_out, package) = Default::default();
        let files = Files { entry, ..Files::default() };
        Self { language, files, chosen, used, left_out, root, package }
    }

    /// `others` are the files that are no sources. It fails with the cause alone.
    pub fn read(self, others: &[Found]) -> Result<Files, String> {
        let Self { language, mut files, chosen, used, mut left_out, root, package } = self;
        let mut room = SizeLimit::new();
        for Chosen { file, name } in chosen {
            files.contents.insert(name, room.source(&file.label, &file.content, file.language)?);
        }
        // The lines that quote each file's name, and each top folder's.
        let (mut of_file, mut of_folder) = (Mentions::new(), Mentions::new());
        for line in used.iter().flat_map(|file| file.code.lines()) {
            for text in literals(line).map(|text| text.trim_start_matches(['.', '/'])) {
                of_file.entry(names::file_name(text)).or_default().push(line);
                of_folder.entry(text.split('/').next().unwrap_or(text)).or_default().push(line);
            }
        }
        for Found { name: label, path } in others {
            let shared = names::shared_folder(&[&root, label], |_| false);
            let (name, content) = (&label[shared.len()..], Content::Raw(path.clone()));
            let is_companion = language.has_companion(name) && !files.has_harness;
            if is_companion {
                files.contents.insert(format!("{package}{name}"), room.data(label, &content)?);
            }
            let top = name.split('/').next().unwrap_or(name);
            let by_folder = || of_folder.get(top).filter(|_| top != name);
            let Some(mentions) = of_file.get(names::file_name(name)).or_else(by_folder) else {
                continue;
            };
            if is_for_own_tests(name, mentions) {
                left_out.push(format!("{label}: the judge gives the input and takes the output"));
                continue;
            }
            match room.data(label, &content) {
                Ok(bytes) => {
                    if !package.is_empty() {
                        files.data.insert(format!("{package}{name}"), bytes.clone());
                    }
                    files.data.insert(name.to_owned(), bytes);
                    files.at_hand.insert(top.to_owned());
                }
                Err(cause) => left_out.push(cause),
            }
        }
        Ok(Files { left_out, ..files })
    }
}

/// Many programs read a file where there is one, and standard input on the judge.
fn is_for_own_tests(name: &str, mentions: &[&str]) -> bool {
    let redirects = |line: &&str| {
        ["stdin", "stdout", "setIn", "setOut", "exists", "isfile"]
            .iter()
            .any(|word| line.contains(word))
    };
    names::has_word(names::file_name(name), &TEST_WORDS) || mentions.iter().any(redirects)
}
