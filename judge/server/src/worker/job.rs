//! One task on a worker, from asking for it to having its result stored.

use std::time::{Duration, Instant};

use async_nats::connection::State as Connection;
use gridjudge_problem::Verdict;
use tokio::task::block_in_place;

use super::{Slot, Worker};
use crate::model::{LEASE, Moment, Record, Result, SubmissionId};
use crate::queue::objects::{FetchError, Payload};
use crate::queue::protocol::{REPORTS, Reply, Report, encode};
use crate::task::{Progress, Task};

const RETRY: Duration = Duration::from_millis(300);
/// A task as young as this is hardly ever stale, so work begins while a server is being asked.
const FRESH: Duration = Duration::from_millis(500);
const BEAT_PATIENCE: Duration = Duration::from_millis(500);
/// How long a worker that is stopping tries to reach a server.
const LAST_TRIES: Duration = Duration::from_secs(20);
/// How long it takes no job after its disk has failed, and none in a language that has.
const DISK_REST: Duration = Duration::from_secs(5);
const LANGUAGE_REST: Duration = Duration::from_secs(60);

struct Refusal {
    cause: String,
    missing: Option<String>,
}

pub async fn attend(slot: Slot, payload: Payload) {
    let worker = slot.0.clone();
    let task: Task = match payload.unpack(&worker.jetstream).await {
        Ok(Ok(task)) => task,
        Ok(Err(cause)) => return tracing::warn!(%cause, "a task cannot be read"),
        Err(error) => return tracing::warn!(failure = %error, "a task did not arrive"),
    };
    let Task { ticket, submission: id @ SubmissionId(submission), .. } = task;
    let started =
        || async { Some(Report::Started { ticket, worker: worker.presence.name.clone() }) };
    let is_fresh = Moment(task.leased_at).elapsed() < FRESH;
    if !is_fresh && worker.report_until_stored(started).await != Reply::Noted {
        return;
    }
    let is_ours = async { !is_fresh || worker.report_until_stored(started).await == Reply::Noted };
    tracing::info!(submission, problem = task.problem, language = task.language, "started");
    let reporter = worker.clone();
    let progress = Progress::start(move |letters| {
        let worker = reporter.clone();
        async move { worker.beat(&Report::Progress { ticket, submission: id, letters }).await }
    });
    let judging = async {
        let outcome = worker.judge(task, &progress).await;
        drop(slot);
        outcome
    };
    let (true, outcome) = tokio::join!(is_ours, judging) else { return };
    match outcome {
        Ok(record) => {
            // It is packed for each try, as NATS may have lost the last payload.
            let finished = || async {
                let record = Payload::pack(&worker.jetstream, &record).await.ok()?;
                Some(Report::Finished { ticket, record })
            };
            let counted = worker.report_until_stored(finished).await == Reply::Noted;
            tracing::info!(submission, verdict = %record.judgement.verdict, counted, "judged");
        }
        Err(Refusal { cause, missing }) => {
            tracing::warn!(submission, cause, "the job goes back");
            worker.say_hello().await;
            tokio::time::sleep(RETRY).await;
            let cause = format!("{}: {cause}", worker.presence.name);
            let given_back = || async {
                Some(Report::GivenBack { ticket, cause: cause.clone(), missing: missing.clone() })
            };
            worker.report_until_stored(given_back).await;
        }
    }
}

impl Worker {
    async fn judge(&self, task: Task, progress: &Progress) -> Result<Record, Refusal> {
        let unfit = |cause: String| {
            self.state.lock().rests_until = Some(Instant::now() + DISK_REST);
            self.problems.forget();
            // This also restores a deleted cache.
            let _ = block_in_place(|| self.judge.cache().check_room());
            Refusal { cause, missing: None }
        };
        let got =
            self.problems.get(&self.jetstream, &self.judge, &task.problem, &task.version).await;
        let snapshot = match got {
            Ok(Ok(snapshot)) => snapshot,
            Ok(Err(error)) => return Ok(Record::judge_error(error.to_string())),
            Err(FetchError::Unstored(error)) => return Err(unfit(error.message)),
            Err(FetchError::Missing(hash)) => {
                let cause = "a file of the problem is missing from NATS, or damaged".to_owned();
                return Err(Refusal { cause, missing: Some(hash) });
            }
        };
        let language = task.language.clone();
        let done =
            task.execute(self.judge.clone(), snapshot, self.presence.slots, progress.clone());
        let record = done.await.map_err(|error| unfit(error.to_string()))?;
        let health = || self.judge.check_health(self.judge.languages().named(&language)?);
        if record.judgement.verdict == Verdict::JE
            && !language.is_empty()
            && let Err(error) = block_in_place(health)
        {
            self.state.lock().broken.insert(language, Instant::now() + LANGUAGE_REST);
            return Err(Refusal { cause: error.to_string(), missing: None });
        }
        Ok(record)
    }

    async fn report(&self, report: &Report) -> Reply {
        if self.client.connection_state() != Connection::Connected {
            return Reply::Again;
        }
        let answer = self.client.request(REPORTS, encode(report).into()).await;
        let reply = answer.ok().and_then(|answer| serde_json::from_slice(&answer.payload).ok());
        reply.unwrap_or(Reply::Again)
    }

    /// A server whose machine has died gets its share of the reports until NATS misses it.
    async fn beat(&self, report: &Report) {
        for _ in 0..LEASE.div_duration_f32(BEAT_PATIENCE) as usize {
            if tokio::time::timeout(BEAT_PATIENCE, self.report(report)).await.is_ok() {
                break;
            }
        }
    }

    /// Reports until a server has stored it.
    async fn report_until_stored<F: Future<Output = Option<Report>>>(
        &self,
        report: impl Fn() -> F,
    ) -> Reply {
        let start = Instant::now();
        loop {
            let reply = match report().await {
                Some(report) => self.report(&report).await,
                None => Reply::Again,
            };
            if reply != Reply::Again
                || (self.state.lock().is_stopping && start.elapsed() > LAST_TRIES)
            {
                return reply;
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}
