//! What users hand in, and its results.

mod files;
mod migration;

use gridjudge_problem::Verdict;
use serde::Deserialize;

pub(super) use self::files::sent_work;
pub(super) use self::migration::move_programs_to_files;
use super::users::lock_user;
use super::{Database, Sql, Transaction, Value, sql, standings};
use crate::model::{
    Contents, Filter, Kind, Moment, NewSubmission, NotFound, ProblemId, Record, Result, Slice,
    SubmissionId, Summary, UserId,
};

const SUMMARIES: &str = "
    SELECT s.id, s.user_id, u.name AS user_name, s.problem, s.kind, s.board,
        NULLIF(s.language, '') AS language, s.is_hinted,
        s.created_at, COALESCE(e.ruled_verdict, s.verdict) AS verdict,
        CASE WHEN e.ruled_verdict IS NULL THEN s.score ELSE e.ruled_score END AS score,
        e.set_id, e.team_id, COALESCE(e.is_ignored, 0) AS is_ignored, e.reason,
        s.cost, s.moves, s.pushes, s.version, j.progress,
        CASE WHEN j.submission_id IS NULL THEN 'done'
             WHEN j.started_at IS NULL THEN 'queued' ELSE 'judging' END AS status
    FROM submissions s JOIN users u ON u.id = s.user_id LEFT JOIN entries e ON e.submission_id = s.id
        LEFT JOIN jobs j ON j.submission_id = s.id AND j.is_trial = 0";

impl Database {
    pub async fn submission(&self, id: SubmissionId) -> Result<Option<Summary>> {
        self.row(sql!(format!("{SUMMARIES} WHERE s.id = $1"), id)).await
    }

    pub async fn contents(&self, id: SubmissionId) -> Result<Contents> {
        let statement = sql!("SELECT * FROM contents WHERE submission_id = $1", id);
        self.row(statement).await?.ok_or_else(|| NotFound.because("this run has been deleted"))
    }

    /// The newest first.
    pub async fn submissions(
        &self,
        filter: &Filter<'_>,
        problem: Option<&ProblemId>,
        slice: Slice,
    ) -> Result<Vec<Summary>> {
        let (side, order) = if filter.looks_back { (">=", "ASC") } else { ("<", "DESC") };
        let mut statement = sql!(
            format!("{SUMMARIES} WHERE s.kind <> 'runs' AND s.id {side} $1"),
            filter.before.unwrap_or(SubmissionId(i64::MAX)),
            slice.limit,
            slice.offset,
        );
        // Each combination is a statement of its own, so that it gets its own index.
        let conditions =
            [("user_id", filter.user_id.map(Value::from)), ("problem", problem.map(Value::from))];
        for (column, value) in conditions {
            if let Some(value) = value {
                statement.values.push(value);
                *statement.text.to_mut() +=
                    &format!(" AND s.{column} = ${}", statement.values.len());
            }
        }
        *statement.text.to_mut() += &format!(" ORDER BY s.id {order} LIMIT $2 OFFSET $3");
        self.rows(statement).await
    }

    pub async fn authors(&self, ids: &[SubmissionId]) -> Result<Vec<(SubmissionId, UserId)>> {
        #[derive(Deserialize)]
        struct Authored {
            id: SubmissionId,
            user_id: UserId,
        }
        let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
        let statement = sql!(format!("SELECT id, user_id FROM submissions WHERE id IN ({ids})"));
        let rows = self.rows::<Authored>(Sql { is_reused: false, ..statement }).await?;
        Ok(rows.into_iter().map(|row| (row.id, row.user_id)).collect())
    }

    /// The language of a user's latest program.
    pub async fn last_language(&self, user_id: UserId) -> Result<Option<String>> {
        let statement = "SELECT language FROM submissions WHERE user_id = $1 AND kind = 'programs'
             AND language <> '' ORDER BY id DESC LIMIT 1";
        Ok(self.column(sql!(statement, user_id)).await?.pop())
    }

