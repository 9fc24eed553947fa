//! Finds the inputs in a folder, and the answer that goes with each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::generation::Generation;
use crate::Error;
use crate::files::{self, Found, Links};

pub(super) const INPUT_FOLDERS: [&str; 2] = ["input", "inputs"];
pub(super) const ANSWER_FOLDERS: [&str; 3] = ["expected", "output", "outputs"];
/// `out` comes last, since people also leave their own outputs under that name.
const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "expected", "out"];
/// Parts of a plain folder that hold no cases.
const NOT_CASES: [&str; 5] = ["submissions", "include", "attachments", "target", "node_modules"];

pub(super) struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub is_sample: bool,
}

/// What an input's path says: its case's name, and where its answer may be, the default first.
pub(super) struct Naming {
    name: String,
    answers: Vec<String>,
}

/// Whether the cases stand where an ICPC package has them.
pub(super) fn is_package(root: &Path) -> bool {
    root.join("data/sample").is_dir() || root.join("data/secret").is_dir()
}

/// Whether they do once the listed inputs are made.
pub(super) fn will_be_package(root: &Path, generation: &Generation) -> bool {
    is_package(root) || generation.inputs.iter().any(|input| is_package_data(&input.file))
}

pub(super) fn find_cases(
    root: &Path,
    generation: &Generation,
    warnings: &mut Vec<String>,
) -> Result<Vec<Pair>, Error> {
    let is_package = will_be_package(root, generation);
    let is_skipped = |name: &str| match is_package {
        true => !is_package_data(name),
        false => NOT_CASES.contains(&name.split('/').next().unwrap_or(name)),
    };
    let naming = if is_package { package_naming } else { naming };
    let mut found = files::walk(root, Links::Inside, is_skipped)?;
    for name in generation.inputs.iter().map(|input| &*input.file) {
        if is_skipped(name) || naming(name).is_none() {
            let example = if is_package { "data/secret/NAME.in" } else { "NAME.in" };
            let cause = format!("generate: {name} would not be a case's input, as {example} is");
            return Err(Error::in_file(&root.join("gridjudge.yaml"), cause));
        }
        let path = root.join(name);
        found.extend((!path.is_file()).then(|| Found { name: name.to_owned(), path }));
    }
    let by_name: HashMap<String, &Found> =
        found.iter().map(|file| (file.name.to_lowercase(), file)).collect();
    let exact: HashMap<&str, &Found> = found.iter().map(|file| (&*file.name, file)).collect();
    let lookup = |name: &String| exact.get(&**name).or_else(|| by_name.get(&name.to_lowercase()));
    let inputs: Vec<(&Found, Naming)> =
        found.iter().filter_map(|file| Some((file, naming(&file.name)?))).collect();
    // A missing answer is named as the present ones are.
    let place = |naming: &Naming| naming.answers.iter().position(|name| lookup(name).is_some());
    let habit = inputs.iter().filter_map(|(_, naming)| place(naming)).min();
    let mut doubts = inputs.iter().filter_map(|(_, naming)| {
        let mut present = naming.answers.iter().filter_map(lookup);
        let (used, name) = (present.next()?.path.display(), &naming.name);
        match present.next() {
            Some(other) => Some(format!("{used} is the answer of case {name}, and {} is not used", other.name)),
            None => (place(naming) > habit).then(|| format!("{used} is taken as the answer of case {name}, though it is named unlike the others")),
        }
    });
    warnings.extend(doubts.next().map(|first| match doubts.count() {
        0 => first,
        more => format!("{first}; likewise in {more} more"),
    }));
    let mut pairs = Vec::new();
    for (file, Naming { name, answers }) in inputs {
        let answer = match answers.iter().find_map(lookup) {
            Some(present) => present.path.clone(),
            None => {
                let mut paths = answers.iter().map(|name| root.join(name));
                let usual = habit.and_then(|index| paths.clone().nth(index));
                let in_a_folder = || paths.find(|path| path.parent().is_some_and(Path::is_dir));
                usual.or_else(in_a_folder).unwrap_or_else(|| root.join(&answers[0]))
            }
        };
        pairs.push(Pair {
            is_sample: is_package && name.starts_with("sample/"),
            name,
            input: file.path.clone(),
            answer,
        });
    }
    pairs.sort_by(|a, b| match is_package {
        true => a.name.split('/').cmp(b.name.split('/')),
        false => files::natural_order(&a.name, &b.name),
    });
    if let Some([one, other]) = pairs.array_windows().find(|[one, other]| one.name == other.name) {
        let cause =
            format!("both this and {} are the input of case {}", one.input.display(), one.name);
        return Err(Error::in_file(&other.input, cause));
    }
    let used: HashSet<&Path> = pairs.iter().map(|pair| &*pair.answer).collect();
    let usual = pairs.first().map(|pair| files::extension(&pair.answer));
    let is_answer = |extension: String| {
        extension == "ans" || (ANSWER_EXTENSIONS.contains(&&*extension) && Some(extension) == usual)
    };
    let orphans = found
        .iter()
        .filter(|file| is_answer(files::extension(&file.path)) && !used.contains(&*file.path));
    warnings.extend(
        orphans.map(|file| format!("{} has no input, and is not used", file.path.display())),
    );
    if pairs.is_empty() { Err(no_cases(root)) } else { Ok(pairs) }
}

