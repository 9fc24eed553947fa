//! The site's own record of its problems and sets. The files only propose changes to it.
//!
//! A record's JSON is a stored format: add fields only with a default.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridjudge_contest::Schedule;
use gridjudge_contest::files::Contest;
use gridjudge_problem::set::Set;
use gridjudge_standings::Rules;
use serde::{Deserialize, Serialize};

use super::{ProblemId, SetId};

#[derive(Clone, Default, PartialEq)]
pub struct CatalogRecord {
    /// It counts the changes, so that of two servers only one makes each.
    pub revision: i64,
    pub problems: BTreeMap<ProblemId, ProblemRecord>,
    pub sets: BTreeMap<SetId, SetRecord>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemRecord {
    /// A problem that is in several sets has a link in each.
    pub places: Vec<Place>,
    /// `None` for a problem of the first schema whose folder has not been read since.
    pub version: Option<Version>,
    /// The name of such a problem's set.
    pub former_set: Option<String>,
    /// It came with gridjudge, and from none of the host's folders.
    pub is_bundled: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the folder of problems.
    pub path: PathBuf,
    pub name: String,
    pub state: PlaceState,
    /// The file system's identity of the folder, which a rename keeps.
    pub stamp: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlaceState {
    Present,
    /// The problem stays in its set all the same.
    Missing,
    /// The host has taken it out of its set.
    Retired,
}

/// What is known of a problem's last good version, even without its files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The hash of its snapshot.
    pub hash: String,
    pub time_seconds: f64,
    pub minimises: bool,
    /// The best score that there can be, if that is known.
    pub best: Option<f64>,
    pub uuid: Option<String>,
    /// Hashes of some of its cases, in order, by which it is known after an edit.
    pub cases: Vec<String>,
    /// A hash of all that decides a verdict.
    pub judging: String,
    /// The versions that judge as this one does, in the short form that results have.
    pub alike: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SetRecord {
    /// Relative to the folder of problems.
    pub folder: PathBuf,
    /// The last that could be read, before any are inherited.
    pub rules: Set,
    pub is_bundled: bool,
    /// See [`Place::stamp`].
    pub stamp: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<ContestRecord>,
    /// It has a contest's files, which could never be read, so it is hidden.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_contest: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ContestRecord {
    /// What its files last said.
    pub stated: Contest,
    /// With the jury's changes.
    pub schedule: Schedule,
}

/// Each problem in each of its sets, with the rules by which work on it counts there.
pub type Placements = BTreeMap<(ProblemId, SetId), Rules>;
