//! The results of grading. Their serialised form is the command line's JSON.

use std::fmt;

use gridjudge_puzzles::picture::Player;
use serde::{Deserialize, Serialize};

use crate::scoring::GroupResult;
use crate::{Case, Execution, Limits};

/// What became of a case or a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// Accepted.
    AC,
    /// Wrong answer.
    WA,
    /// Time limit exceeded.
    TLE,
    /// Memory limit exceeded.
    MLE,
    /// Output limit exceeded.
    OLE,
    /// Run-time error.
    RTE,
    /// Compile error.
    CE,
    /// Judge error: never the contestant's fault.
    JE,
}

impl Verdict {
    /// The verdict in words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::AC => "accepted",
            Self::WA => "wrong answer",
            Self::TLE => "time limit exceeded",
            Self::MLE => "memory limit exceeded",
            Self::OLE => "output limit exceeded",
            Self::RTE => "run-time error",
            Self::CE => "compile error",
            Self::JE => "judge error",
        }
    }

    /// As the package format has it, which knows neither `MLE` nor `OLE`.
    pub fn in_packages(self) -> Self {
        match self {
            Self::MLE => Self::RTE,
            Self::OLE => Self::WA,
            verdict => verdict,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// What a puzzle's replay counted. Other problems have none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Costs {
    /// In the problem's metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    /// Sokoban's steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<u64>,
    /// Sokoban's pushing steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pushes: Option<u64>,
}

impl Costs {
    /// A count is summed only if every part has it: a partial sum would look like a better one.
    pub(crate) fn total(parts: &[Self]) -> Self {
        let sum = |count: fn(&Self) -> Option<u64>| {
            parts.iter().map(count).sum::<Option<u64>>().filter(|_| !parts.is_empty())
        };
        Self {
            cost: sum(|part| part.cost),
            moves: sum(|part| part.moves),
            pushes: sum(|part| part.pushes),
        }
    }
}

/// What a search proved about a wrong answer to a puzzle. Moves are counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    /// The first move after which the optimum was out of reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_wasted_move: Option<u64>,
    /// A best move in its place; or a best next move, if none was wasted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_move: Option<String>,
    /// The first step after which a Sokoban level could not be solved.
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
    /// What became of it.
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
    /// What the replay counted.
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

    /// The same, with lines that show the cause.
    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

impl From<crate::Error> for Judgement {
    fn from(error: crate::Error) -> Self {
        let text = error.to_string();
        let (message, detail) = text.split_once('\n').unwrap_or((&text, ""));
        Self::new(Verdict::JE, message).with_detail(detail)
    }
}

/// One case of one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// Such as `secret/07`.
    pub name: String,
    /// Verdict, points and explanation.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// User and system time.
    pub cpu_ms: u64,
    /// Time on the clock.
    pub wall_ms: u64,
    /// Peak resident size.
    pub memory_kib: u64,
    /// It stands from an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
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
        }
    }

    /// With the most that this run or an earlier pass used.
    pub(crate) fn measured(self, execution: &Execution) -> Self {
        let [cpu_ms, wall_ms] =
            [execution.cpu, execution.wall].map(|time| time.as_micros().div_ceil(1000) as u64);
        Self {
            cpu_ms: cpu_ms.max(self.cpu_ms),
            wall_ms: wall_ms.max(self.wall_ms),
            memory_kib: (execution.memory_bytes >> 10).max(self.memory_kib),
            ..self
        }
    }
}

/// One submission on one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The problem's name.
    pub problem: String,
    /// The submission's name.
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
    /// `full`, `partial` or `none`.
    pub isolation: String,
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
    /// How many cases were accepted.
    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.judgement.verdict == Verdict::AC).count()
    }

    /// The case that decides the verdict, unless all passed.
    pub fn first_failure(&self) -> Option<&CaseResult> {
        first_failure(&self.cases)
    }
}

fn first_failure(cases: &[CaseResult]) -> Option<&CaseResult> {
    let first =
        |wanted: fn(Verdict) -> bool| cases.iter().find(|case| wanted(case.judgement.verdict));
    first(|verdict| verdict == Verdict::JE).or_else(|| first(|verdict| verdict != Verdict::AC))
}

/// Sums up the results of the `planned` cases. Those past the last result were skipped, and earn
/// nothing.
pub(crate) fn total(cases: &[CaseResult], planned: &[&Case]) -> Judgement {
    let is_accepted =
        |index: usize| cases.get(index).is_some_and(|case| case.judgement.verdict == Verdict::AC);
    let secret = Vec::from_iter((0..planned.len()).filter(|&index| !planned[index].is_sample));
    // Where only samples fail they count like any case, so that only `AC` earns full points.
    let counts_samples = secret.is_empty()
        || (first_failure(cases).is_some() && secret.iter().all(|&index| is_accepted(index)));
    let counting = if counts_samples { Vec::from_iter(0..planned.len()) } else { secret };
    let counted = || counting.iter().map(|&index| cases.get(index));
    let points = counted()
        .flatten()
        .filter_map(|case| case.judgement.score)
        .fold(0.0, |sum, points| sum + points);
    let mut total = match first_failure(cases) {
        Some(CaseResult { name, judgement, .. }) => {
            Judgement::new(judgement.verdict, format!("{name}: {}", judgement.message))
                .with_detail(&judgement.detail)
        }
        None => Judgement::new(Verdict::AC, ""),
    };
    if total.verdict != Verdict::JE {
        // Rounding must not make full points of less.
        let mean = points / counting.len() as f64;
        total.score = Some(if mean < 100.0 { two_decimals(mean).min(99.99) } else { mean });
    }
    let costs: Vec<Costs> =
        counted().map(|case| case.map(|case| case.judgement.costs).unwrap_or_default()).collect();
    total.costs = Costs::total(&costs);
    let records: Vec<&str> =
        cases.iter().filter(|case| case.judgement.new_record).map(|case| &*case.name).collect();
    total.new_record = !records.is_empty();
    if total.new_record && total.message.is_empty() {
        total.message = format!("a new record on {}", records.join(", "));
    }
    total
}

pub(crate) fn two_decimals(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}
