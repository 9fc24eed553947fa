//! What a case is worth, and how groups add up.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How a submission's total comes about.
pub enum Scoring {
    /// The mean of points from 0 to 100.
    Mean,
    /// As the package's groups say.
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
    /// How its members add up.
    pub rule: Rule,
    /// In the order of grading.
    pub members: Vec<Member>,
}

/// What a group holds.
pub enum Member {
    /// By its name.
    Case(String),
    /// A group within.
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

/// How a modern group's members add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    /// All points or none.
    PassFail,
    /// The sum.
    Sum,
    /// The least.
    Min,
}

/// What one case can earn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CaseScoring {
    /// Up to 100.
    Percent,
    /// The legacy format: these points, unless the checker gives others.
    Fixed {
        /// For `AC`.
        accepted: f64,
        /// Otherwise.
        rejected: f64,
    },
    /// These points, about which the checker has no say.
    AllOrNothing(f64),
    /// At most these.
    UpTo(f64),
    /// Whatever the checker gives, and it must give some.
    Unbounded,
    /// A sample of a scored problem.
    Nothing,
}

impl Group {
    /// Whether it follows the legacy format's rules.
    pub fn is_legacy(&self) -> bool {
        matches!(self.rule, Rule::Legacy { .. })
    }
}

impl Scoring {
    /// Whether the package has a scoring of its own.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::Groups { .. })
    }

    /// Whether a lower score is better.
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
