//! Who takes part in a contest, and what they and the jury send.

use gridjudge_contest::Team;
use gridjudge_problem::Verdict;
use gridjudge_standings::scoreboard::{Outcome, Ruling};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::{ClarificationId, Moment, ProblemId, SetId, SubmissionId, UserId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Membership {
    pub set_id: SetId,
    pub team_id: Option<String>,
    pub is_jury: bool,
    /// Of their latest virtual run.
    pub virtual_start: Option<Moment>,
}

/// An account in a team or on the jury.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Member {
    pub user_id: UserId,
    pub name: String,
    pub team_id: Option<String>,
    pub is_jury: bool,
    /// The contest made the account, so its jury may set the password.
    pub is_own: bool,
    pub is_from_file: bool,
    /// Of the password that the contest's files last gave.
    pub file_hash: Option<String>,
}

/// A member to enter, whose account is made if it has no id yet.
pub struct NewMember {
    pub member: Member,
    pub password_hash: Option<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct StoredTeam {
    #[serde(rename = "record", deserialize_with = "json")]
    pub team: Team,
    /// Whoever knows it may join.
    pub code: Option<String>,
}

/// A team's submission, with the jury's verdict in place of the judge's.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Entry {
    pub id: SubmissionId,
    pub team_id: String,
    pub problem: ProblemId,
    /// Empty for handed-in answers.
    pub language: String,
    pub created_at: Moment,
    pub judged_at: Option<Moment>,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub cost: Option<u64>,
    #[serde(deserialize_with = "json")]
    pub group_scores: Vec<(String, f64)>,
    pub is_ignored: bool,
    /// For the jury's ruling, if there is one.
    pub reason: Option<String>,
    pub has_balloon: bool,
}

impl Entry {
    /// `None` until it is judged, and after a judge error.
    pub fn outcome(&self) -> Option<Outcome> {
        let ruling = match self.verdict? {
            Verdict::JE => return None,
            Verdict::AC => Ruling::Accepted,
            Verdict::CE => Ruling::Excused,
            _ => Ruling::Rejected,
        };
        let (groups, cost) = (self.group_scores.clone(), self.cost.map(|cost| cost as f64));
        Some(Outcome { ruling, score: self.score.unwrap_or(0.0), groups, cost })
    }
}

/// The jury's word on an entry.
#[derive(Clone, Copy, PartialEq)]
pub enum JuryRuling {
    /// The judge's result stands.
    None,
    Ignored,
    Verdict(Verdict, Option<f64>),
}

/// With neither team, it is from the jury to everyone.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Clarification {
    pub id: ClarificationId,
    pub from_team: Option<String>,
    pub to_team: Option<String>,
    pub reply_to: Option<ClarificationId>,
    /// The contest's id for it.
    pub problem: Option<String>,
    pub text: String,
    pub created_at: Moment,
}

#[derive(Deserialize)]
pub struct JuryAct {
    pub juror: String,
    /// Such as `thawed the scoreboard`.
    pub what: String,
    pub created_at: Moment,
}

/// Reads a column that holds JSON.
fn json<'de, D: Deserializer<'de>, T: DeserializeOwned>(column: D) -> Result<T, D::Error> {
    serde_json::from_str(&String::deserialize(column)?).map_err(D::Error::custom)
}
