//! What a site does that nobody asks for.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use super::Site;
use super::judging::scheduler;
use crate::model::{Moment, Result, internal};
use crate::store::Location;

const HOUSEKEEPING: Duration = Duration::from_secs(60);
const RUNS_KEPT: Duration = Duration::from_secs(3600);

impl Site {
    /// The only server of a SQLite file knows that the jobs of earlier servers' threads are dead.
    pub async fn take_over(&self, location: &Location) -> Result<Option<File>> {
        let Some(lock) = location.lock_file()? else { return Ok(None) };
        if lock.try_lock().is_ok() {
            for job in self.database.leased_jobs().await?.iter().filter(|job| !job.is_remote) {
                self.note_abandoned(job).await?;
            }
            lock.unlock().map_err(internal)?;
        }
        // Not every file system can lock.
        let _ = lock.lock_shared();
        Ok(Some(lock))
    }

    pub fn start_background_work(self: &Arc<Self>) {
        if let Some(remote) = &self.remote {
            tokio::spawn(self.clone().attend(remote.clone()));
        }
        tokio::spawn(scheduler::run(self.clone()));
        let (watched, site) = (self.clone(), self.clone());
        tokio::spawn(async move { watched.catalog.watch().await });
        tokio::spawn(async move {
            loop {
                if let Err(error) = site.tidy().await {
                    tracing::warn!(failure = %error, "housekeeping must wait");
                }
                let _ =
                    tokio::time::timeout(HOUSEKEEPING, site.signals.housekeeping.notified()).await;
            }
        });
    }

    async fn tidy(&self) -> Result<()> {
        self.limits.tidy();
        let judge = self.judge.clone();
        tokio::task::spawn_blocking(move || judge.cache().tidy()).await?;
        self.check_rejudged_answers().await?;
        self.database.remove_runs_before(Moment::now().minus(RUNS_KEPT)).await?;
        self.forget_old_forms().await?;
        self.database.remove_expired_tokens().await
    }
}
