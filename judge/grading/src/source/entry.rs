//! Finds the program in a folder that also holds drafts, tests and notes. Where that would be a
//! guess it refuses, since grading the wrong file is a wrong verdict.

use memchr::memmem;

use super::Files;
use crate::files::Found;
use crate::language::Language;

/// What people call the file that they mean, the likeliest first.
const MAIN_NAMES: [&str; 6] = ["__main__", "main", "solution", "sol", "submission", "index"];

pub(super) fn choose_language<'a>(
    found: &[Found],
    language_of: impl Fn(&Found) -> Option<&'a Language>,
    problem: &str,
) -> Result<&'a Language, String> {
    let sources: Vec<(&str, &Language)> =
        found.iter().filter_map(|file| Some((&*file.name, language_of(file)?))).collect();
    let best = best_named(sources.iter().copied(), problem);
    let mut ids: Vec<&str> = best.iter().map(|(_, language)| language.id()).collect();
    ids.sort_unstable();
    ids.dedup();
    match (&ids[..], found) {
        ([_], _) => Ok(best[0].1),
        ([], []) => Err("there is no file in it".to_owned()),
        ([], _) => Err(format!(
            "no source file in a known language, only {}",
            listed(found.iter().map(|file| &*file.name))
        )),
        _ => Err(format!(
            "programs in several languages ({}); keep one, or choose with --language",
            listed(best.iter().map(|(name, _)| *name))
        )),
    }
}

/// Sets the entry, and takes other programs and included files off the compiler's list.
pub(super) fn choose_entry(
    files: &mut Files,
    language: &Language,
    problem: &str,
) -> Result<(), String> {
    let Files { contents, compiled, .. } = &*files;
    let mentions = |name: &str, text: &str| {
        compiled.iter().any(|other| other != name && has_word(&contents[other], text.as_bytes()))
    };
    let imports =
        |line: &&[u8]| ["import", "require"].iter().any(|word| has_word(line, word.as_bytes()));
    // Octave has no imports: a file's name is a function's.
    let is_module = |name: &str| match language.definition.adapter {
        Some(_) => mentions(name, stem(name)),
        None => (compiled.iter().filter(|other| *other != name))
            .flat_map(|other| contents[other].split(|&byte| byte == b'\n').filter(imports))
            .any(|line| has_word(line, stem(name).as_bytes())),
    };
    let has_main = |name: &&str| has_marker(&contents[*name], &language.definition.main_marker);
    let all = || compiled.iter().map(String::as_str);
    let programs: Vec<&str> = all().filter(has_main).collect();
    let candidates = if programs.is_empty() { all().collect() } else { programs.clone() };
    let mut best: Vec<&str> = best_named(candidates.into_iter().map(|name| (name, ())), problem)
        .into_iter()
        .map(|(name, ())| name)
        .collect();
    let unused: Vec<&str> = best.iter().copied().filter(|name| !is_module(name)).collect();
    if programs.is_empty() && unused.len() == 1 {
        best = unused;
    }
    let entry = match best[..] {
        [only] => only.to_owned(),
        [] => return Err(format!("no {} file in it", language.name())),
        _ => {
            return Err(format!(
                "several programs ({}); keep one, or call it main",
                listed(best.into_iter())
            ));
        }
    };
    let is_needed = |name: &&str| {
        let is_included = mentions(name, &format!("{}\"", name.rsplit('/').next().unwrap_or(name)));
        // A Java class may have a main method and still serve another class.
        let is_used = language.definition.adapter.is_some()
            && has_word(&contents[&entry], stem(name).as_bytes());
        *name == entry || is_used || !(programs.contains(name) || is_included)
    };
    files.compiled = all().filter(is_needed).map(str::to_owned).collect();
    files.entry = entry;
    Ok(())
}

/// The items whose names best mark them as the main file; all of them if no name does.
fn best_named<'n, T>(
    items: impl Iterator<Item = (&'n str, T)>,
    problem: &str,
) -> Vec<(&'n str, T)> {
    let rank = |name: &str| {
        let position = MAIN_NAMES
            .iter()
            .chain([&problem])
            .position(|main| main.eq_ignore_ascii_case(stem(name)));
        position.map_or((usize::MAX, 0), |position| (name.matches('/').count(), position))
    };
    let mut items: Vec<_> = items.collect();
    let best = items.iter().map(|(name, _)| rank(name)).min();
    items.retain(|(name, _)| Some(rank(name)) == best);
    items
}

fn stem(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Whether the marker's words follow each other in the text, with any white space between them.
fn has_marker(text: &[u8], marker: &str) -> bool {
    let Some(first) = marker.split_whitespace().next() else { return false };
    memmem::find_iter(text, first).any(|at| {
        let mut words = marker.split_whitespace();
        let rest = words.try_fold(&text[at..], |rest, word| {
            rest.trim_ascii_start().strip_prefix(word.as_bytes())
        });
        rest.is_some() && !is_letter(text, at.checked_sub(1))
    })
}

fn is_letter(text: &[u8], at: Option<usize>) -> bool {
    at.and_then(|at| text.get(at)).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    memmem::find_iter(text, word)
        .any(|at| !is_letter(text, at.checked_sub(1)) && !is_letter(text, Some(at + word.len())))
}

fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut names: Vec<&str> = names.take(5).collect();
    if let Some(fifth) = names.get_mut(4) {
        *fifth = "...";
    }
    names.join(", ")
}
