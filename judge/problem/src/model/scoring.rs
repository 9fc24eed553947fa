//! What a case is worth, and how groups add up.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub enum Scoring {
    /// The mean of points from 0 to 100.
    Mean,
    Groups {
        /// All of `data`.
        root: Group,
        /// A lower score is better.
        minimises: bool,
        /// The legacy format's `graders/` program, if a group uses it.
        grader: Option<PathBuf>,
    },
}

/// A folder of cases that is scored as one.
pub struct Group {
    /// Such as `secret/small`; empty for the root.
    pub name: String,
    pub rule: Rule,
    /// In the order of grading.
    pub members: Vec<Member>,
}

pub enum Member {
    Case(String),
    Group(Group),
}

/// The rules of the format's two generations.
pub enum Rule {
    /// `testdata.yaml`.
    Legacy {
        /// Members after the first rejected one do not count.
        breaks: bool,
        /// `grader_flags`.
        flags: Vec<String>,
        /// They go to the package's grader.
        is_custom: bool,
        /// The least and the most points.
        range: [f64; 2],
    },
    /// `test_group.yaml`.
    Modern {
        /// `None` if unbounded.
        max: Option<f64>,
        /// `score_aggregation`.
        aggregation: Aggregation,
        /// The groups that must be accepted for this one to score.
        requires: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CaseScoring {
    /// Up to 100.
    Percent,
    /// The legacy format: these points, unless the checker gives others.
    Fixed {
        accepted: f64,
        rejected: f64,
    },
    /// These points, about which the checker has no say.
    AllOrNothing(f64),
    UpTo(f64),
    /// Whatever the checker gives, and it must give some.
    Unbounded,
    /// A sample of a scored problem.
    Nothing,
}

impl Group {
    pub fn is_legacy(&self) -> bool {
        matches!(self.rule, Rule::Legacy { .. })
    }
}

impl Scoring {
    /// Whether the package has a scoring of its own.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Groups { .. })
    }

    pub fn minimises(&self) -> bool {
        matches!(self, Self::Groups { minimises: true, .. })
    }

    /// The best total that there can be, if that is known.
    pub fn best(&self) -> Option<f64> {
        let Self::Groups { root, minimises, .. } = self else { return Some(100.0) };
        let best = match root.rule {
            Rule::Legacy { range, .. } => Some(range[usize::from(!minimises)]),
            Rule::Modern { max, .. } => max,
        };
        best.filter(|best| best.is_finite())
    }

    /// The program that adds up groups, if there is one.
    pub fn grader(&self) -> Option<&PathBuf> {
        if let Self::Groups { grader, .. } = self { grader.as_ref() } else { None }
    }
}
