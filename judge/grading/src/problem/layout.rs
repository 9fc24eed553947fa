//! Finds the inputs in a folder, and the answer that goes with each. A file that looks like part of
//! a case is used, or else refused by name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::generation::Generation;
use super::naming::{self, Naming};
use super::stray_settings;
use crate::files::{self, Found, Links};
use crate::{Content, Digest, Error};

/// Folders with these names hold a problem's cases, and are not problems themselves.
pub(super) const CASE_FOLDERS: [&str; 11] = [
    "data",
    "test",
    "tests",
    "testcases",
    "test_cases",
    "testdata",
    "cases",
    "sample",
    "samples",
    "secret",
    "examples",
];
/// Parts of a plain folder that hold no cases.
const NOT_CASES: [&str; 5] = ["submissions", "include", "attachments", "target", "node_modules"];
/// How the folders under `data` start in which tools keep tests of the problem's own programs.
const NOT_GRADED: [&str; 5] = ["invalid", "valid", "bad", "fuzz", "testing_tool"];
/// Compilers and shells write these.
const NOT_ANSWERS: [&str; 2] = ["a.out", "nohup.out"];

pub(super) struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub is_sample: bool,
}

/// A folder's files, by their relative names.
struct Listing<'a> {
    exact: HashMap<&'a str, &'a Found>,
    in_lower_case: HashMap<String, &'a Found>,
}

/// An input, with the files that may be its answer, each at its place in [`Naming::answers`].
struct Input<'a> {
    file: &'a Found,
    naming: Naming,
    answers: Vec<(usize, &'a Found)>,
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
        true => !may_hold_package_cases(root, name),
        false => NOT_CASES.contains(&name.split('/').next().unwrap_or(name)),
    };
    let naming = |name: &str| match is_package {
        true => naming::in_package(name).filter(|_| is_package_data(name)),
        false => naming::in_plain_folder(name),
    };
    let mut found = files::walk(root, Links::Inside, is_skipped)?;
    found.iter().try_for_each(|file| stray_settings::refuse(file, is_package))?;
    for name in generation.inputs.iter().map(|input| &*input.file) {
        if is_skipped(name) || naming(name).is_none_or(|naming| !naming.is_certain) {
            let example = if is_package { "data/secret/NAME.in" } else { "NAME.in" };
            let cause = format!("generate: {name} would not be a case's input, as {example} is");
            return Err(Error::in_file(&root.join("gridjudge.yaml"), cause));
        }
        let path = root.join(name);
        found.extend((!path.is_file()).then(|| Found { name: name.to_owned(), path }));
    }
    let listing = Listing::of(&found);
    let inputs: Vec<Input<'_>> =
        found.iter().filter_map(|file| listing.input(file, naming(&file.name)?)).collect();
    let unused = unused(&found, &inputs);
    match is_package {
        true => refuse_strays_in_package(&unused, &listing)?,
        false => refuse_strays(&unused, &inputs)?,
    }
    warnings.extend(leftovers(&inputs)?);
    // A missing answer is named as the present ones are.
    let habit = inputs.iter().filter_map(|input| Some(input.answers.first()?.0)).min();
    let pair = |input: Input<'_>| Pair {
        answer: input.answer(root, habit),
        is_sample: is_package && input.naming.name.starts_with("sample/"),
        name: input.naming.name,
        input: input.file.path.clone(),
    };
    let mut pairs: Vec<Pair> = inputs.into_iter().map(pair).collect();
    pairs.sort_by(|a, b| match is_package {
        true => a.name.split('/').cmp(b.name.split('/')),
        false => files::natural_order(&a.name, &b.name),
    });
    if let Some([one, other]) = pairs.array_windows().find(|[one, other]| one.name == other.name) {
        let cause =
            format!("both this and {} are the input of case {}", one.input.display(), one.name);
        return Err(Error::in_file(&other.input, cause));
    }
    if pairs.is_empty() { Err(no_cases(root)) } else { Ok(pairs) }
}

impl<'a> Listing<'a> {
    fn of(found: &'a [Found]) -> Self {
        Self {
            exact: found.iter().map(|file| (&*file.name, file)).collect(),
            in_lower_case: found.iter().map(|file| (file.name.to_lowercase(), file)).collect(),
        }
    }

    /// `None` for a file that only might have been an input.
    fn input(&self, file: &'a Found, naming: Naming) -> Option<Input<'a>> {
        let find = |name: &String| {
            self.exact.get(&**name).or_else(|| self.in_lower_case.get(&name.to_lowercase()))
        };
        let places = naming.answers.iter().enumerate();
        let mut answers: Vec<_> =
            places.filter_map(|(place, name)| Some((place, *find(name)?))).collect();
        answers.sort_by_key(|(_, answer)| naming::may_be_output(&answer.name));
        (naming.is_certain || !answers.is_empty()).then_some(Input { file, naming, answers })
    }
}

impl Input<'_> {
    /// Where its answer is, or would be written.
    fn answer(&self, root: &Path, habit: Option<usize>) -> PathBuf {
        if let Some((_, present)) = self.answers.first() {
            return present.path.clone();
        }
        let mut paths = self.naming.answers.iter().map(|name| root.join(name));
        let usual = habit.and_then(|place| paths.clone().nth(place));
        let in_a_folder = || paths.find(|path| path.parent().is_some_and(Path::is_dir));
        usual.or_else(in_a_folder).unwrap_or_else(|| root.join(&self.naming.answers[0]))
    }
}

