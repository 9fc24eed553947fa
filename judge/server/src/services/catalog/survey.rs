//! One look at the folder: which problems and sets it holds, and whether they have changed.
//!
//! What the record says a folder is counts too, so that a stray or a missing file cannot merge
//! problems or open a set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gridjudge_base::{Error, archive, files};
use gridjudge_contest::files as contest;
use gridjudge_problem::set::{self, Set};
use gridjudge_problem::{holds_other_problems, is_problem};

use crate::model::{CatalogRecord, PlaceState};
use crate::task::snapshot::fingerprint;

const MAX_DEPTH: usize = 3;
/// A problem is still sought this much deeper, so that its host can be told.
const OVERSHOOT: usize = 3;
/// A folder with one of these, or with nothing, was meant as a problem.
const PROBLEM_PARTS: [&str; 6] =
    ["problem", "statement", "problem_statement", "readme", "data", "submissions"];

/// The folders of a Contest Package that hold no problems, though they may hold zips.
const CONTEST_PARTS: [&str; 6] =
    ["contest", "languages", "organizations", "persons", "submissions", "teams"];

/// All paths are relative to the folder of problems.
#[derive(Clone, Default, PartialEq)]
pub struct Survey {
    pub problems: Vec<FoundProblem>,
    /// What each folder's `set.yaml` says, as [`Set::read`] gives it.
    pub sets: BTreeMap<PathBuf, Result<Option<Set>, Error>>,
    /// Each contest's main file, and the fingerprint of all its files.
    pub contests: BTreeMap<PathBuf, (PathBuf, String)>,
    /// The stamp of each folder that is no problem.
    pub stamps: BTreeMap<PathBuf, String>,
    /// The folders that cannot be hosted, though they look as if they should.
    pub strays: Vec<(PathBuf, &'static str)>,
}

#[derive(Clone, PartialEq)]
pub struct FoundProblem {
    pub path: PathBuf,
    pub name: String,
    /// Without links. All who share it are one problem.
    pub real: PathBuf,
    /// See [`Place::stamp`](crate::model::Place::stamp).
    pub stamp: Option<String>,
    pub fingerprint: String,
}

struct Surveyor<'a> {
    root: &'a Path,
    site_data: &'a Path,
    record: &'a CatalogRecord,
    found: Survey,
}

/// The path as the host knows it.
pub fn within(root: &Path, path: &Path) -> PathBuf {
    if path == Path::new("") { root.to_owned() } else { root.join(path) }
}

impl Survey {
    /// Only a root that cannot be read is an error.
    pub fn of(root: &Path, site_data: &Path, record: &CatalogRecord) -> Result<Self, Error> {
        if !archive::is_archive(root) {
            files::children(root)?;
        }
        let mut surveyor = Surveyor { root, site_data, record, found: Self::default() };
        surveyor.visit(root, 0);
        Ok(surveyor.found)
    }
}

impl Surveyor<'_> {
    fn visit(&mut self, path: &Path, depth: usize) {
        let relative = path.strip_prefix(self.root).unwrap_or(path).to_owned();
        let rules = set::file_in(path).map(|file| Set::read(&file));
        let contest = contest::file_in(path).map(|file| (file, contest::fingerprint(path)));
        let is_contest = contest.is_some();
        self.found.contests.extend(contest.map(|contest| (relative.clone(), contest)));
        let is_set = depth == 0
            || is_contest
            || rules.is_some()
            || self.record.sets.values().any(|set| set.folder == relative);
        self.found.sets.extend(rules.map(|rules| (relative.clone(), rules)));
        if self.is_one_problem(path, &relative, is_set, depth) {
            if depth > MAX_DEPTH {
                return self
                    .found
                    .strays
                    .push((relative, "it lies more than 3 folders deep; move it up"));
            }
            let (name, real) =
                (archive::stem(path), path.canonicalize().unwrap_or_else(|_| path.to_owned()));
            let (stamp, fingerprint) = (stamp(path), fingerprint(path, self.site_data));
            return self.found.problems.push(FoundProblem {
                path: relative,
                name,
                real,
                stamp,
                fingerprint,
            });
        }
        self.found.stamps.extend(stamp(path).map(|stamp| (relative.clone(), stamp)));
        let (children, before) = (
            files::children(path).unwrap_or_default(),
            (self.found.problems.len(), self.found.strays.len()),
        );
        for child in children.iter().filter(|_| depth < MAX_DEPTH + OVERSHOOT) {
            let is_part = is_contest
                && CONTEST_PARTS.iter().any(|part| child.ends_with(part))
                && !child.join("problem.yaml").exists()
                && !child.join("data").exists();
            if (child.is_dir() || archive::is_archive(child))
                && !is_part
                && !is_same(child, self.site_data)
            {
                self.visit(child, depth + 1);
            }
        }
        let is_part = |child: &PathBuf| {
            PROBLEM_PARTS.contains(&&*archive::stem(&child.with_extension("")).to_lowercase())
        };
        if !is_set
            && self.found.problems.len() == before.0
            && (children.is_empty() || children.iter().any(is_part))
            && depth <= MAX_DEPTH
        {
            self.found.strays.truncate(before.1);
            self.found
                .strays
                .push((relative, "it has no cases; add NAME.in and NAME.ans, or move it away"));
        }
    }

    fn is_one_problem(&self, path: &Path, relative: &Path, is_set: bool, depth: usize) -> bool {
        if archive::is_archive(path) {
            return true;
        }
        let places = self
            .record
            .problems
            .values()
            .filter(|problem| problem.version.is_some())
            .flat_map(|problem| &problem.places);
        let known = Vec::from_iter(
            places.filter(|place| place.state != PlaceState::Retired).map(|place| &place.path),
        );
        if known.iter().any(|known| {
            *known != relative && known.starts_with(relative) && self.root.join(known).exists()
        }) {
            return false;
        }
        if !is_problem(path) {
            // One that has lost its cases is broken, and not gone.
            return known.iter().any(|known| *known == relative) && !holds_other_problems(path);
        }
        !(holds_set(path, MAX_DEPTH.saturating_sub(depth))
            || (is_set && holds_other_problems(path)))
    }
}

/// A number alone is soon given to another folder, so the time of its making goes with it.
fn stamp(path: &Path) -> Option<String> {
    let folder = path.metadata().ok()?;
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&folder);
    #[cfg(not(unix))]
    let number = 0;
    Some(format!(
        "{number} {}",
        folder.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()
    ))
}

fn holds_set(folder: &Path, depth: usize) -> bool {
    let is_or_holds = |child: &PathBuf| {
        child.is_dir()
            && (set::file_in(child).or_else(|| contest::file_in(child)).is_some()
                || holds_set(child, depth - 1))
    };
    depth > 0 && files::children(folder).unwrap_or_default().iter().any(is_or_holds)
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && files::lies_in(a, b)
}
