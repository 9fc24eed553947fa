//! Jobs, and those who judge them.

use std::time::Duration;

use gridjudge_grading::{Isolation, SentWork};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moment, SubmissionId, Ticket, UserId};
use crate::model::ProblemId;

/// A job whose worker is silent for this long goes to another.
pub const LEASE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Deserialize)]
pub struct Job {
    pub submission_id: SubmissionId,
    pub owner: UserId,
    pub problem: ProblemId,
    /// Empty for handed-in answers.
    pub language: String,
    /// It comes after all jobs of contests.
    pub is_practice: bool,
    /// Its result is held until a jury applies it.
    pub is_trial: bool,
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
    #[serde(skip)]
    pub work: SentWork,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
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
