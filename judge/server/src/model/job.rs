//! Jobs, those who judge them, and rejudges.

use std::time::Duration;

use gridjudge_grading::Isolation;
use gridjudge_problem::Verdict;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moment, RejudgeId, SubmissionId, Ticket, UserId};

/// A job whose worker is silent for this long goes to another.
pub const LEASE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Deserialize)]
pub struct Job {
    pub submission_id: SubmissionId,
    pub owner: UserId,
    pub problem: String,
    pub language: String,
    pub turn: i64,
    pub queued_at: Moment,
    /// How many attempts started and were never heard of again.
    pub deaths: i64,
    pub ticket: Option<Ticket>,
    pub is_remote: bool,
    pub lease_until: Option<Moment>,
    pub started_at: Option<Moment>,
    pub worker: Option<String>,
}

/// A job that has just been leased, with what is to be judged.
#[derive(Deserialize)]
pub struct Lease {
    pub ticket: Ticket,
    pub source: String,
    pub file_name: Option<String>,
    pub input: Option<String>,
}

/// The jobs in one language.
#[derive(Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Backlog {
    pub language: String,
    pub queued: usize,
    pub judging: usize,
    /// When the one that has waited longest came.
    pub oldest: Option<Moment>,
}

/// A worker, or a server's own threads.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Presence)]
pub struct WorkerInfo {
    pub name: String,
    /// How many jobs it takes at once: 0 while it is stopping, or cannot use its disk.
    pub slots: usize,
    pub languages: Vec<String>,
    /// `full`, `partial` or `none`.
    #[schema(value_type = String)]
    pub isolation: Isolation,
    pub version: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Rejudge {
    pub id: RejudgeId,
    pub problem: String,
    #[serde(rename(serialize = "problem_version"))]
    pub version: String,
    pub created_at: Moment,
    pub submissions: i64,
    /// How many have their new result.
    pub judged: i64,
    /// How many of those have another verdict or score.
    pub changed: i64,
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
}

/// A problem's programs and games that have no result but `JE`, and so count as nothing in grades.
#[derive(Deserialize)]
pub struct Unjudged {
    pub problem: String,
    pub count: i64,
    pub latest: SubmissionId,
}

/// A game that a rejudge has yet to replay.
#[derive(Deserialize)]
pub struct StoredGame {
    pub id: SubmissionId,
    pub user_id: UserId,
    pub problem: String,
    pub board: String,
    pub source: String,
}
