//! What users hand in.

use gridjudge_grading::{Costs, SentWork};
use gridjudge_problem::Verdict;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ChallengeId, Moment, Record, Result, SubmissionId, UserId};
use crate::model::{ProblemId, SetId};

/// The ways to take on a problem, which rank apart.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Programs,
    Games,
    Challenges,
    /// A program on its author's own input. It is in no list, and is soon deleted.
    Runs,
}

impl Kind {
    pub const RANKED: [Self; 3] = [Self::Programs, Self::Games, Self::Challenges];

    pub fn name(self) -> &'static str {
        match self {
            Self::Programs => "programs",
            Self::Games => "games",
            Self::Challenges => "challenges",
            Self::Runs => "runs",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Judging,
    Done,
}

pub enum NewProgram<'a> {
    /// What an editor held. It has a name if it came from a file, and then needs no language.
    Text {
        language: Option<&'a str>,
        source: &'a str,
        file_name: Option<&'a str>,
    },
    Files(SentWork),
}

#[derive(Default)]
pub struct NewSubmission<'a> {
    pub user_id: UserId,
    pub problem: ProblemId,
    /// When the set's rules let it in, which decides whether it counts.
    pub sent: Moment,
    pub kind: Kind,
    /// Empty for handed-in answers.
    pub language: Option<&'a str>,
    pub board: Option<&'a str>,
    pub is_hinted: bool,
    pub is_ranked: bool,
    /// A game's moves, or the answer to a challenge.
    pub source: &'a str,
    /// A program, or handed-in answers.
    pub work: Option<&'a SentWork>,
    pub input: Option<&'a str>,
    /// The running contest and the team that it is sent for. A run is no entry, but is as urgent.
    pub team: Option<(&'a SetId, &'a str)>,
}

/// A submission as lists show it. During a rejudge it has its earlier result.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub id: SubmissionId,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub user_id: UserId,
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    #[serde(rename = "problem", skip_serializing)]
    #[schema(ignore)]
    pub problem_id: ProblemId,
    /// The problem's name in addresses.
    #[serde(rename(deserialize = "address"), default)]
    pub problem: String,
    pub kind: Kind,
    pub status: Status,
    pub language: Option<String>,
    /// A game's board.
    #[serde(rename(serialize = "case"), skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    #[serde(rename(serialize = "hinted"))]
    pub is_hinted: bool,
    pub created_at: Moment,
    #[schema(value_type = Option<String>)]
    pub verdict: Option<Verdict>,
    /// Points.
    pub score: Option<f64>,
    #[serde(flatten)]
    #[schema(value_type = CostFields)]
    pub costs: Costs,
    /// A hash of the problem's files as they judged it.
    #[serde(rename(serialize = "problem_version"))]
    pub version: Option<String>,
    /// The verdicts so far, while it is being judged.
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub progress: Option<String>,
    /// The contest in which a team sent it.
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub set_id: Option<SetId>,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub team_id: Option<String>,
    /// In a contest: the jury does not count it.
    #[serde(rename(serialize = "ignored"), skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub is_ignored: bool,
    /// In a contest: why the jury has set the verdict, or ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// What a puzzle's replay counted. Other problems have none of these.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes `Costs` in the OpenAPI document")]
pub struct CostFields {
    /// In the problem's metric.
    cost: Option<u64>,
    moves: Option<u64>,
    pushes: Option<u64>,
}

#[derive(Deserialize)]
pub struct Contents {
    pub source: String,
    pub input: Option<String>,
    result: Option<String>,
}

impl Contents {
    pub fn record(&self) -> Result<Option<Record>> {
        Ok(self.result.as_deref().map(serde_json::from_str).transpose()?)
    }
}

#[derive(Default)]
pub struct Filter<'a> {
    pub user_id: Option<UserId>,
    /// A problem's name in addresses.
    pub problem: Option<&'a str>,
    /// Only those with a lower id.
    pub before: Option<SubmissionId>,
    /// Those that `before` leaves out instead, the oldest first.
    pub looks_back: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct OpenChallenge {
    /// Names it in public. The seed must stay secret, as it leads to the answer.
    pub ticket: ChallengeId,
    pub seed: i64,
    pub version: String,
    pub input: String,
    pub answer: String,
    pub is_proved: bool,
}

#[derive(Debug, Deserialize)]
pub struct BestGame {
    pub board: String,
    pub score: Option<f64>,
    pub cost: Option<u64>,
    pub is_hinted: bool,
}
