//! Judging submissions again.

use gridjudge_problem::Verdict;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moment, ProblemId, RejudgeId, SubmissionId, UserId};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Rejudge {
    pub id: RejudgeId,
    #[serde(rename = "problem", skip_serializing)]
    #[schema(ignore)]
    pub problem_id: ProblemId,
    /// The problem's name in addresses.
    #[serde(rename(deserialize = "address"), default)]
    pub problem: String,
    #[serde(rename(serialize = "problem_version"))]
    pub version: String,
    pub created_at: Moment,
    pub submissions: i64,
    /// How many have their new result.
    pub judged: i64,
    /// How many of those have another verdict or score.
    pub changed: i64,
    /// On how many the judge failed. They keep their earlier results.
    pub failed: i64,
    /// Why it failed on one of those.
    pub cause: Option<String>,
    /// Of a jury's rejudge.
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub state: Option<TrialState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrialState {
    /// Its results change nothing yet.
    Held,
    Applied,
    Dropped,
}

/// A submission whose result differs. One that now gives `JE` keeps its old result.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Change {
    #[serde(rename(serialize = "id"))]
    pub submission_id: SubmissionId,
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    #[schema(value_type = String)]
    pub old_verdict: Verdict,
    pub old_score: Option<f64>,
    #[schema(value_type = String)]
    pub new_verdict: Verdict,
    pub new_score: Option<f64>,
    /// Why the judge failed, if it did.
    pub cause: Option<String>,
}

/// Some of a problem's submissions that have no score yet.
#[derive(Deserialize)]
pub struct Unjudged {
    pub problem: ProblemId,
    pub count: i64,
    pub latest: SubmissionId,
}

/// A game, or an answer to a challenge, that a rejudge has yet to check. No worker is needed for it.
#[derive(Deserialize)]
pub struct StoredAnswer {
    pub id: SubmissionId,
    pub user_id: UserId,
    pub problem: ProblemId,
    /// A game has a board, and a challenge an input.
    pub board: Option<String>,
    pub input: Option<String>,
    pub source: String,
}

/// So many results come from this version of a problem.
#[derive(Deserialize)]
pub struct VersionCount {
    pub version: String,
    pub count: i64,
    pub latest: SubmissionId,
}
