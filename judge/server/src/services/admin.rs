//! What administrators and monitors see of the queue and its workers.

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::Site;
use crate::model::{Backlog, Moment, Result, SubmissionId, WorkerInfo};
use crate::store::within;

#[derive(Serialize, ToSchema)]
pub struct QueueState {
    pub queued: usize,
    pub judging: usize,
    /// When the job that has waited longest came.
    pub oldest: Option<Moment>,
    pub languages: Vec<Backlog>,
    pub workers: Vec<WorkerState>,
    /// Null without `--queue`.
    pub nats_connected: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct WorkerState {
    #[serde(flatten)]
    pub presence: WorkerInfo,
    /// Otherwise it is the server that answers.
    pub remote: bool,
    /// The submissions that it is judging.
    pub submissions: Vec<SubmissionId>,
}

/// Other requests wait longer for a database that restarts than load balancers and Prometheus do.
const MONITOR_PATIENCE: Duration = Duration::from_secs(3);

impl Site {
    /// Without NATS a site still takes submissions, so only the database counts.
    pub async fn check_health(&self) -> Result<()> {
        within(MONITOR_PATIENCE, self.database.setting("")).await.map(drop)
    }

    pub async fn render_metrics(&self) -> String {
        let queue = within(MONITOR_PATIENCE, self.queue_state()).await.ok();
        let listing = self.catalog.listing();
        let is_frozen = listing
            .sets
            .iter()
            .flat_map(|set| &set.contest)
            .any(|contest| contest.phase(Moment::now()).is_frozen());
        self.metrics.render(queue.as_ref(), listing.faults.len(), is_frozen)
    }

    pub async fn queue_state(&self) -> Result<QueueState> {
        let (languages, leased) =
            (self.database.backlog().await?, self.database.leased_jobs().await?);
        let own =
            Some(self.local.presence().clone()).filter(|own| own.slots > 0).map(|own| (own, false));
        let remote =
            self.remote.iter().flat_map(|remote| remote.workers()).map(|worker| (worker, true));
        let state = |(presence, remote): (WorkerInfo, bool)| {
            let jobs = leased.iter().filter(|job| {
                job.started_at.is_some() && job.worker.as_ref() == Some(&presence.name)
            });
            let submissions = jobs.map(|job| job.submission_id).collect();
            WorkerState { presence, remote, submissions }
        };
        Ok(QueueState {
            queued: languages.iter().map(|backlog| backlog.queued).sum(),
            judging: languages.iter().map(|backlog| backlog.judging).sum(),
            oldest: languages.iter().filter_map(|backlog| backlog.oldest).min(),
            languages,
            workers: own.into_iter().chain(remote).map(state).collect(),
            nats_connected: self.remote.as_ref().map(|remote| remote.is_connected()),
        })
    }
}
