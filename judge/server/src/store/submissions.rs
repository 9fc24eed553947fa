//! What users hand in, and its results.

use gridjudge_grading::Costs;
use gridjudge_problem::Verdict;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::users::lock_user;
use super::{Database, Slice, Transaction, Value, sql, standings};
use crate::clock::Moment;
use crate::judging::Record;
use crate::{Failure, Result};

/// The ways to take on a problem, which rank apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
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

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        kind.name().into()
    }
}

impl From<Verdict> for Value {
    fn from(verdict: Verdict) -> Self {
        verdict.to_string().as_str().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Judging,
    Done,
}

/// A program as a user sends it.
pub struct NewProgram<'a> {
    pub language: &'a str,
    pub source: &'a str,
    /// Pasted text has none.
    pub file_name: Option<&'a str>,
}

#[derive(Default)]
pub struct NewSubmission<'a> {
    pub user_id: i64,
    pub problem: &'a str,
    pub kind: Kind,
    pub language: Option<&'a str>,
    pub board: Option<&'a str>,
    pub is_hinted: bool,
    pub is_ranked: bool,
    /// A program, moves or an answer.
    pub source: &'a str,
    /// Under which a program was uploaded.
    pub file_name: Option<&'a str>,
    pub input: Option<&'a str>,
}

/// A submission as lists show it. During a rejudge it has its earlier result.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub id: i64,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub user_id: i64,
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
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
    pub file_name: Option<String>,
    pub input: Option<String>,
    result: Option<String>,
}

impl Contents {
    pub fn record(&self) -> Result<Option<Record>> {
        Ok(self.result.as_deref().map(serde_json::from_str).transpose()?)
    }
}

/// Which submissions a list shows.
#[derive(Default)]
pub struct Filter<'a> {
    pub user_id: Option<i64>,
    pub problem: Option<&'a str>,
    /// Only those with a lower id.
    pub before: Option<i64>,
}

const SUMMARIES: &str = "
    SELECT s.id, s.user_id, u.name AS user_name, s.problem, s.kind, s.language, s.board, s.is_hinted,
        s.created_at, s.verdict, s.score, s.cost, s.moves, s.pushes, s.version, j.progress,
        CASE WHEN j.submission_id IS NULL THEN 'done'
             WHEN j.started_at IS NULL THEN 'queued' ELSE 'judging' END AS status
    FROM submissions s JOIN users u ON u.id = s.user_id LEFT JOIN jobs j ON j.submission_id = s.id";

impl Database {
    pub(crate) async fn submission(&self, id: i64) -> Result<Option<Summary>> {
        self.row(sql!(format!("{SUMMARIES} WHERE s.id = $1"), id)).await
    }

    pub(crate) async fn contents(&self, id: i64) -> Result<Contents> {
        let statement = sql!("SELECT * FROM contents WHERE submission_id = $1", id);
        self.row(statement).await?.ok_or_else(|| Failure::not_found("this run has been deleted"))
    }

    /// The newest first.
    pub(crate) async fn submissions(
        &self,
        filter: &Filter<'_>,
        slice: Slice,
    ) -> Result<Vec<Summary>> {
        let mut statement = sql!(
            format!("{SUMMARIES} WHERE s.kind <> 'runs' AND s.id < $1"),
            filter.before.unwrap_or(i64::MAX),
            slice.limit,
            slice.offset,
        );
        // Each combination is a statement of its own, so that it gets its own index.
        let conditions = [
            ("user_id", filter.user_id.map(Value::from)),
            ("problem", filter.problem.map(Value::from)),
        ];
        for (column, value) in conditions {
            if let Some(value) = value {
                statement.values.push(value);
                *statement.text.to_mut() +=
                    &format!(" AND s.{column} = ${}", statement.values.len());
            }
        }
        *statement.text.to_mut() += " ORDER BY s.id DESC LIMIT $2 OFFSET $3";
        self.rows(statement).await
    }

    /// The language of a user's latest program.
    pub(crate) async fn last_language(&self, user_id: i64) -> Result<Option<String>> {
        let statement = "SELECT language FROM submissions WHERE user_id = $1 AND kind = 'programs'
                         ORDER BY id DESC LIMIT 1";
        Ok(self.column(sql!(statement, user_id)).await?.pop())
    }

    /// Stores a submission that has been judged already.
    pub(crate) async fn add_judged(&self, new: &NewSubmission<'_>, record: &Record) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let id = insert(&mut transaction, new).await?;
        store_result(&mut transaction, id, record).await?;
        transaction.commit().await.map(|()| id)
    }

    pub(crate) async fn remove_runs_before(&self, moment: Moment) -> Result<()> {
        let statement = "DELETE FROM submissions WHERE kind = 'runs' AND created_at < $1";
        self.run(sql!(statement, moment)).await.map(drop)
    }
}

/// Locks the user, and gives the new submission's id.
pub(super) async fn insert(transaction: &mut Transaction, new: &NewSubmission<'_>) -> Result<i64> {
    lock_user(transaction, new.user_id).await?;
    let submission = sql!(
        "INSERT INTO submissions (user_id, problem, kind, language, board, is_hinted, is_ranked, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id",
        new.user_id,
        new.problem,
        new.kind,
        new.language,
        new.board,
        new.is_hinted,
        new.is_ranked,
        Moment::now(),
    );
    let id: i64 = transaction.value(submission).await?;
    let contents = sql!(
        "INSERT INTO contents (submission_id, source, file_name, input) VALUES ($1, $2, $3, $4)",
        id,
        new.source,
        new.file_name,
        new.input
    );
    transaction.run(contents).await.map(|_| id)
}

/// Gives a submission its result, and brings the standings into line. Its user is locked.
pub(super) async fn store_result(
    transaction: &mut Transaction,
    id: i64,
    record: &Record,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Updated {
        user_id: i64,
        problem: String,
        kind: Kind,
        is_ranked: bool,
    }
    let (judgement, worth) = (&record.judgement, record.worth());
    let rejudged = sql!(
        "UPDATE rejudged SET new_verdict = $2, new_score = $3 WHERE submission_id = $1 AND new_verdict IS NULL",
        id,
        judgement.verdict,
        judgement.score,
    );
    transaction.run(rejudged).await?;
    // The judge's fault in a rejudge must not cost anyone the result that they had.
    let update = sql!(
        "UPDATE submissions SET verdict = $2, score = $3, merit = $4, points = $5, cost = $6, moves = $7,
             pushes = $8, version = $9, judged_at = $10
         WHERE id = $1 AND ($2 <> 'JE' OR COALESCE(verdict, 'JE') = 'JE')
         RETURNING user_id, problem, kind, is_ranked",
        id,
        judgement.verdict,
        judgement.score,
        worth.map(|worth| worth.merit),
        worth.map(|worth| worth.points),
        judgement.costs.cost,
        judgement.costs.counts.get("moves").copied(),
        judgement.costs.counts.get("pushes").copied(),
        record.version.as_deref(),
        Moment::now(),
    );
    let Some(updated) = transaction.row::<Updated>(update).await? else { return Ok(()) };
    let result = serde_json::to_string(record)?;
    let contents = sql!("UPDATE contents SET result = $2 WHERE submission_id = $1", id, &*result);
    transaction.run(contents).await?;
    if updated.is_ranked {
        standings::recompute(transaction, updated.user_id, &updated.problem, updated.kind).await?;
    }
    Ok(())
}
