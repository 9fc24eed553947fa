//! The results of grading. Their serialised form is the command line's JSON.

use std::fmt;

use gridjudge_problem::{Case, Limits, Verdict};
use gridjudge_puzzles::picture::Player;
use gridjudge_sandbox::Tier;
use serde::{Deserialize, Serialize};

use super::costs::Costs;

/// What follows this in a message is for whoever grades, and not for a solver.
pub(crate) const ADVICE: &str = ", so `grade ";

/// What a search proved about a wrong answer to a puzzle. Moves are counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    /// The first move after which the optimum was out of reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_wasted_move: Option<u64>,
    /// A best move in its place; or a best next move, if none was wasted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_move: Option<String>,
    /// The first step after which the board could not be solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fatal_move: Option<u64>,
    /// All findings, for people; may be empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub explanation: String,
    /// For pages only.
    #[serde(skip)]
    pub player: Option<Player>,
}

/// The verdict on one output, or on the run that failed to give one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Points, from 0 to 100 unless the package has its own scoring; `None` after a judge error.
    pub score: Option<f64>,
    /// One line; may be empty.
    pub message: String,
    /// A diff, a board or the end of standard error; may be empty.
    pub detail: String,
    /// What a custom checker or interactor wrote to `teammessage.txt`. Its other words, which
    /// `message` and `detail` hold too, may give the answer away. Never serialised.
    #[serde(skip)]
    pub public_message: Option<String>,
    #[serde(flatten)]
    pub costs: Costs,
    /// A legal solution beat a best that was not proved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub new_record: bool,
    /// Why a puzzle's answer is wrong.
    #[serde(flatten)]
    pub lesson: Box<Lesson>,
}

impl Judgement {
    /// A verdict with its plain points: all, none, or for `JE` no figure.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let score = match verdict {
            Verdict::AC => Some(100.0),
            Verdict::JE => None,
            _ => Some(0.0),
        };
        Self {
            verdict,
            score,
            message: message.into(),
            detail: String::new(),
            public_message: None,
            costs: Costs::default(),
            new_record: false,
            lesson: Box::default(),
        }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

impl From<gridjudge_base::Error> for Judgement {
    fn from(error: gridjudge_base::Error) -> Self {
        Self::new(Verdict::JE, error.headline()).with_detail(error.detail)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// Such as `secret/07`.
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// User and system time.
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    /// It stands from an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// The end of what a failed run wrote to standard error, unless the detail has that.
    #[serde(skip)]
    pub stderr: String,
}

impl CaseResult {
    /// For a case on which nothing ran.
    pub(crate) fn new(case: &Case, judgement: Judgement) -> Self {
        Self {
            name: case.name.clone(),
            judgement,
            cpu_ms: 0,
            wall_ms: 0,
            memory_kib: 0,
            reused: false,
            stderr: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    /// Such as `secret/small`.
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
}

/// How well programs were kept from the machine and from the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// The program had namespaces of its own.
    Full,
    /// The program ran under Landlock.
    Partial,
    /// The program was not confined, or none ran.
    None,
}

impl From<Tier> for Isolation {
    fn from(tier: Tier) -> Self {
        match tier {
            Tier::UserNamespaces | Tier::Root => Self::Full,
            Tier::Landlock => Self::Partial,
            Tier::None => Self::None,
        }
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub problem: String,
    pub submission: String,
    /// `None` for handed-in outputs, and where no program was found.
    pub language: Option<String>,
    /// The file that was started, where the program has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The source files that were handed in and not used, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The verdict of the first failing case, unless any is `JE`; and the total.
    #[serde(flatten)]
    pub judgement: Judgement,
    pub isolation: Isolation,
    /// The limits that applied to this language.
    pub limits: Limits,
    /// All of it stands from an earlier run.
    pub reused: bool,
    /// A lower score is better, and a rejected submission has none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub minimises: bool,
    /// Where the package has its own scoring.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The groups of which too little ran to give a verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups_not_run: Vec<String>,
    /// The cases that were judged, in the problem's order.
    pub cases: Vec<CaseResult>,
}

impl Report {
    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.judgement.verdict == Verdict::AC).count()
    }

    /// The case that decides the verdict, unless all passed.
    pub fn first_failure(&self) -> Option<&CaseResult> {
        first_failure(&self.cases)
    }
}

pub(crate) fn first_failure(cases: &[CaseResult]) -> Option<&CaseResult> {
    let first =
        |wanted: fn(Verdict) -> bool| cases.iter().find(|case| wanted(case.judgement.verdict));
    first(|verdict| verdict == Verdict::JE).or_else(|| first(|verdict| verdict != Verdict::AC))
}
