//! Judging a problem's submissions again, and what came of it.

use super::jobs::{self, REJUDGES, UNLEASED};
use super::submissions::store_result;
use super::users::lock_user;
use super::{Database, sql};
use crate::model::{
    Change, Moment, Record, Rejudge, RejudgeId, Result, Slice, StoredGame, SubmissionId, Unjudged,
};

const CHANGED: &str =
    "new_verdict IS NOT NULL AND (new_verdict <> old_verdict OR new_score <> old_score)";

impl Database {
    /// Queues a problem's programs again, and marks its games for a replay. Gives the rejudge's id.
    pub async fn start_rejudge(&self, problem: &str, version: &str) -> Result<RejudgeId> {
        let (mut transaction, now) = (self.begin().await?, Moment::now());
        let insert =
            "INSERT INTO rejudges (problem, version, created_at) VALUES ($1, $2, $3) RETURNING id";
        let id: RejudgeId = transaction.value(sql!(insert, problem, version, now)).await?;
        let turn = jobs::last_turn(&mut transaction, REJUDGES).await?;
        // A job that is under way may have the old version, so it starts again too.
        let queue = format!(
            "INSERT INTO jobs (submission_id, owner, problem, language, turn, queued_at)
             SELECT id, $2, problem, language, $3 + ROW_NUMBER() OVER (ORDER BY id), $4
             FROM submissions WHERE problem = $1 AND kind = 'programs'
             ON CONFLICT (submission_id) DO UPDATE SET {UNLEASED}"
        );
        transaction.run(sql!(queue, problem, REJUDGES, turn, now)).await?;
        let note = "INSERT INTO rejudged (submission_id, rejudge_id, old_verdict, old_score)
                    SELECT id, $2, verdict, score FROM submissions
                    WHERE problem = $1 AND kind IN ('programs', 'games') AND verdict IS NOT NULL";
        transaction.run(sql!(note, problem, id)).await?;
        transaction.commit().await.map(|()| id)
    }

    pub async fn unjudged(&self) -> Result<Vec<Unjudged>> {
        let statement = "SELECT problem, COUNT(*) AS count, MAX(id) AS latest FROM submissions
                         WHERE verdict = 'JE' AND kind <> 'runs' GROUP BY problem ORDER BY problem";
        self.rows(sql!(statement)).await
    }

    /// The newest first; or only the one with this id.
    pub async fn rejudges(&self, id: Option<RejudgeId>) -> Result<Vec<Rejudge>> {
        let count = "SELECT COUNT(*) FROM rejudged WHERE rejudge_id = id";
        let statement = format!(
            "SELECT *, ({count}) AS submissions, ({count} AND new_verdict IS NOT NULL) AS judged,
                 ({count} AND {CHANGED}) AS changed
             FROM rejudges WHERE id = COALESCE($1, id) ORDER BY id DESC LIMIT 10"
        );
        self.rows(sql!(statement, id)).await
    }

    pub async fn changes(&self, rejudge: RejudgeId, slice: Slice) -> Result<Vec<Change>> {
        let statement = format!(
            "SELECT r.*, u.name AS user_name
             FROM rejudged r JOIN submissions s ON s.id = submission_id JOIN users u ON u.id = s.user_id
             WHERE rejudge_id = $1 AND {CHANGED} ORDER BY submission_id LIMIT $2 OFFSET $3"
        );
        self.rows(sql!(statement, rejudge, slice.limit, slice.offset)).await
    }

    /// Some of the games that await their replay, with ids above `after`.
    pub async fn games_to_replay(&self, after: SubmissionId) -> Result<Vec<StoredGame>> {
        let statement = "SELECT id, user_id, problem, board, source
                         FROM submissions JOIN contents ON submission_id = id
                         WHERE kind = 'games' AND id IN (
                             SELECT submission_id FROM rejudged WHERE new_verdict IS NULL AND submission_id > $1)
                         ORDER BY id LIMIT 100";
        self.rows(sql!(statement, after)).await
    }

    pub async fn store_replay(&self, game: &StoredGame, record: &Record) -> Result<()> {
        let mut transaction = self.begin().await?;
        lock_user(&mut transaction, game.user_id).await?;
        store_result(&mut transaction, game.id, record).await?;
        transaction.commit().await
    }
}
