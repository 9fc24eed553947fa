//! Where a package has its cases.

use std::cmp::Ordering;
use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::files::{self, Found};

use crate::formats::naming::{self, Naming};
use crate::formats::pairing::{CASE_FOLDERS, Input, Layout, Listing};

/// How the folders under `data` start in which tools keep tests of the problem's own programs.
const NOT_GRADED: [&str; 5] = ["invalid", "valid", "bad", "fuzz", "testing_tool"];

/// `data/sample` and `data/secret`.
pub(super) struct Data;

impl Layout for Data {
    const EXAMPLE: &str = "data/secret/NAME.in";
    const HAS_GROUPS: bool = true;

    fn skips(root: &Path, name: &str) -> bool {
        !may_hold_package_cases(root, name)
    }

    fn naming(name: &str) -> Option<Naming> {
        naming::in_package(name).filter(|_| is_package_data(name))
    }

    fn order(one: &str, other: &str) -> Ordering {
        one.split('/').cmp(other.split('/'))
    }

    fn refuse_strays(
        unused: &[&Found],
        _: &[Input<'_>],
        listing: &Listing<'_>,
    ) -> Result<(), Error> {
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
                if is_package_data(&file.name) && files::extension(&file.name) == "ans" {
                    "this looks like part of a case, but its input is missing; restore that, or remove this file"
                } else {
                    "this looks like part of a case, but a package's cases are NAME.in with NAME.ans under data/sample and data/secret; rename or move it"
                },
            )),
            None => Ok(()),
        }
    }
}

pub(super) fn is_package_data(name: &str) -> bool {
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
