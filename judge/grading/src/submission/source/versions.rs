//! Several versions of one file. Only a course system's record tells which is newer: a file's date
//! changes when it is copied, and `sum (1).py` may be either.

use std::collections::BTreeMap;

use gridjudge_base::files;

use super::file::{SourceFile, labels, narrow};
use crate::submission::names;

/// The one to grade, if anything settles that.
pub(super) fn newest<'s, 'a>(versions: &[&'s SourceFile<'a>]) -> Option<&'s SourceFile<'a>> {
    let mut versions = versions.to_vec();
    if versions.iter().all(|file| file.serial.is_some()) {
        let last = versions.iter().map(|file| file.serial).max()?;
        versions.retain(|file| file.serial == last);
    }
    narrow(&mut versions, |file| !names::is_marked_old(names::stem(&file.label)));
    let first = *versions.iter().min_by_key(|file| file.label.len())?;
    versions.iter().all(|file| file.has_text_of(first)).then_some(first)
}

/// The cause of a refusal where [`newest`] has no answer.
pub(super) fn unsettled(what: &str, names: &str) -> String {
    format!("several {what} ({names}), and nothing says which is the newest; keep one")
}

pub(super) fn replaced(loser: &SourceFile<'_>, winner: &SourceFile<'_>) -> String {
    let is_older = loser.serial.is_some() && loser.serial < winner.serial;
    let how = if is_older { "was uploaded later" } else { "takes its place" };
    loser.left_out(&format!("{} {how}", winner.label))
}

/// Refuses a program that needs a file whose versions are not settled.
pub(super) fn require_settled(used: &[&SourceFile<'_>]) -> Result<(), String> {
    let Some(file) = used.iter().find(|file| !file.rivals.is_empty()) else { return Ok(()) };
    let names = names::listed([&file.label].into_iter().chain(&file.rivals).map(String::as_str));
    Err(unsettled("versions of one file", &names))
}

/// Keeps one version of each file, under the name by which the other files ask for it.
pub(super) fn settle(sources: &mut Vec<SourceFile<'_>>, left_out: &mut Vec<String>) {
    let mut losers = Vec::new();
    for group in groups(sources) {
        let versions = Vec::from_iter(group.iter().map(|&index| &sources[index]));
        let winner = newest(&versions);
        let kept = winner.unwrap_or(versions[0]);
        let others =
            Vec::from_iter(versions.iter().copied().filter(|file| !file.is_among(&[kept])));
        left_out.extend(others.iter().map(|file| match winner {
            Some(winner) => replaced(file, winner),
            None => file.left_out(&format!("it is another version of {}", labels(&[kept]))),
        }));
        let others = Vec::from_iter(others.iter().map(|file| file.label.clone()));
        let rivals = if winner.is_none() { others.clone() } else { Vec::new() };
        let is_asked_for = |stem: &&str| {
            sources.iter().any(|user| !user.is_among(&versions) && user.asks_for(stem))
        };
        let stems = versions.iter().map(|file| file.stem()).chain([names::unmarked(kept.stem())]);
        let name = stems.filter(is_asked_for).map(|stem| names::with_stem(&kept.name, stem)).find(
            |name| !sources.iter().any(|file| file.name == *name && !file.is_among(&versions)),
        );
        let index = group[versions.iter().position(|file| file.is_among(&[kept])).unwrap_or(0)];
        sources[index].rivals = rivals;
        if let Some(name) = name {
            sources[index].name = name;
        }
        losers.extend(others);
    }
    sources.retain(|file| !losers.contains(&file.label));
}

/// The indices of each file's versions, the plainest name first. A marked name alone is a group too.
fn groups(sources: &[SourceFile<'_>]) -> Vec<Vec<usize>> {
    let mut by_name: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, file) in sources.iter().enumerate().filter(|(_, file)| !file.is_empty()) {
        let stem = names::folded(names::unmarked(file.stem()));
        let stem = stem.trim_end_matches(|sign: char| sign.is_ascii_digit()).to_owned();
        let key = (names::folder(&file.name), stem, files::extension(&file.name));
        by_name.entry(key).or_default().push(index);
    }
    let mut groups = Vec::new();
    for mut rest in by_name.into_values() {
        rest.sort_by_key(|&index| sources[index].name.len());
        while !rest.is_empty() {
            let first = &sources[rest[0]];
            let joins = |&mut index: &mut usize| {
                let other = &sources[index];
                other.is_among(&[first])
                    || (are_versions(first, other) && !sources.iter().any(|user| user.uses(other)))
            };
            let group = Vec::from_iter(rest.extract_if(.., joins));
            if group.len() > 1 || names::unmarked(first.stem()) != first.stem() {
                groups.push(group);
            }
        }
    }
    groups
}

/// Names alone do not tell, since `list.c`, `list_copy.c` and `list2.c` may be one program's parts.
fn are_versions(first: &SourceFile<'_>, other: &SourceFile<'_>) -> bool {
    let (stem, defined) = (names::unmarked(first.stem()), &first.defined);
    if other.builds_on(first) {
        return false;
    }
    if names::is_called(other.stem(), stem) {
        let is_program = |file: &SourceFile<'_>| file.has_main || file.reads_input();
        let is_bare = |file: &SourceFile<'_>| {
            (file.is_header || !file.language.is_compiled()) && file.defined.is_empty()
        };
        return !defined.is_disjoint(&other.defined)
            || (is_program(first) && is_program(other))
            || is_bare(first)
            || is_bare(other);
    }
    names::may_be_version_of(other.stem(), stem)
        && !defined.is_empty()
        && defined.is_subset(&other.defined)
}
