//! The jobs that a server judges itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gridjudge_grading::{Isolation, Judge};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::model::{Result, WorkerInfo};
use crate::services::Site;
use crate::system::process;
use crate::task::{Progress, Snapshot, Task, installed_languages};

/// How long it takes no job after it had to give one back.
const REST: Duration = Duration::from_secs(2);
/// While jobs take less than this, the next ones are reserved, and wait no longer than this.
const QUICK_JOB: Duration = Duration::from_millis(500);

pub struct Local {
    presence: WorkerInfo,
    slots: Arc<Semaphore>,
    quick_until: Mutex<Instant>,
    rests_until: Mutex<Instant>,
    is_stopping: AtomicBool,
}

impl Local {
    /// Refuses to judge without isolation, unless that is waived. It blocks.
    pub fn new(judge: &Judge, slots: usize) -> Result<Self> {
        let (isolation, languages) = match slots {
            0 => (Isolation::None, Vec::new()),
            _ => (judge.tier()?.into(), installed_languages(judge)),
        };
        let (name, version) = (process::unique_name(None), env!("CARGO_PKG_VERSION").to_owned());
        let presence = WorkerInfo { name, slots, languages, isolation, version };
        let [quick_until, rests_until] = [Instant::now(); 2].map(Mutex::new);
        let slots = Arc::new(Semaphore::new(slots));
        Ok(Self { presence, slots, quick_until, rests_until, is_stopping: false.into() })
    }

    /// As it was started.
    pub fn presence(&self) -> &WorkerInfo {
        &self.presence
    }

    pub fn takes_jobs(&self) -> bool {
        let rests_until = *self.rests_until.lock();
        rests_until <= Instant::now() && !self.is_stopping.load(Ordering::Relaxed)
    }

    /// Whether a quick job has just ended, so that waiting for the database's disk would show.
    pub fn has_quick_jobs(&self) -> bool {
        *self.quick_until.lock() > Instant::now()
    }

    pub fn has_free_slot(&self) -> bool {
        self.slots.available_permits() > 0
    }

    pub fn free_slot(&self) -> Option<OwnedSemaphorePermit> {
        self.slots.clone().try_acquire_owned().ok()
    }
}

/// Starts a reserved job once a slot is free, or gives it back for whoever is free first.
pub async fn judge_next(site: Arc<Site>, task: Task, snapshot: Arc<Snapshot>) {
    let ticket = task.ticket;
    // If the database fails here, the lease runs out or the result is stored all the same.
    let slot = tokio::time::timeout(QUICK_JOB, site.local.slots.clone().acquire_owned()).await;
    let Ok(Ok(slot)) = slot else {
        let _ = site.database.release(ticket).await;
        return site.signals.work.notify_one();
    };
    tokio::spawn(judge(site.clone(), task, snapshot, Some(slot)));
    if let Ok(Some(job)) = site.database.start_job(ticket, &site.local.presence.name).await {
        site.note_started(&job);
    }
}

/// A job in the spare slot has no `slot`.
pub async fn judge(
    site: Arc<Site>,
    task: Task,
    snapshot: Arc<Snapshot>,
    slot: Option<OwnedSemaphorePermit>,
) {
    let (ticket, submission, reporter) = (task.ticket, task.submission, site.clone());
    let progress = Progress::start(move |letters| {
        let site = reporter.clone();
        async move { drop(site.note_progress(ticket, submission, &letters).await) }
    });
    let (threads, start) = (site.local.presence.slots, Instant::now());
    let outcome = task.execute(site.judge.clone(), snapshot, threads, progress.clone()).await;
    drop(slot);
    if start.elapsed() < QUICK_JOB {
        *site.local.quick_until.lock() = Instant::now() + QUICK_JOB;
    }
    // The signal that stops the server may also have reached the program.
    while !site.local.is_stopping.load(Ordering::Relaxed) {
        let noted = match &outcome {
            Ok(record) => site.note_result(ticket, record).await.map(drop),
            Err(cause) => {
                *site.local.rests_until.lock() = Instant::now() + REST;
                site.note_given_back(ticket, &cause.to_string()).await
            }
        };
        let Err(error) = noted else { break };
        tracing::warn!(submission = submission.0, failure = %error, "a result waits to be stored");
        tokio::time::sleep(REST).await;
    }
}

impl Site {
    /// Gives this server's jobs back, for the next start or for another server.
    pub async fn stop_judging(&self) -> Result<()> {
        self.local.is_stopping.store(true, Ordering::Relaxed);
        for job in self.database.leased_jobs().await? {
            if let Some(ticket) =
                job.ticket.filter(|_| job.worker.as_ref() == Some(&self.local.presence.name))
            {
                self.database.release(ticket).await?;
            }
        }
        Ok(())
    }
}
