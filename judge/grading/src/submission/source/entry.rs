//! Finds the program in a folder that also holds drafts, tests and notes. Where that would be a
//! guess it refuses, since grading the wrong file is a wrong verdict.

use super::file::{SourceFile, closure, labels, narrow};
use super::versions;
use crate::submission::names;

/// What people call the file that they mean.
const MAIN_NAMES: [&str; 5] = ["main", "solution", "sol", "submission", "index"];

/// The file that starts the program. `candidates` is not empty, and an error is a cause.
pub(super) fn choose<'s, 'a>(
    mut candidates: Vec<&'s SourceFile<'a>>,
    sources: &[&'s SourceFile<'a>],
    problem: &str,
) -> Result<&'s SourceFile<'a>, String> {
    narrow(&mut candidates, |file| !file.is_side_file());
    let own = candidates.clone();
    let is_module = |file: &SourceFile<'_>| own.iter().any(|other| other.uses(file));
    // A script needs no `main`, while a compiled program does.
    narrow(&mut candidates, |file| {
        file.has_main || !(file.language.is_compiled() || is_module(file))
    });
    narrow(&mut candidates, |file| {
        let used = closure(vec![file], |user, other| user.uses(other), sources);
        file.language.definition.input_markers.is_empty()
            || used.iter().any(|file| file.reads_input())
    });
    let versions = versions_of_the_program(&candidates, problem);
    if let Some(newest) = versions::newest(&versions) {
        return Ok(newest);
    }
    let shown = if versions.is_empty() { &candidates } else { &versions };
    let names = labels(shown);
    Err(if shown.iter().any(|file| file.language != shown[0].language) {
        several_languages(&names)
    } else if versions.is_empty() {
        format!("several programs ({names}); keep one, or call it main")
    } else {
        versions::unsettled("programs", &names)
    })
}

pub(super) fn several_languages(names: &str) -> String {
    format!("programs in several languages ({names}); keep one, or choose with --language")
}

/// The file that `submissions.yaml` names, by its own name or by a class in it.
pub(super) fn named<'s, 'a>(
    mut candidates: Vec<&'s SourceFile<'a>>,
    entrypoint: &str,
) -> Result<&'s SourceFile<'a>, String> {
    let class = entrypoint.rsplit('.').next().unwrap_or(entrypoint);
    let is_file =
        |file: &SourceFile<'_>| format!("/{}", file.label).ends_with(&format!("/{entrypoint}"));
    let has_class = |file: &SourceFile<'_>| file.stem() == class || file.defined.contains(class);
    if candidates.len() > 1 {
        candidates.retain(|file| is_file(file) || has_class(file));
        narrow(&mut candidates, is_file);
        narrow(&mut candidates, |file| file.label == entrypoint);
    }
    match candidates[..] {
        [only] => Ok(only),
        [] => Err(format!("it has no entrypoint `{entrypoint}`")),
        _ => Err(format!("the entrypoint `{entrypoint}` fits {}", labels(&candidates))),
    }
}

/// The candidates whose names say that they are the program; none if no name does.
fn versions_of_the_program<'s, 'a>(
    candidates: &[&'s SourceFile<'a>],
    problem: &str,
) -> Vec<&'s SourceFile<'a>> {
    // A name counts only at the top, since `v1/main.py` may be older than `week3.py`.
    let top = candidates.iter().map(|file| file.depth()).min();
    let at_top = || candidates.iter().copied().filter(|file| Some(file.depth()) == top);
    let versions_of = |stems: &[&str]| {
        let is_version = |file: &&SourceFile<'_>| {
            stems.iter().any(|stem| names::may_be_version_of(file.stem(), stem))
        };
        Vec::from_iter(at_top().filter(is_version))
    };
    let is_taken = |name: &&str| at_top().any(|file| names::is_called(file.stem(), name));
    let taken = Vec::from_iter(MAIN_NAMES.into_iter().chain([problem]).filter(is_taken));
    let mut named = versions_of(&taken);
    if named.is_empty() {
        let plainest = candidates.iter().map(|file| file.stem()).min_by_key(|stem| stem.len());
        named = versions_of(plainest.map(names::unmarked).as_slice());
        if named.len() < candidates.len() {
            return if candidates.len() == 1 { candidates.to_vec() } else { Vec::new() };
        }
    }
    let all = named.clone();
    narrow(&mut named, |file| !all.iter().any(|other| other.builds_on(file)));
    named
}

/// The files to hand to the compiler: not other programs, tests, or files that are included as text.
pub(super) fn compiled<'s, 'a>(
    entry: &'s SourceFile<'a>,
    sources: &[&'s SourceFile<'a>],
) -> Vec<&'s SourceFile<'a>> {
    let is_own = |file: &&SourceFile<'_>| !file.is_header && file.language == entry.language;
    let own = Vec::from_iter(sources.iter().copied().filter(is_own));
    let is_part =
        |file: &&SourceFile<'_>| file.is_among(&[entry]) || !(file.has_main || file.is_side_file());
    let parts = Vec::from_iter(own.iter().copied().filter(is_part));
    // A Java class may have a main method and still serve another class.
    let may_join = |file: &SourceFile<'_>| !file.has_main || file.language.needs_no_imports();
    let is_namesake = |file: &SourceFile<'_>| parts.iter().any(|part| part.stem() == file.stem());
    let joins = |user: &SourceFile<'_>, file: &SourceFile<'_>| {
        user.uses(file) && may_join(file) && !is_namesake(file)
    };
    let mut files = closure(parts.clone(), joins, &own);

    // C and C++ link with each other, but a file in the other language may well be a stray.
    let is_linked = |file: &&SourceFile<'_>| {
        let is_kin = entry.language.links(file.language) || file.language.links(entry.language);
        is_kin && !(file.is_header || file.has_main || file.is_side_file())
    };
    let is_defined = |name: &String| files.iter().any(|file| file.defined.contains(name));
    let linked = sources.iter().copied().filter(is_linked);
    let linked = Vec::from_iter(linked.filter(|file| !file.defined.iter().all(is_defined)));
    let supplies = |user: &SourceFile<'_>, file: &SourceFile<'_>| {
        file.is_header && user.uses(file)
            || file.defined.iter().any(|name| user.words.contains(name) && !is_defined(name))
    };
    let headers = sources.iter().copied().filter(|file| file.is_header);
    let pool = Vec::from_iter(headers.filter(|_| !linked.is_empty()).chain(linked.clone()));
    let users = closure(files.clone(), supplies, &pool);
    files = Vec::from_iter(users.iter().copied().filter(|file| {
        let is_included =
            users.iter().any(|user| !user.is_among(&[file]) && user.includes(&file.name));
        file.is_among(&[entry]) || !(file.is_header || is_included)
    }));
    files.sort_by_key(|file| &file.name);
    files
}
