//! What `regen` has replaced, kept in the problem's folder so that it can be brought back.
//!
//! ```text
//! .gridjudge-undo/steps.json     for each run, its files, what each was, and what it became
//! .gridjudge-undo/STEP-NUMBER    a replaced file
//! ```
//!
//! It is written in the same transaction as the files that it tells of.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use gridjudge_base::{Content, Digest, Error};
use gridjudge_problem::lock;
use serde::{Deserialize, Serialize};

use super::Edit;
use crate::Workspace;
use crate::transaction::Replacement;

const FOLDER: &str = ".gridjudge-undo";
const INDEX: &str = "steps.json";
const VERSION: u32 = 1;
/// So many of the runs that replaced only `regen`'s own files are kept. The others all are.
const OWN_STEPS: usize = 10;

#[derive(Serialize, Deserialize)]
struct Steps {
    version: u32,
    /// The oldest first.
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    number: u64,
    files: Vec<Replaced>,
}

#[derive(Serialize, Deserialize)]
struct Replaced {
    /// Relative to the problem.
    path: PathBuf,
    before: Before,
    /// Running `regen` again could not give what was there before.
    was_foreign: bool,
    /// The hash of what was written; `None` if the file was removed.
    after: Option<String>,
    /// What was written is someone's solution, and not the reference's.
    is_adopted: bool,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Before {
    Nothing,
    /// The name of its copy.
    File(String),
    Link(PathBuf),
}

pub struct Undone {
    /// The files that are back, relative to the problem.
    pub restored: Vec<PathBuf>,
    /// Those that the run had added, and that are gone again.
    pub removed: Vec<PathBuf>,
    /// How many earlier runs can still be undone.
    pub steps_left: usize,
}

/// Gives the edits that keep what `edits` replace. Each comes with whether it is adopted.
pub(super) fn keep(root: &Path, edits: &[(&Edit, bool)]) -> Result<Vec<Edit>, Error> {
    let mut history = Steps::read(root)?;
    let number = history.steps.last().map_or(1, |last| last.number + 1);
    let latest: HashMap<&Path, &Replaced> =
        history.files().map(|file| (&*file.path, file)).collect();
    let (mut files, mut kept) = (Vec::new(), Vec::new());
    for (index, ((path, content), is_adopted)) in edits.iter().enumerate() {
        let relative = path.strip_prefix(root).unwrap_or(path);
        let before = match fs::read_link(path) {
            Ok(target) => Before::Link(target),
            Err(_) if path.exists() => Before::File(format!("{number}-{index}")),
            Err(_) => Before::Nothing,
        };
        if let Before::File(name) = &before {
            kept.push((root.join(FOLDER).join(name), Some(Content::Raw(path.clone()))));
        }
        let own = latest
            .get(relative)
            .filter(|last| !last.is_adopted)
            .and_then(|last| last.after.clone());
        let was_foreign = before != Before::Nothing
            && !is_lock(relative)
            && (path.is_symlink() || present(path)? != own);
        let after = content.as_ref().map(Digest::of).transpose()?;
        files.push(Replaced {
            path: relative.to_owned(),
            before,
            was_foreign,
            after,
            is_adopted: *is_adopted,
        });
    }
    let mut cases = files.iter().filter(|file| !is_lock(&file.path));
    // The first answers of a problem replace nothing, and need no folder.
    if !cases.any(|file| file.before != Before::Nothing || !history.steps.is_empty()) {
        return Ok(Vec::new());
    }
    history.steps.push(Step { number, files });
    kept.extend(history.forget_old_steps(root));
    kept.push((root.join(FOLDER).join(".gitignore"), Some(Content::Bytes(b"*\n".to_vec()))));
    kept.push(history.edit(root));
    Ok(kept)
}

/// Puts the files back as they were before the last run, all or none.
pub fn undo(workspace: &Workspace) -> Result<Undone, Error> {
    let root = workspace.root();
    let mut history = Steps::read(root)?;
    let step = history.steps.pop().ok_or_else(|| {
        Error::in_file(root, "regen has replaced no file here, so there is nothing to undo")
    })?;
    let cases = || step.files.iter().filter(|file| !is_lock(&file.path));
    for file in cases() {
        let path = root.join(&file.path);
        if present(&path)?.is_some_and(|now| Some(now) != file.after) {
            return Err(Error::in_file(
                &path,
                "this has changed since regen, and the change would be lost; move it away and undo again. No file was changed",
            ));
        }
    }
    let copy = |file: &Replaced| file.copy(root).map(Content::Raw);
    let sources =
        Vec::from_iter(step.files.iter().map(|file| (root.join(&file.path), file, copy(file))));
    let restorations = sources.iter().map(|(path, file, copy)| match &file.before {
        Before::Link(target) => (&**path, Replacement::Link(target)),
        _ => (&**path, copy.as_ref().map_or(Replacement::Nothing, Replacement::File)),
    });
    let tidying = Vec::from_iter(step.removals(root).chain([history.edit(root)]));
    workspace.replace_all(restorations.chain(tidying.iter().map(super::replacement)))?;
    let paths = |were_absent: bool| {
        cases()
            .filter(|file| (file.before == Before::Nothing) == were_absent)
            .map(|file| file.path.clone())
            .collect()
    };
    Ok(Undone { restored: paths(false), removed: paths(true), steps_left: history.steps.len() })
}

impl Steps {
    fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(FOLDER).join(INDEX);
        if !path.exists() {
            return Ok(Self { version: VERSION, steps: Vec::new() });
        }
        let bytes = fs::read(&path).map_err(|cause| Error::in_file(&path, cause))?;
        let stays_inside =
            |path: &Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        let is_sound = |file: &Replaced| {
            stays_inside(&file.path)
                && file.copy(Path::new("")).is_none_or(|copy| stays_inside(&copy))
        };
        let history = serde_json::from_slice(&bytes).ok();
        history
            .filter(|history: &Self| history.version == VERSION && history.files().all(is_sound))
            .ok_or_else(|| {
                Error::in_file(
                    &path,
                    format!(
                        "this gridjudge cannot read the file; upgrade it, or move {FOLDER} away"
                    ),
                )
            })
    }

