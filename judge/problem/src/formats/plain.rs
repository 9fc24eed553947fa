//! A folder of inputs and answers, under any of their usual names.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};

use super::format::Format;
use super::icpc;
use super::naming::{self, Naming};
use super::pairing::{Input, Layout, Listing};
use super::settings::Settings;
use crate::{Problem, TokenRules};

/// Parts of a plain folder that hold no cases.
const NOT_CASES: [&str; 5] = ["submissions", "include", "attachments", "target", "node_modules"];
/// Compilers and shells write these.
const NOT_ANSWERS: [&str; 2] = ["a.out", "nohup.out"];

pub(super) struct Plain;

impl Format for Plain {
    fn markers(&self) -> &'static [&'static str] {
        &["gridjudge.yaml"]
    }

    fn recognises(&self, _: &Path, _: &Settings) -> bool {
        true
    }

    /// Beside its cases it may have any part of a package, such as `submissions` or a validator.
    fn read(&self, root: &Path, settings: &Settings) -> Result<Problem, Error> {
        // Only the ICPC format says that letter case does not count.
        let tokens = match root.join("problem.yaml").is_file() {
            true => TokenRules::default(),
            false => TokenRules::case_sensitive(),
        };
        Ok(icpc::read_parts::<Self>(root, settings, tokens)?.0)
    }
}

impl Layout for Plain {
    const EXAMPLE: &str = "NAME.in";
    const HAS_GROUPS: bool = false;

    fn skips(_: &Path, name: &str) -> bool {
        NOT_CASES.contains(&name.split('/').next().unwrap_or(name))
    }

    fn naming(name: &str) -> Option<Naming> {
        naming::in_plain_folder(name)
    }

    fn order(one: &str, other: &str) -> Ordering {
        files::natural_order(one, other)
    }

    fn refuse_strays(
        unused: &[&Found],
        inputs: &[Input<'_>],
        _: &Listing<'_>,
    ) -> Result<(), Error> {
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
