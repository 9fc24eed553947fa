//! The queue and its workers, for administrators.

use serde::Serialize;
use utoipa::ToSchema;

use super::Site;
use crate::Result;
use crate::clock::Moment;
use crate::judging::Presence;
use crate::store::jobs::Backlog;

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
    pub presence: Presence,
    /// Otherwise it is the server that answers.
    pub remote: bool,
    /// The submissions that it is judging.
    pub submissions: Vec<i64>,
}

impl Site {
    pub async fn queue_state(&self) -> Result<QueueState> {
        let (languages, leased) =
            (self.database.backlog().await?, self.database.leased_jobs().await?);
        let own =
            Some(self.local.presence().clone()).filter(|own| own.slots > 0).map(|own| (own, false));
        let remote =
            self.fleet.iter().flat_map(|fleet| fleet.workers()).map(|worker| (worker, true));
        let state = |(presence, remote): (Presence, bool)| {
            let jobs = leased.iter().filter(|job| {
                job.started_at.is_some() && job.worker.as_ref() == Some(&presence.name)
            });
            WorkerState {
                submissions: jobs.map(|job| job.submission_id).collect(),
                presence,
                remote,
            }
        };
        Ok(QueueState {
            queued: languages.iter().map(|backlog| backlog.queued).sum(),
            judging: languages.iter().map(|backlog| backlog.judging).sum(),
            oldest: languages.iter().filter_map(|backlog| backlog.oldest).min(),
            languages,
            workers: own.into_iter().chain(remote).map(state).collect(),
            nats_connected: self.fleet.as_ref().map(|fleet| fleet.is_connected()),
        })
    }
}