    fn files(&self) -> impl Iterator<Item = &Replaced> {
        self.steps.iter().flat_map(|step| &step.files)
    }

    fn edit(&self, root: &Path) -> Edit {
        // A name that is not text is refused by the transaction, before this is written.
        let text = serde_json::to_vec_pretty(self).unwrap_or_default();
        (root.join(FOLDER).join(INDEX), Some(Content::Bytes(text)))
    }

    /// Gives the removals of their copies.
    fn forget_old_steps(&mut self, root: &Path) -> Vec<Edit> {
        let is_own = |step: &Step| step.files.iter().all(|file| !file.was_foreign);
        let mut removals = Vec::new();
        while self.steps.iter().filter(|step| is_own(step)).count() > OWN_STEPS
            && let Some(oldest) = self.steps.iter().position(is_own)
        {
            let forgotten = self.steps.remove(oldest);
            removals.extend(forgotten.removals(root));
            // The step before it now leads straight to what it wrote.
            let mut written: HashMap<PathBuf, Replaced> =
                forgotten.files.into_iter().map(|file| (file.path.clone(), file)).collect();
            for earlier in self.steps[..oldest].iter_mut().rev().flat_map(|step| &mut step.files) {
                if let Some(later) = written.remove(&earlier.path) {
                    (earlier.after, earlier.is_adopted) = (later.after, later.is_adopted);
                }
            }
        }
        removals
    }
}

impl Step {
    fn removals(&self, root: &Path) -> impl Iterator<Item = Edit> {
        self.files.iter().filter_map(move |file| Some((file.copy(root)?, None)))
    }
}

impl Replaced {
    fn copy(&self, root: &Path) -> Option<PathBuf> {
        let Before::File(name) = &self.before else { return None };
        Some(root.join(FOLDER).join(name))
    }
}

fn present(path: &Path) -> Result<Option<String>, Error> {
    path.exists().then(|| Digest::of(&Content::Raw(path.to_owned()))).transpose()
}

fn is_lock(relative: &Path) -> bool {
    relative == Path::new(lock::FILE)
}
