//! What a teacher decides for single people: more time, other points, and comments.

use gridjudge_standings::{Deadline, is_same_group};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moment, ProblemId, SetId, SubmissionId, UserId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Extension {
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub set_id: SetId,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub user_id: Option<UserId>,
    #[serde(rename(deserialize = "user_name"), default)]
    pub user: Option<String>,
    #[serde(rename(deserialize = "for_group"))]
    pub group: Option<String>,
    pub due: Option<Moment>,
    pub closes: Option<Moment>,
    pub granted_by: String,
    pub granted_at: Moment,
}

impl Extension {
    pub fn is_for(&self, user: UserId, groups: &[String]) -> bool {
        let is_in = |group: &String| groups.iter().any(|own| is_same_group(own, group));
        self.user_id == Some(user) || self.group.as_ref().is_some_and(is_in)
    }

    pub fn deadline(&self) -> Deadline {
        Deadline { due: self.due.map(|due| due.0), closes: self.closes.map(|closes| closes.0) }
    }
}

/// Of these extensions, what one user has in one set.
pub fn extensions_for<'a>(
    all: &'a [Extension],
    set: &'a SetId,
    user: UserId,
    groups: &'a [String],
) -> impl Iterator<Item = Deadline> + 'a {
    all.iter()
        .filter(move |one| one.set_id == *set && one.is_for(user, groups))
        .map(Extension::deadline)
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Adjustment {
    pub user_id: UserId,
    pub problem: ProblemId,
    pub set_id: SetId,
    /// They stand in place of all that was earned.
    pub points: Option<f64>,
    /// For the staff.
    pub reason: String,
    /// For the student.
    pub comment: String,
    pub changed_by: String,
    pub changed_at: Moment,
}

/// The program that stands for one user on one problem: their best, or else their last.
#[derive(Deserialize)]
pub struct CountedProgram {
    pub id: SubmissionId,
    pub user_name: String,
    pub language: Option<String>,
}