    /// Stores a submission that has been judged already.
    pub async fn add_judged(
        &self,
        new: &NewSubmission<'_>,
        record: &Record,
    ) -> Result<SubmissionId> {
        let mut transaction = self.begin().await?;
        let id = insert(&mut transaction, new).await?;
        store_result(&mut transaction, id, record).await?;
        transaction.commit().await.map(|()| id)
    }

    pub async fn remove_runs_before(&self, moment: Moment) -> Result<()> {
        let statement = "DELETE FROM submissions WHERE kind = 'runs' AND created_at < $1";
        self.run(sql!(statement, moment)).await.map(drop)
    }
}

/// Locks the user, and gives the new submission's id.
pub(super) async fn insert(
    transaction: &mut Transaction,
    new: &NewSubmission<'_>,
) -> Result<SubmissionId> {
    lock_user(transaction, new.user_id).await?;
    let NewSubmission {
        user_id,
        ref problem,
        sent,
        kind,
        language,
        board,
        is_hinted,
        is_ranked,
        ..
    } = *new;
    let text = "INSERT INTO submissions (user_id, problem, kind, language, board, is_hinted, is_ranked, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id";

    let submission =
        sql!(text, user_id, problem, kind, language, board, is_hinted, is_ranked, sent);
    let id: SubmissionId = transaction.value(submission).await?;
    let text = "INSERT INTO contents (submission_id, source, input, stated_language, folder)
        VALUES ($1, $2, $3, $4, $5)";
    let stated_language = new.work.and_then(|work| work.language.as_deref());
    let folder = new.work.and_then(|work| work.folder.as_deref());
    transaction.run(sql!(text, id, new.source, new.input, stated_language, folder)).await?;
    if let Some((contest, team)) = new.team.filter(|_| kind == Kind::Programs) {
        transaction
            .run(sql!(
                "INSERT INTO entries (submission_id, set_id, team_id) VALUES ($1, $2, $3)",
                id,
                contest,
                team
            ))
            .await?;
    }
    let sent = new.work.map_or(&[][..], |work| &work.files);
    let rows = Vec::from_iter(sent.iter().map(|file| files::row(id, &file.name, &file.bytes)));
    transaction.insert(files::TARGET, &rows).await.map(|()| id)
}

/// Gives a submission its result, and brings the standings into line. Its user is locked.
pub(super) async fn store_result(
    transaction: &mut Transaction,
    id: SubmissionId,
    record: &Record,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Updated {
        user_id: UserId,
        problem: ProblemId,
        is_ranked: bool,
    }
    let (judgement, score) = (&record.judgement, record.score());
    let rejudged = "UPDATE rejudged SET new_verdict = $2, new_score = $3, cause = $4 WHERE submission_id = $1 AND new_verdict IS NULL";
    let cause = (judgement.verdict == Verdict::JE).then_some(&*judgement.message);
    transaction.run(sql!(rejudged, id, judgement.verdict, judgement.score, cause)).await?;
    // The judge's fault in a rejudge must not cost anyone the result that they had.
    let update = sql!(
        "UPDATE submissions SET verdict = $2, score = $3, merit = $4, cost = $5, moves = $6, pushes = $7,
             version = $8, judged_at = $9
         WHERE id = $1 AND ($2 <> 'JE' OR COALESCE(verdict, 'JE') = 'JE')
         RETURNING user_id, problem, is_ranked",
        id,
        judgement.verdict,
        judgement.score,
        score.map(|score| score.sort_key),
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
        return standings::recompute(transaction, updated.user_id, &updated.problem).await;
    }
    let groups = serde_json::to_string(&record.group_scores())?;
    transaction
        .run(sql!("UPDATE entries SET group_scores = $2 WHERE submission_id = $1", id, &*groups))
        .await?;
    // A result that a jury still holds is older than this one.
    transaction
        .run(sql!("UPDATE rejudged SET result = NULL WHERE submission_id = $1", id))
        .await
        .map(drop)
}
