//! Leaderboards and counts, as pages show them.

use gridjudge_grading::Costs;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CostFields, Kind, Moment, SubmissionId, UserId};
use crate::model::{ProblemId, SetId, User};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Place)]
pub struct RankedRow {
    /// From 1. Of equal scores, the one reached first ranks first.
    #[serde(default)]
    pub rank: i64,
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    /// Points: the best program or challenge, or the sum over the boards or the problems.
    pub score: f64,
    /// How many boards or problems are solved.
    pub solved: i64,
    #[serde(flatten)]
    #[schema(value_type = CostFields)]
    pub costs: Costs,
    /// When the score was reached.
    pub at: Moment,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub sort_key: f64,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub submission_id: SubmissionId,
}

/// How far one user has come with a problem, in one kind.
#[derive(Debug, Deserialize)]
pub struct Standing {
    pub user_id: UserId,
    pub problem: ProblemId,
    pub set_id: SetId,
    pub kind: Kind,
    pub solutions: i64,
    pub score: Option<f64>,
    /// What it adds to its set's total.
    pub in_set: Option<f64>,
    pub before_penalty: Option<f64>,
    pub days_late: u32,
    /// The one that reached the score.
    pub submission_id: Option<SubmissionId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = Tally)]
pub struct ProblemStats {
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub problem: ProblemId,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub set_id: SetId,
    pub kind: Kind,
    /// Judged submissions.
    pub tries: i64,
    /// Accepted submissions.
    pub solutions: i64,
    pub solvers: i64,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Solver)]
pub struct FirstSolve {
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    pub kind: Kind,
    pub at: Moment,
}

/// What a leaderboard is of, and whose rows it shows.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub set: &'a SetId,
    /// Without one it is of the whole set.
    pub problem: Option<&'a ProblemId>,
    pub audience: Audience,
    /// Their own row is always shown.
    pub viewer: Option<UserId>,
}

impl Scope<'_> {
    /// Whether the viewer sees those whom they compete with, so that their rank means something.
    pub fn shows_rivals(&self, viewer: Option<&User>) -> bool {
        self.audience == Audience::Everyone
            || (self.audience == Audience::Unlisted && !viewer.is_some_and(|user| user.is_listed))
    }
}

/// Whose scores a viewer sees, besides their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    /// Those who are on no class list.
    Unlisted,
    Nobody,
}

/// Some of one user's work on a problem, in so far as it puts a grade in doubt.
#[derive(Deserialize)]
pub struct Doubt {
    pub user_id: UserId,
    pub version: Option<String>,
    pub is_waiting: bool,
    pub has_failed: bool,
    /// When the earliest such work was sent.
    pub first_sent: Moment,
}
