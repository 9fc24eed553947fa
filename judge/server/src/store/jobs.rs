//! The queue. A job is leased under a random ticket, and only that ticket can finish it, once.
//!
//! Users take turns: a new job comes one turn after its owner's last, or else one after the turn
//! that is being served. So a flood stretches into the future, and others step in ahead of it.
//! The jobs of contests come before all practice.

use super::users::lock_user;
use super::{Database, Transaction, Value, contests, sql, submissions};
use crate::model::{
    Backlog, Job, LEASE, Lease, Moment, NewSubmission, Record, Result, SubmissionId, Ticket, UserId,
};
use crate::system::secrets;

/// The owner of all rejudged submissions' jobs, so that a rejudge weighs as one user.
pub(super) const REJUDGES: UserId = UserId(0);

/// What makes a leased job wait again, in its old place.
pub(super) const UNLEASED: &str =
    "ticket = NULL, lease_until = NULL, started_at = NULL, worker = NULL, progress = NULL";

impl Database {
    /// Stores a program with its job. `None` if its user has `most` jobs already.
    pub async fn enqueue(
        &self,
        new: &NewSubmission<'_>,
        most: i64,
    ) -> Result<Option<SubmissionId>> {
        let mut transaction = self.begin().await?;
        let id = submissions::insert(&mut transaction, new).await?;
        let insert = sql!(
            format!(
                "INSERT INTO jobs (submission_id, owner, problem, language, turn, queued_at, is_practice)
                 SELECT $2, $1, $3, $4, {LAST_TURN} + 1, $5, $7 WHERE (SELECT COUNT(*) FROM jobs WHERE owner = $1) < $6"
            ),
            new.user_id,
            id,
            &new.problem,
            new.language,
            Moment::now(),
            most,
            new.team.is_none(),
        );
        if transaction.run(insert).await? == 0 {
            return Ok(None);
        }
        transaction.commit().await.map(|()| Some(id))
    }

    /// The next jobs in these languages, in order, after the one given.
    pub async fn waiting_jobs(
        &self,
        languages: Option<&[String]>,
        after: Option<&Job>,
        limit: i64,
    ) -> Result<Vec<Job>> {
        let (is_practice, turn, id) = after.map_or((false, i64::MIN, SubmissionId(0)), |job| {
            (job.is_practice, job.turn, job.submission_id)
        });
        let mut statement = sql!(
            "SELECT * FROM jobs WHERE ticket IS NULL AND (is_practice, turn, submission_id) > ($4, $1, $2)",
            turn,
            id,
            limit,
            is_practice,
        );
        if let Some(languages) = languages {
            let places: String = (5..5 + languages.len()).map(|n| format!(", ${n}")).collect();
            *statement.text.to_mut() += &format!(" AND language IN (''{places})");
            statement.values.extend(languages.iter().map(|language| Value::from(&**language)));
        }
        *statement.text.to_mut() += " ORDER BY is_practice, turn, submission_id LIMIT $3";
        self.rows(statement).await
    }

    pub async fn leased_jobs(&self) -> Result<Vec<Job>> {
        self.rows(sql!("SELECT * FROM jobs WHERE ticket IS NOT NULL")).await
    }

    pub async fn has_waiting_job(&self, owner: UserId) -> Result<bool> {
        let statement = "SELECT turn FROM jobs WHERE owner = $1 AND ticket IS NULL LIMIT 1";
        self.exists(sql!(statement, owner)).await
    }

    /// Takes a waiting job, unless another server has. With a worker's name, it starts at once.
    pub async fn lease(&self, job: &Job, worker: Option<&str>) -> Result<Option<Lease>> {
        self.take(job, worker, worker.is_some()).await
    }

    /// Takes a waiting job for a server's own threads, which start it once one is free.
    pub async fn reserve(&self, job: &Job, worker: &str) -> Result<Option<Lease>> {
        self.take(job, Some(worker), false).await
    }

    async fn take(&self, job: &Job, worker: Option<&str>, starts: bool) -> Result<Option<Lease>> {
        let (mut transaction, now) = (self.begin().await?, Moment::now());
        let update = sql!(
            "UPDATE jobs SET ticket = $2, lease_until = $3, is_remote = $4, started_at = $5, worker = $6
             WHERE submission_id = $1 AND ticket IS NULL",
            job.submission_id,
            Ticket(secrets::random_number()),
            now.plus(LEASE),
            worker.is_none(),
            starts.then_some(now),
            worker,
        );
        if transaction.run(update).await? == 0 {
            return Ok(None);
        }
        let select = "SELECT ticket, input FROM jobs JOIN contents USING (submission_id) WHERE submission_id = $1";
        let lease: Option<Lease> = transaction.row(sql!(select, job.submission_id)).await?;
        let work = submissions::sent_work(&mut transaction, job.submission_id).await?;
        transaction.commit().await.map(|()| lease.map(|lease| Lease { work, ..lease }))
    }

