//! A jury's rejudges, whose results are held until it has seen them.

use gridjudge_problem::Verdict;
use serde::Deserialize;

use super::note_act;
use crate::model::{Conflict, Moment, ProblemId, Record, RejudgeId, Result, SetId, SubmissionId};
use crate::store::jobs::{self, REJUDGES, UNLEASED};
use crate::store::submissions::store_result;
use crate::store::users::lock_names;
use crate::store::{Database, Transaction, sql};

impl Database {
    /// Of a problem's entries, or of only one of them.
    pub async fn start_trial(
        &self,
        contest: &SetId,
        (problem, version): (&ProblemId, &str),
        only: Option<SubmissionId>,
        [juror, what]: [&str; 2],
    ) -> Result<RejudgeId> {
        let (mut transaction, now) = (self.begin().await?, Moment::now());
        lock_names(&mut transaction).await?;
        let held = sql!(
            "SELECT id FROM rejudges WHERE set_id = $1 AND problem = $2 AND state = 'held'",
            contest,
            problem
        );
        if let Some(id) = transaction.column::<RejudgeId>(held).await?.pop() {
            return Err(
                Conflict.because(format!("apply or drop rejudge {id} of this problem first"))
            );
        }
        let insert = "INSERT INTO rejudges (problem, version, created_at, set_id, state) VALUES ($1, $2, $3, $4, 'held') RETURNING id";
        let id: RejudgeId = transaction.value(sql!(insert, problem, version, now, contest)).await?;
        let turn = jobs::last_turn(&mut transaction, REJUDGES).await?;
        const CHOSEN: &str = "FROM submissions JOIN entries ON submission_id = id WHERE set_id = $1 AND problem = $2 AND id = COALESCE($3, id)";
        // A first judging that is under way may have the old version, so it starts again, and still counts at once.
        let queue = format!(
            "INSERT INTO jobs (submission_id, owner, problem, language, turn, queued_at, is_practice, is_trial)
             SELECT id, $4, problem, language, $5 + ROW_NUMBER() OVER (ORDER BY id), $6, 0, 1 {CHOSEN}
             ON CONFLICT (submission_id) DO UPDATE SET {UNLEASED}"
        );
        transaction.run(sql!(queue, contest, problem, only, REJUDGES, turn, now)).await?;
        let note = format!(
            "INSERT INTO rejudged (submission_id, rejudge_id, old_verdict, old_score) SELECT id, $4, verdict, score {CHOSEN} AND verdict IS NOT NULL"
        );
        transaction.run(sql!(note, contest, problem, only, id)).await?;
        note_act(&mut transaction, contest, juror, &format!("started rejudge {id}, of {what}"))
            .await?;
        transaction.commit().await.map(|()| id)
    }

    /// Gives the entries their held results, or forgets those.
    pub async fn settle_trial(
        &self,
        contest: &SetId,
        id: RejudgeId,
        applies: bool,
        [juror, what]: [&str; 2],
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Held {
            submission_id: SubmissionId,
            result: String,
        }
        let mut transaction = self.begin().await?;
        let settle =
            "UPDATE rejudges SET state = $3 WHERE set_id = $1 AND id = $2 AND state = 'held'";
        if transaction
            .run(sql!(settle, contest, id, if applies { "applied" } else { "dropped" }))
            .await?
            == 0
        {
            return Err(Conflict.because("this rejudge has been applied or dropped already"));
        }
        let held = sql!(
            "SELECT submission_id, result FROM rejudged WHERE rejudge_id = $1 AND result IS NOT NULL",
            id
        );
        for Held { submission_id, result } in
            transaction.rows(held).await?.into_iter().filter(|_| applies)
        {
            store_result(&mut transaction, submission_id, &serde_json::from_str(&result)?).await?;
        }
        for tidy in [
            "DELETE FROM jobs WHERE is_trial = 1 AND submission_id IN (SELECT submission_id FROM rejudged WHERE rejudge_id = $1)",
            "DELETE FROM rejudged WHERE rejudge_id = $1 AND new_verdict IS NULL",
            "UPDATE rejudged SET result = NULL WHERE rejudge_id = $1",
        ] {
            transaction.run(sql!(tidy, id)).await?;
        }
        note_act(&mut transaction, contest, juror, what).await?;
        transaction.commit().await
    }
}

pub(in crate::store) async fn hold_result(
    transaction: &mut Transaction,
    id: SubmissionId,
    record: &Record,
) -> Result<()> {
    let judgement = &record.judgement;
    let cause = (judgement.verdict == Verdict::JE).then_some(&*judgement.message);
    let update = "UPDATE rejudged SET new_verdict = $2, new_score = $3, cause = $4, result = $5 WHERE submission_id = $1 AND new_verdict IS NULL";
    transaction
        .run(sql!(
            update,
            id,
            judgement.verdict,
            judgement.score,
            cause,
            &*serde_json::to_string(record)?
        ))
        .await
        .map(drop)
}
