//! Enters what becomes of a leased job, whoever judges it.

use std::sync::Arc;
use std::time::Instant;

use gridjudge_problem::Verdict;

use crate::model::{Job, LEASE, ProblemId, Record, Result, SubmissionId, Ticket};
use crate::queue::RemoteWorkers;
use crate::queue::protocol::Report;
use crate::services::Site;
use crate::store::in_time;

/// A job that keeps killing workers must end. A server is more often killed for other reasons,
/// such as a host's restarts, and so gets more tries.
const REMOTE_DEATHS: i64 = 3;
const LOCAL_DEATHS: i64 = 10;
/// Jobs with this many deaths run one at a time, so that one cannot take others with it again.
pub const SUSPECT_DEATHS: i64 = REMOTE_DEATHS - 1;

impl Site {
    /// Enters the reports of remote workers, for as long as the server runs.
    pub async fn attend(self: Arc<Self>, remote: Arc<RemoteWorkers>) {
        let (site, sender) = (self.clone(), remote.clone());
        let listen = remote.listen(move |report| site.clone().note_report(sender.clone(), report));
        let prepare = remote.keep_prepared(|| self.database.release_unstarted());
        if let (Err(cause), ()) = tokio::join!(listen, prepare) {
            tracing::error!(%cause, "workers cannot be heard");
        }
    }

    async fn note_report(
        self: Arc<Self>,
        remote: Arc<RemoteWorkers>,
        report: Report,
    ) -> Result<bool> {
        match report {
            Report::Started { ticket, worker } => {
                let job = self.database.start_job(ticket, &worker).await?;
                Ok(job.inspect(|job| self.note_started(job)).is_some())
            }
            Report::Progress { ticket, submission, letters } => {
                self.note_progress(ticket, submission, &letters).await
            }
            Report::Finished { ticket, record } => {
                self.note_result(ticket, &remote.unpack(record).await?).await
            }
            Report::GivenBack { ticket, cause, missing } => {
                if let Some(hash) = missing {
                    remote.forget_file(&hash).await;
                }
                self.note_given_back(ticket, &cause).await.map(|()| true)
            }
        }
    }

    pub fn note_started(&self, job: &Job) {
        self.metrics.job_started(job.queued_at.elapsed());
        self.signals.note_change(job.submission_id);
    }

    /// Tells whether the ticket still holds.
    pub async fn note_progress(
        &self,
        ticket: Ticket,
        submission: SubmissionId,
        letters: &str,
    ) -> Result<bool> {
        let start = Instant::now();
        let holds = in_time(self.database.renew(ticket, letters)).await;
        // The lease counts from before the wait, which was not the worker's fault.
        if start.elapsed() > LEASE / 2 {
            self.signals.note_outage();
        }
        self.signals.note_change(submission);
        holds.inspect_err(|_| self.signals.note_outage())
    }

    /// Tells whether the result counts: only the first for the current ticket does.
    pub async fn note_result(&self, ticket: Ticket, record: &Record) -> Result<bool> {
        let finished = in_time(self.database.finish(ticket, record)).await;
        let Some(job) = finished.inspect_err(|_| self.signals.note_outage())? else {
            return Ok(false);
        };
        self.signals.work.notify_one();
        match job.is_trial {
            true => self.signals.note_trial_result(),
            false => self.signals.note_change(job.submission_id),
        }
        let (verdict, took) =
            (record.judgement.verdict, job.started_at.map(|start| start.elapsed()));
        self.metrics.job_finished(verdict, took);
        let Job {
            submission_id: SubmissionId(submission),
            problem: ProblemId(problem),
            language,
            worker,
            ..
        } = job;
        if verdict == Verdict::JE {
            let cause = &record.judgement.message;
            tracing::error!(submission, problem, worker, cause, "judge error");
        }
        let ms = took.map(|took| took.as_millis() as u64);
        tracing::info!(submission, problem, language, %verdict, worker, ms, "judged");
        Ok(true)
    }

    pub async fn note_given_back(&self, ticket: Ticket, cause: &str) -> Result<()> {
        tracing::warn!(cause, "a job goes back into the queue");
        in_time(self.database.release(ticket)).await?;
        self.signals.work.notify_one();
        Ok(())
    }

    /// Nothing more will be heard of this job's attempt.
    pub async fn note_abandoned(&self, job: &Job) -> Result<()> {
        let (Some(ticket), Some(lease_until)) = (job.ticket, job.lease_until) else {
            return Ok(());
        };
        let most = if job.is_remote { REMOTE_DEATHS } else { LOCAL_DEATHS };
        if job.started_at.is_some() && job.deaths + 1 >= most {
            let cause = format!("{} workers in turn died while they judged it", job.deaths + 1);
            return self.note_result(ticket, &Record::judge_error(cause)).await.map(drop);
        }
        if self.database.expire(ticket, lease_until).await? && job.started_at.is_some() {
            self.metrics.attempt_lost();
            self.signals.note_change(job.submission_id);
            let (submission, worker) = (job.submission_id.0, job.worker.as_deref());
            tracing::warn!(
                submission,
                worker,
                "the worker fell silent, so its job goes to another"
            );
        }
        Ok(())
    }
}
