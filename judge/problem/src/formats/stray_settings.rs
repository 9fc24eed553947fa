//! Files that were meant as settings, and that would have no effect under their name or in their place.

use std::path::Path;

use gridjudge_base::Error;
use gridjudge_base::files::Found;
use gridjudge_base::text::misspelt;

/// They stand at the top of a problem.
const OF_PROBLEM: [&str; 2] = ["gridjudge.yaml", "problem.yaml"];
/// They stand under a package's `data`.
const OF_GROUP: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Refuses a file of a problem, if it is such a one.
pub(super) fn refuse(file: &Found, has_groups: bool) -> Result<(), Error> {
    let name = file.name.rsplit('/').next().unwrap_or_default();
    let Some(meant) = meant(name) else { return Ok(()) };
    let cause = match OF_GROUP.contains(&meant) {
        _ if name != meant => format!("this file must be called {meant}"),
        true if !(has_groups && file.name.starts_with("data/")) => "this file has an effect only under `data`, with the cases in data/secret; `checker` in gridjudge.yaml takes the same flags".to_owned(),
        false if name != file.name => "this file has an effect only in the problem's top folder".to_owned(),
        _ => return Ok(()),
    };
    Err(Error::in_file(&file.path, cause))
}

/// The same for the hidden files at the top, which a walk passes over.
pub(super) fn refuse_hidden(root: &Path) -> Result<(), Error> {
    let hidden = [".gridjudge.yaml", ".gridjudge.yml"].map(|name| root.join(name));
    match hidden.iter().find(|path| path.is_file()) {
        Some(path) => Err(Error::in_file(path, "this file must be called gridjudge.yaml")),
        None => Ok(()),
    }
}

/// The settings file that a name stands for, however an editor, a browser or a slip has changed it.
fn meant(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let (stem, extensions) = name.split_once('.')?;
    let stem = stem.split([' ', '(']).next()?;
    let is_yaml = |extension: &str| ["yaml", "yml"].contains(&extension);
    let is_added =
        |extension: &str| ["txt", "rtf", "json", "toml", "ini", "conf"].contains(&extension);
    let is_settings =
        extensions.split('.').all(|extension| is_yaml(extension) || is_added(extension))
            && (extensions.split('.').any(is_yaml) || stem == "gridjudge");
    let is_like = |known: &&str| {
        let known = known.trim_end_matches(".yaml");
        stem == known || misspelt(stem, [known].into_iter()).is_some()
    };
    // A contest has a `problems.yaml`.
    OF_PROBLEM
        .into_iter()
        .chain(OF_GROUP)
        .filter(|_| is_settings && stem != "problems")
        .find(is_like)
}
