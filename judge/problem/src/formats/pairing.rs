//! Pairs the inputs in a folder with their answers. A file that looks like part of a case is used,
//! or else refused by name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Found, Links};
use gridjudge_base::{Content, Digest, Error};

use super::naming::{self, Naming};
use super::stray_settings;
use crate::generation::Generation;
use crate::{Case, Checker};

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

/// Where a format has its cases, and how it names them.
pub(super) trait Layout {
    /// The path of an input, for a message.
    const EXAMPLE: &str;
    /// Whether groups' files under `data` have an effect.
    const HAS_GROUPS: bool;

    /// Whether a file or folder with this relative name can hold no case, rightly or wrongly.
    fn skips(root: &Path, name: &str) -> bool;

    fn naming(name: &str) -> Option<Naming>;

    fn order(one: &str, other: &str) -> std::cmp::Ordering;

    /// Refuses any of the files that look like part of a case and are not, unless they have another job.
    fn refuse_strays(
        unused: &[&Found],
        inputs: &[Input<'_>],
        listing: &Listing<'_>,
    ) -> Result<(), Error>;
}

/// A folder's files, by their relative names.
pub(super) struct Listing<'a> {
    pub exact: HashMap<&'a str, &'a Found>,
    in_lower_case: HashMap<String, &'a Found>,
}

/// An input, with the files that may be its answer, each at its place in [`Naming::answers`].
pub(super) struct Input<'a> {
    file: &'a Found,
    naming: Naming,
    pub answers: Vec<(usize, &'a Found)>,
}

/// The cases, each with this checker, and a warning about files that are left over.
pub(super) fn find_cases<L: Layout>(
    root: &Path,
    generation: &Generation,
    checker: &Checker,
) -> Result<(Vec<Case>, Option<Error>), Error> {
    let mut found = files::walk(root, Links::Inside, |name| L::skips(root, name))?;
    found.iter().try_for_each(|file| stray_settings::refuse(file, L::HAS_GROUPS))?;
    for name in generation.inputs.iter().map(|input| &*input.file) {
        if L::skips(root, name) || L::naming(name).is_none_or(|naming| !naming.is_certain) {
            let cause =
                format!("generate: {name} would not be a case's input, as {} is", L::EXAMPLE);
            return Err(Error::in_file(&root.join(generation.list_name()), cause));
        }
        let path = root.join(name);
        found.extend((!path.is_file()).then(|| Found { name: name.to_owned(), path }));
    }
    let listing = Listing::of(&found);
    let mut inputs =
        Vec::from_iter(found.iter().filter_map(|file| listing.input(file, L::naming(&file.name)?)));
    L::refuse_strays(&unused(&found, &inputs), &inputs, &listing)?;
    let warning = leftovers(&inputs)?;
    inputs.sort_by(|a, b| L::order(&a.naming.name, &b.naming.name));
    if let Some([one, other]) =
        inputs.array_windows().find(|[one, other]| one.naming.name == other.naming.name)
    {
        let cause =
            format!("both this and {} are the input of case {}", one.file.name, one.naming.name);
        return Err(Error::in_file(&other.file.path, cause));
    }
    // A missing answer is named as the present ones are.
    let habit = inputs.iter().filter_map(|input| Some(input.answers.first()?.0)).min();
    let case = |input: &Input<'_>| {
        Case::new(
            input.naming.name.clone(),
            input.file.path.clone(),
            input.answer(root, habit),
            checker.clone(),
        )
    };
    if inputs.is_empty() {
        Err(no_cases(root))
    } else {
        Ok((inputs.iter().map(case).collect(), warning))
    }
}

impl<'a> Listing<'a> {
    fn of(found: &'a [Found]) -> Self {
        Self {
            exact: found.iter().map(|file| (&*file.name, file)).collect(),
            in_lower_case: found.iter().map(|file| (file.name.to_lowercase(), file)).collect(),
        }
    }

    /// `None` for a file that only might have been an input.
    pub fn input(&self, file: &'a Found, naming: Naming) -> Option<Input<'a>> {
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

/// Tells of outputs that lie beside the answers. Two differing answers to one case are an error.
fn leftovers(inputs: &[Input<'_>]) -> Result<Option<Error>, Error> {
    let digest = |file: &Found| Digest::of(&Content::Saved(file.path.clone()));
    let mut notes = Vec::new();
    for Input { naming: Naming { name, .. }, answers, .. } in inputs {
        let [(_, used), others @ ..] = &answers[..] else { continue };
        for (_, other) in others.iter().filter(|(_, other)| other.name != used.name) {
            if naming::may_be_output(&other.name) && !naming::may_be_output(&used.name) {
                notes.push(Error::in_file(
                    &used.path,
                    format!("this is the answer of case {name}, and {} is not used", other.name),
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
        let name = &input.naming.name;
        Error::in_file(
            &input.answers[0].1.path,
            format!(
                "this is taken as the answer of case {name}, though it is named unlike the others"
            ),
        )
    }));
    let more = notes.len().saturating_sub(1);
    Ok(notes.into_iter().next().map(|first| match more {
        0 => first,
        _ => Error { cause: format!("{}; likewise in {more} more", first.cause), ..first },
    }))
}

pub(super) fn no_cases(root: &Path) -> Error {
    Error::in_file(
        root,
        "no cases found: a problem has files NAME.in and NAME.ans, directly or under data/secret",
    )
}
