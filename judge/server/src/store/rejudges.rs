//! Judging a problem's submissions again, and what came of it.

use super::jobs::{self, REJUDGES, UNLEASED};
use super::submissions::store_result;
use super::users::lock_user;
use super::{Database, sql};
use crate::model::{
    Change, Moment, ProblemId, Record, Rejudge, RejudgeId, Result, SetId, Slice, StoredAnswer,
    SubmissionId, Unjudged, VersionCount,
};

const CHANGED: &str =
    "new_verdict <> 'JE' AND (new_verdict <> old_verdict OR new_score <> old_score)";
const FAILED: &str = "new_verdict = 'JE'";

impl Database {
    /// Queues a problem's programs again, and marks its games and challenges. Gives the rejudge's id.
    pub async fn start_rejudge(&self, problem: &ProblemId, version: &str) -> Result<RejudgeId> {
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
             ON CONFLICT (submission_id) DO UPDATE SET {UNLEASED}, is_trial = 0"
        );
        transaction.run(sql!(queue, problem, REJUDGES, turn, now)).await?;
        let note = "INSERT INTO rejudged (submission_id, rejudge_id, old_verdict, old_score)
                    SELECT id, $2, verdict, score FROM submissions
                    WHERE problem = $1 AND kind <> 'runs' AND verdict IS NOT NULL";
        transaction.run(sql!(note, problem, id)).await?;
        transaction.commit().await.map(|()| id)
    }

    /// The results that come from none of these versions. Each version costs one seek in an index.
    pub async fn other_versions(
        &self,
        problem: &ProblemId,
        current: &[String],
    ) -> Result<Vec<VersionCount>> {
        const OWN: &str = "FROM submissions WHERE kind <> 'runs' AND problem = $1 AND version";
        let (mut others, mut after) = (Vec::new(), String::new());
        let next = format!("SELECT version {OWN} > $2 ORDER BY version LIMIT 1");
        while let Some(version) =
            self.column::<String>(sql!(next.clone(), problem, &*after)).await?.pop()
        {
            if !current.contains(&version) {
                let count = format!(
                    "SELECT version, COUNT(*) AS count, MAX(id) AS latest {OWN} = $2 GROUP BY version"
                );
                others.extend(self.rows(sql!(count, problem, &*version)).await?);
            }
            after = version;
        }
        Ok(others)
    }

    pub async fn waiting(&self) -> Result<Vec<Unjudged>> {
        self.rows(sql!("SELECT problem, COUNT(*) AS count, MAX(submission_id) AS latest FROM jobs GROUP BY problem")).await
    }

    /// Those on which the judge failed.
    pub async fn unjudged(&self) -> Result<Vec<Unjudged>> {
        let statement = "SELECT problem, COUNT(*) AS count, MAX(id) AS latest FROM submissions
                         WHERE verdict = 'JE' AND kind <> 'runs' GROUP BY problem ORDER BY problem";
        self.rows(sql!(statement)).await
    }

    /// A contest's own, or those of no contest. The newest first; or only the one with this id.
    pub async fn rejudges(
        &self,
        contest: Option<&SetId>,
        id: Option<RejudgeId>,
    ) -> Result<Vec<Rejudge>> {
        let count = "SELECT COUNT(*) FROM rejudged WHERE rejudge_id = id";
        let statement = format!(
            "SELECT *, ({count}) AS submissions, ({count} AND new_verdict IS NOT NULL) AS judged,
                 ({count} AND {CHANGED}) AS changed, ({count} AND {FAILED}) AS failed,
                 (SELECT MIN(cause) FROM rejudged WHERE rejudge_id = id) AS cause
             FROM rejudges WHERE id = COALESCE($1, id) AND COALESCE(set_id, '') = COALESCE($2, '') ORDER BY id DESC LIMIT 10"
        );
        self.rows(sql!(statement, id, contest)).await
    }

    pub async fn changes(&self, rejudge: RejudgeId, slice: Slice) -> Result<Vec<Change>> {
        let statement = format!(
            "SELECT r.*, u.name AS user_name
             FROM rejudged r JOIN submissions s ON s.id = submission_id JOIN users u ON u.id = s.user_id
             WHERE rejudge_id = $1 AND ({CHANGED} OR {FAILED}) ORDER BY submission_id LIMIT $2 OFFSET $3"
        );
        self.rows(sql!(statement, rejudge, slice.limit, slice.offset)).await
    }

    /// Some of the games and answers to challenges that await a rejudge, with ids above `after`.
    pub async fn answers_to_check(&self, after: SubmissionId) -> Result<Vec<StoredAnswer>> {
        let statement = "SELECT id, user_id, problem, board, input, source FROM submissions JOIN contents ON submission_id = id
                         WHERE kind <> 'programs' AND id IN (
                             SELECT submission_id FROM rejudged WHERE new_verdict IS NULL AND submission_id > $1)
                         ORDER BY id LIMIT 100";
        self.rows(sql!(statement, after)).await
    }

    pub async fn store_check(&self, answer: &StoredAnswer, record: &Record) -> Result<()> {
        let mut transaction = self.begin().await?;
        lock_user(&mut transaction, answer.user_id).await?;
        store_result(&mut transaction, answer.id, record).await?;
        transaction.commit().await
    }
}
