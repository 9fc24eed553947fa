//! The jobs that a server judges itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use gridjudge_grading::Judge;

use super::{Presence, Progress, Task, installed_languages};
use crate::site::Site;
use crate::snapshot::Snapshot;
use crate::{Result, process};

/// How long it takes no job after it had to give one back.
const REST: Duration = Duration::from_secs(2);

pub struct Local {
    presence: Presence,
    rests_until: Mutex<Instant>,
    is_stopping: AtomicBool,
}

impl Local {
    /// Refuses to judge without isolation, unless that is waived. It blocks.
    pub fn new(judge: &Judge, slots: usize) -> Result<Self> {
        let (isolation, languages) = match slots {
            0 => ("none", Vec::new()),
            _ => (judge.tier()?.isolation(), installed_languages(judge)),
        };
        let presence = Presence {
            name: process::unique_name(None),
            slots,
            languages,
            isolation: isolation.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        };
        Ok(Self { presence, rests_until: Instant::now().into(), is_stopping: false.into() })
    }

    /// As it was started.
    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    pub fn takes_jobs(&self) -> bool {
        let rests_until = *self.rests_until.lock().unwrap_or_else(PoisonError::into_inner);
        rests_until <= Instant::now() && !self.is_stopping.load(Ordering::Relaxed)
    }
}

pub async fn judge(site: Arc<Site>, task: Task, snapshot: Arc<Snapshot>) {
    let (ticket, submission, reporter) = (task.ticket, task.submission, site.clone());
    let progress = Progress::start(move |letters| {
        let site = reporter.clone();
        async move { drop(site.note_progress(ticket, submission, &letters).await) }
    });
    let threads = site.local.presence.slots;
    let outcome = task.carry_out(site.judge.clone(), snapshot, threads, progress.clone()).await;
    // The signal that stops the server may also have reached the program.
    while !site.local.is_stopping.load(Ordering::Relaxed) {
        let noted = match &outcome {
            Ok(record) => site.note_result(ticket, record).await.map(drop),
            Err(cause) => {
                *site.local.rests_until.lock().unwrap_or_else(PoisonError::into_inner) =
                    Instant::now() + REST;
                site.note_given_back(ticket, &cause.to_string()).await
            }
        };
        let Err(failure) = noted else { break };
        tracing::warn!(submission, %failure, "a result waits to be stored");
        tokio::time::sleep(REST).await;
    }
}

/// Gives this server's jobs back, for the next start or for another server.
pub async fn stop(site: &Site) -> Result<()> {
    site.local.is_stopping.store(true, Ordering::Relaxed);
    for job in site.database.leased_jobs().await? {
        if let Some(ticket) =
            job.ticket.filter(|_| job.worker.as_ref() == Some(&site.local.presence.name))
        {
            site.database.release(ticket).await?;
        }
    }
    Ok(())
}
