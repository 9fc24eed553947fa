//! A result as the database keeps it, with all that any viewer may see. Its JSON is a stored
//! format: add fields only with a default.

use gridjudge_grading::{CaseResult, GroupResult, Isolation, Judgement};
use gridjudge_problem::{Limits, Verdict};
use gridjudge_puzzles::picture::Player;
use gridjudge_standings::Score;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Of the problem that judged it.
    pub version: Option<String>,
    pub judgement: Judgement,
    pub details: Details,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Details {
    None,
    Program {
        isolation: Isolation,
        limits: Limits,
        minimises: bool,
        groups: Vec<GroupResult>,
        cases: Vec<CaseRecord>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        entry: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        left_out: Vec<String>,
    },
    Run(Run),
    /// A wrong game has a replay.
    Game {
        player: Option<Player>,
    },
    Challenge {
        expected: String,
        player: Option<Player>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRecord {
    pub result: CaseResult,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sample: bool,
    /// The start of a failed case's input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<Player>,
}

/// What a run on one's own input gave.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Run {
    pub output: String,
    pub stderr: String,
    pub cpu_ms: u64,
    pub memory_kib: u64,
}

impl Record {
    pub fn judge_error(message: impl Into<String>) -> Self {
        let judgement = Judgement::new(Verdict::JE, message);
        Self { version: None, judgement, details: Details::None }
    }

    /// The outermost groups among which its score is divided, if it is their sum.
    pub fn group_scores(&self) -> Vec<(&str, f64)> {
        let Details::Program { groups, .. } = &self.details else { return Vec::new() };
        let at_depth = |depth| {
            let is_there = |group: &&GroupResult| {
                !["", "sample"].contains(&&*group.name) && group.name.matches('/').count() == depth
            };
            Vec::from_iter(groups.iter().filter(is_there).map(|group| (&*group.name, group.score)))
        };
        let parts =
            (0..groups.len()).map(at_depth).find(|parts| parts.len() > 1).unwrap_or_default();
        // Each group's points are rounded.
        let is_sum = |score: f64| {
            (parts.iter().map(|part| part.1).sum::<f64>() - score).abs()
                <= 0.01 * parts.len() as f64
        };
        if self.judgement.score.is_some_and(is_sum) { parts } else { Vec::new() }
    }

    /// `None` if it earns no place on a leaderboard.
    pub fn score(&self) -> Option<Score> {
        let minimises = matches!(self.details, Details::Program { minimises: true, .. });
        Score::of(self.judgement.score?, self.judgement.verdict == Verdict::AC, minimises)
    }
}
