//! A submission that comes with the problem, and what is expected of it.

use std::path::{Path, PathBuf};

use super::verdict::Verdict;

pub struct Example {
    /// Such as `accepted/sum.py`.
    pub name: String,
    pub path: PathBuf,
    /// The verdict that it stands for, or else the name of its kind.
    pub expected: String,
    /// All must hold. There is none if its kind has no meaning.
    pub expectations: Vec<Expectation>,
    /// What comes after its first failure is no part of the promise.
    pub stops_at_failure: bool,
    /// It must earn some points, and not all.
    pub is_partial: bool,
    pub language: Option<String>,
    /// The file or class that starts it, if that is stated.
    pub entrypoint: Option<String>,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// A pattern of groups or cases; all of them if it is `None`.
    pub scope: Option<String>,
    /// Every case has one of these verdicts.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case has one of these.
    pub required: Option<Vec<Verdict>>,
    /// For that, a case that earns less than it could is as good as `WA`.
    pub counts_partial: bool,
    /// The submission's own verdict is one of these.
    pub overall: Option<Vec<Verdict>>,
    /// The least and the most points.
    pub score: Option<[f64; 2]>,
    /// The checker says this on some case.
    pub message: Option<String>,
    /// What it says of the time limit, if that does not follow from its verdicts.
    pub bound: Option<Bound>,
}

/// What an example's time says of the time limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    None,
    /// The limit must leave room for it.
    Lower,
    /// It must be well past the limit.
    Upper,
}

impl Example {
    /// One in this folder of `submissions`, which promises nothing yet.
    pub(crate) fn new(folder: &str, path: PathBuf) -> Self {
        let expected = match folder {
            "accepted" => "AC",
            "wrong_answer" => "WA",
            "time_limit_exceeded" => "TLE",
            "run_time_error" => "RTE",
            other => other,
        };
        Self {
            name: format!("{folder}/{}", gridjudge_base::files::name_of(&path)),
            path,
            expected: expected.to_owned(),
            expectations: Vec::new(),
            stops_at_failure: false,
            is_partial: folder == "partially_accepted",
            language: None,
            entrypoint: None,
        }
    }

    /// The first part of its name, such as `accepted`.
    pub fn folder(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }
}

impl Expectation {
    /// Every case has a verdict of `permitted`, and some case one of `required`. An empty list
    /// promises nothing.
    pub(crate) fn of_verdicts(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let [permitted, required] =
            [permitted, required].map(|list| (!list.is_empty()).then(|| list.to_vec()));
        Self { permitted, required, ..Self::default() }
    }

    /// Whether it speaks of this case or group.
    pub fn covers(&self, name: &str) -> bool {
        self.scope.as_ref().is_none_or(|pattern| matches(pattern, name))
    }

    /// Whether the time limit must leave room for its cases.
    pub fn bounds_from_below(&self) -> bool {
        let by_verdicts =
            self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::TLE));
        self.bound.map_or(by_verdicts, |bound| bound == Bound::Lower)
    }

    /// Whether one of its cases must be well past the time limit.
    pub fn bounds_from_above(&self) -> bool {
        self.bound.map_or(self.required.as_deref() == Some(&[Verdict::TLE]), |bound| {
            bound == Bound::Upper
        })
    }
}

/// Whether a pattern matches this path or a folder that holds it.
pub(crate) fn matches(pattern: &str, path: &str) -> bool {
    let glob =
        globset::GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    glob.is_ok_and(|glob| {
        let glob = glob.compile_matcher();
        Path::new(path).ancestors().any(|part| glob.is_match(part))
    })
}