/// The files that look like part of a case, and are part of none.
fn unused<'a>(found: &'a [Found], inputs: &[Input<'a>]) -> Vec<&'a Found> {
    let own_files = |input: &Input<'a>| {
        Vec::from_iter(input.answers.iter().map(|(_, file)| *file).chain([input.file]))
    };
    let used: HashSet<&str> = inputs.iter().flat_map(own_files).map(|file| &*file.name).collect();
    let is_stray =
        |file: &&Found| !used.contains(&*file.name) && naming::looks_like_case_file(&file.name);
    found.iter().filter(is_stray).collect()
}

fn refuse_strays(unused: &[&Found], inputs: &[Input<'_>]) -> Result<(), Error> {
    // `mine.out` among `1.ans` and `2.ans` is someone's output, but `3.out` has lost its input.
    let has_outputs = inputs.iter().any(|input| {
        input.answers.first().is_some_and(|(_, file)| naming::may_be_output(&file.name))
    });
    let is_own_output = |file: &Found| {
        let name = files::name_of(&file.path);
        NOT_ANSWERS.contains(&&*name)
            || (naming::may_be_output(&file.name)
                && !has_outputs
                && !name.contains(|sign: char| sign.is_ascii_digit()))
    };
    match unused.iter().find(|file| !is_own_output(file)) {
        Some(file) => Err(Error::in_file(
            &file.path,
            "this looks like part of a case, but no input goes with it; name the pair NAME.in and NAME.ans, or move the file away",
        )),
        None => Ok(()),
    }
}

fn refuse_strays_in_package(unused: &[&Found], listing: &Listing<'_>) -> Result<(), Error> {
    let is_stray = |file: &Found| {
        // The format gives `.out` another job.
        if is_package_data(&file.name) {
            return files::extension(&file.name) != "out"
                || !listing
                    .exact
                    .contains_key(&*format!("{}.in", &file.name[..file.name.len() - 4]));
        }
        let input =
            naming::in_plain_folder(&file.name).and_then(|naming| listing.input(file, naming));
        input.is_some_and(|input| !input.answers.is_empty())
    };
    let is_shown_only = |file: &Found| {
        file.name.starts_with("data/sample/") && files::extension(&file.name) == "out"
    };
    match unused.iter().find(|file| !is_shown_only(file) && is_stray(file)) {
        Some(file) => Err(Error::in_file(
            &file.path,
            "this looks like part of a case, but a package's cases are NAME.in with NAME.ans under data/sample and data/secret; rename or move it",
        )),
        None => Ok(()),
    }
}

/// Tells of outputs that lie beside the answers. Two differing answers to one case are an error.
fn leftovers(inputs: &[Input<'_>]) -> Result<Option<String>, Error> {
    let digest = |file: &Found| Digest::of(&Content::Saved(file.path.clone()));
    let mut notes = Vec::new();
    for Input { naming: Naming { name, .. }, answers, .. } in inputs {
        let [(_, used), others @ ..] = &answers[..] else { continue };
        for (_, other) in others.iter().filter(|(_, other)| other.name != used.name) {
            if naming::may_be_output(&other.name) && !naming::may_be_output(&used.name) {
                notes.push(format!(
                    "{} is the answer of case {name}, and {} is not used",
                    used.path.display(),
                    other.name
                ));
            } else if digest(used)? != digest(other)? {
                let cause = format!(
                    "this and {} differ, and either could be the answer of case {name}; keep one",
                    other.name
                );
                return Err(Error::in_file(&used.path, cause));
            }
        }
    }
    let has_answer = |input: &&Input<'_>| !input.answers.is_empty();
    let (outputs, answers): (Vec<_>, Vec<_>) = inputs
        .iter()
        .filter(has_answer)
        .partition(|input| naming::may_be_output(&input.answers[0].1.name));
    notes.extend(outputs.iter().filter(|_| !answers.is_empty()).map(|input| {
        let (used, name) = (input.answers[0].1.path.display(), &input.naming.name);
        format!(
            "{used} is taken as the answer of case {name}, though it is named unlike the others"
        )
    }));
    Ok(notes.first().map(|first| match notes.len() - 1 {
        0 => first.clone(),
        more => format!("{first}; likewise in {more} more"),
    }))
}

/// The answer that stands with an input which belongs to no problem, if there is one.
/// `output` is the file being judged, and so is never it.
pub fn answer_beside(input: &Path, output: Option<&Path>) -> Option<PathBuf> {
    let input = std::path::absolute(input).ok()?;
    let base = input.parent()?.parent().unwrap_or(input.parent()?);
    let named = naming::in_plain_folder(
        &input.strip_prefix(base).ok()?.to_string_lossy().replace('\\', "/"),
    );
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
    matches!(parts[..], ["data", "sample" | "secret", _, ..])
        && !parts.iter().any(|part| is_ignored(part))
}

/// Whether someone may have put a package's cases there, rightly or not.
fn may_hold_package_cases(root: &Path, name: &str) -> bool {
    let parts: Vec<&str> = name.split('/').collect();
    let is_not_graded = matches!(parts[..], ["data", folder, ..] if NOT_GRADED.iter().any(|start| folder.starts_with(start)));
    let is_top_file =
        || parts.len() == 1 && root.join(name).symlink_metadata().is_ok_and(|file| file.is_file());
    (CASE_FOLDERS.contains(&&*parts[0].to_lowercase()) || is_top_file())
        && !is_not_graded
        && !parts.iter().any(|part| is_ignored(part))
}

/// By the package format's rules.
fn is_ignored(part: &str) -> bool {
    part.starts_with('-') || part.ends_with(".files")
}
