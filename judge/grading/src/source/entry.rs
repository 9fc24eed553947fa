//! Finds the program in a folder that also holds drafts, tests and notes. Where that would be a
//! guess it refuses, since grading the wrong file is a wrong verdict.

use super::survey::Survey;

/// What people call the file that they mean, the likeliest first.
const MAIN_NAMES: [&str; 6] = ["__main__", "main", "solution", "sol", "submission", "index"];

/// The file that starts the program. `sources` is not empty, and an error is a cause.
pub(super) fn choose<'s, 'a>(
    sources: &'s [Survey<'a>],
    problem: &str,
) -> Result<&'s Survey<'a>, String> {
    let mut candidates: Vec<&Survey<'_>> = sources.iter().collect();
    narrow(&mut candidates, |file| !file.is_side_file());
    let own = candidates.clone();
    let is_module = |file: &Survey<'_>| own.iter().any(|other| other.uses(file));
    narrow(&mut candidates, |file| {
        // A script needs no `main`, while a compiled program does.
        file.has_main() || !(file.language.is_compiled() || is_module(file))
    });
    narrow(&mut candidates, |file| {
        let used = closure(vec![file], |user, other| user.uses(other), sources);
        file.language.definition.input_markers.is_empty()
            || used.iter().any(|file| file.reads_input())
    });
    // A name counts only at the top, since `v1/main.py` may be older than `week3.py`.
    let top = candidates.iter().map(|file| file.depth()).min();
    let rank = |file: &Survey<'_>| {
        let mut names = MAIN_NAMES.iter().chain([&problem]);
        names
            .position(|name| name.eq_ignore_ascii_case(file.stem()))
            .filter(|_| Some(file.depth()) == top)
    };
    if let Some(best) = candidates.iter().filter_map(|file| rank(file)).min() {
        candidates.retain(|file| rank(file) == Some(best));
    }
    let names = listed(candidates.iter().map(|file| &*file.name));
    match candidates[..] {
        [only] => Ok(only),
        _ if candidates.iter().any(|file| file.language.id() != candidates[0].language.id()) => {
            Err(format!(
                "programs in several languages ({names}); keep one, or choose with --language"
            ))
        }
        _ => Err(format!("several programs ({names}); keep one, or call it main")),
    }
}

/// The files to hand to the compiler: not other programs, tests, or files that are included as text.
pub(super) fn compiled<'s, 'a>(
    entry: &'s Survey<'a>,
    sources: &'s [Survey<'a>],
) -> Vec<&'s Survey<'a>> {
    let own = || sources.iter().filter(|file| file.language.id() == entry.language.id());
    let is_part =
        |file: &&Survey<'_>| file.name == entry.name || !(file.has_main() || file.is_side_file());
    // A Java class may have a main method and still serve another class.
    let may_join =
        |file: &Survey<'_>| !file.has_main() || file.language.definition.adapter.is_some();
    let is_namesake =
        |file: &Survey<'_>| own().filter(is_part).any(|part| part.stem() == file.stem());
    let joins = |user: &Survey<'_>, file: &Survey<'_>| {
        user.uses(file) && may_join(file) && !is_namesake(file)
    };
    let mut files = closure(own().filter(is_part).collect(), joins, sources);
    let users = files.clone();
    files.retain(|file| {
        file.name == entry.name
            || !users.iter().any(|user| user.name != file.name && user.includes(file))
    });
    files.sort_by_key(|file| &file.name);
    files
}

/// Keeps the candidates that pass, unless none does.
fn narrow(candidates: &mut Vec<&Survey<'_>>, passes: impl Fn(&Survey<'_>) -> bool) {
    let passed: Vec<_> = candidates.iter().copied().filter(|file| passes(file)).collect();
    if !passed.is_empty() {
        *candidates = passed;
    }
}

/// `files`, with all the sources that they need in turn.
fn closure<'s, 'a>(
    mut files: Vec<&'s Survey<'a>>,
    needs: impl Fn(&Survey<'a>, &Survey<'a>) -> bool,
    sources: &'s [Survey<'a>],
) -> Vec<&'s Survey<'a>> {
    let mut others: Vec<_> =
        sources.iter().filter(|other| files.iter().all(|file| file.name != other.name)).collect();
    let mut next = 0;
    while let Some(&user) = files.get(next) {
        files.extend(others.extract_if(.., |other| needs(user, other)));
        next += 1;
    }
    files
}

pub(super) fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut names: Vec<&str> = names.take(5).collect();
    if let Some(fifth) = names.get_mut(4) {
        *fifth = "...";
    }
    names.join(", ")
}