    /// Gives a published job to the worker that asks first. That one may ask again.
    pub async fn start_job(&self, ticket: Ticket, worker: &str) -> Result<Option<Job>> {
        let (mut transaction, now) = (self.begin().await?, Moment::now());
        let update = "UPDATE jobs SET started_at = $2, lease_until = $3, worker = $4
            WHERE ticket = $1 AND COALESCE(worker, $4) = $4 RETURNING *";
        let job = transaction.row(sql!(update, ticket, now, now.plus(LEASE), worker)).await?;
        transaction.commit().await.map(|()| job)
    }

    /// Renews a lease, and notes the verdicts so far. Tells whether the ticket still holds.
    pub async fn renew(&self, ticket: Ticket, progress: &str) -> Result<bool> {
        // A renewal that has waited for a lock may come after a later one.
        let statement =
            "UPDATE jobs SET lease_until = CASE WHEN lease_until > $2 THEN lease_until ELSE $2 END,
            progress = $3 WHERE ticket = $1";
        Ok(self.run(sql!(statement, ticket, Moment::now().plus(LEASE), progress)).await? == 1)
    }

    /// Puts a job back in its place, with no mark against it.
    pub async fn release(&self, ticket: Ticket) -> Result<()> {
        self.run(sql!(format!("UPDATE jobs SET {UNLEASED} WHERE ticket = $1"), ticket)).await?;
        Ok(())
    }

    /// Takes back the jobs that were published, and that no worker has asked for.
    pub async fn release_unstarted(&self) -> Result<()> {
        let statement =
            format!("UPDATE jobs SET {UNLEASED} WHERE ticket IS NOT NULL AND worker IS NULL");
        self.run(sql!(statement)).await.map(drop)
    }

    /// Puts a job back unless its lease has been renewed since, and tells whether it did.
    pub async fn expire(&self, ticket: Ticket, lease_until: Moment) -> Result<bool> {
        let statement = format!(
            "UPDATE jobs SET {UNLEASED}, deaths = deaths + CASE WHEN started_at IS NULL THEN 0 ELSE 1 END
             WHERE ticket = $1 AND lease_until = $2"
        );
        Ok(self.run(sql!(statement, ticket, lease_until)).await? == 1)
    }

    /// Stores a job's result and ends the job. `None` if the ticket no longer holds.
    pub async fn finish(&self, ticket: Ticket, record: &Record) -> Result<Option<Job>> {
        let mut transaction = self.begin().await?;
        let author =
            "SELECT user_id FROM jobs JOIN submissions ON id = submission_id WHERE ticket = $1";
        for user in transaction.column(sql!(author, ticket)).await? {
            lock_user(&mut transaction, user).await?;
        }
        let delete = sql!("DELETE FROM jobs WHERE ticket = $1 RETURNING *", ticket);
        let Some(job) = transaction.row::<Job>(delete).await? else { return Ok(None) };
        match job.is_trial {
            true => contests::hold_result(&mut transaction, job.submission_id, record).await?,
            false => submissions::store_result(&mut transaction, job.submission_id, record).await?,
        }
        transaction.commit().await.map(|()| Some(job))
    }

    pub async fn backlog(&self) -> Result<Vec<Backlog>> {
        self.rows(sql!(
            "SELECT language, COUNT(*) - COUNT(started_at) AS queued, COUNT(started_at) AS judging,
                 MIN(CASE WHEN started_at IS NULL THEN queued_at END) AS oldest
             FROM jobs GROUP BY language ORDER BY language"
        ))
        .await
    }
}

/// The turn after which the next job of the owner `$1` comes.
const LAST_TURN: &str = "COALESCE(
    (SELECT MAX(turn) FROM jobs WHERE owner = $1),
    (SELECT MAX(turn) FROM jobs WHERE ticket IS NOT NULL),
    (SELECT turn - 1 FROM jobs WHERE ticket IS NULL ORDER BY is_practice, turn LIMIT 1),
    0)";

pub(super) async fn last_turn(transaction: &mut Transaction, owner: UserId) -> Result<i64> {
    transaction.value(sql!(format!("SELECT {LAST_TURN}"), owner)).await
}