/// The answer that stands with an input which belongs to no problem, if there is one.
/// `output` is the file being judged, and so is never it.
pub fn answer_beside(input: &Path, output: Option<&Path>) -> Option<PathBuf> {
    let input = std::path::absolute(input).ok()?;
    let base = input.parent()?.parent().unwrap_or(input.parent()?);
    let named = naming(&input.strip_prefix(base).ok()?.to_string_lossy().replace('\\', "/"));
    let by_layout = named.into_iter().flat_map(|naming| naming.answers).map(|name| base.join(name));
    let is_output = |path: &Path| output.is_some_and(|output| files::lies_in(path, output));
    by_layout
        .chain([input.with_extension("ans")])
        .find(|path| path.is_file() && *path != input && !is_output(path))
}

pub(super) fn no_cases(root: &Path) -> Error {
    Error::in_file(
        root,
        "no cases found: a problem has files NAME.in and NAME.ans, directly or under data/secret",
    )
}

fn is_package_data(name: &str) -> bool {
    let parts: Vec<&str> = name.split('/').collect();
    let is_ignored = |part: &&str| part.starts_with('-') || part.ends_with(".files");
    matches!(parts[..], ["data"] | ["data", "sample" | "secret", ..])
        && !parts.iter().any(is_ignored)
}

fn package_naming(path: &str) -> Option<Naming> {
    let stem = path.strip_suffix(".in")?;
    Some(Naming {
        name: stem.strip_prefix("data/")?.to_owned(),
        answers: vec![format!("{stem}.ans")],
    })
}

/// Recognises an input in a plain folder by its relative path.
pub(super) fn naming(path: &str) -> Option<Naming> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_in = extension.eq_ignore_ascii_case("in");
    let numbered =
        stem.get(..5).filter(|start| start.eq_ignore_ascii_case("input")).map(|_| &stem[5..]);
    let short = |rest: &str| rest.trim_start_matches(['_', '-', ' ', '.']).to_owned();
    let inner = folder.trim_end_matches('/');
    let (outer, last) = inner.split_at(inner.rfind('/').map_or(0, |slash| slash + 1));

    if INPUT_FOLDERS.contains(&&*last.to_lowercase()) {
        let words = numbered.iter().flat_map(|_| ["output", "expected"]);
        let mut names: Vec<String> = words.map(|word| format!("{word}{}", &file[5..])).collect();
        names.push(file.to_owned());
        names.extend(
            ANSWER_EXTENSIONS
                .iter()
                .filter(|_| is_in)
                .map(|extension| format!("{stem}.{extension}")),
        );
        let answers = ANSWER_FOLDERS
            .iter()
            .flat_map(|to| names.iter().map(move |name| format!("{outer}{to}/{name}")));
        let beside = ANSWER_EXTENSIONS
            .iter()
            .filter(|_| is_in)
            .map(|extension| format!("{folder}{stem}.{extension}"));
        let name = if is_in || extension.eq_ignore_ascii_case("txt") { stem } else { file };
        let is_case = !["md", "ans", "out", "expected"].contains(&&*extension.to_lowercase());
        return is_case.then(|| Naming {
            name: format!("{outer}{name}"),
            answers: answers.chain(beside).collect(),
        });
    }
    if ANSWER_FOLDERS.contains(&&*last.to_lowercase()) {
        return None;
    }
    if is_in {
        let answers =
            ANSWER_EXTENSIONS.map(|extension| format!("{folder}{stem}.{extension}")).to_vec();
        return Some(Naming { name: format!("{folder}{stem}"), answers });
    }
    let rest = numbered.filter(|_| extension.eq_ignore_ascii_case("txt"))?;
    let name = match (rest, inner) {
        ("", "") => "input".to_owned(),
        ("", _) => inner.to_owned(),
        // `input_format.txt` is a note, not a case.
        _ if rest.contains(|c: char| c.is_ascii_digit()) => format!("{folder}{}", short(rest)),
        _ => return None,
    };
    let answers = ["expected", "output"].map(|word| format!("{folder}{word}{rest}.txt")).to_vec();
    Some(Naming { name, answers })
}
