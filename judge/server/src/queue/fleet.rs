//! A server's side of the queue: it publishes tasks, and hears from the workers.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_nats::connection::State as Connection;
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::stream::{self, RetentionPolicy};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, Message};
use futures_util::StreamExt;

use super::objects::{FILES, Objects, PARCELS, Parcel};
use super::protocol::{HELLO, JOBS, REPORTS, Reply, Report, STREAM, WAKE, encode};
use super::{Lane, QueueAddress, nats_failure, problems};
use crate::Result;
use crate::judging::{Presence, Record, Task};
use crate::site::Site;
use crate::snapshot::Snapshot;
use crate::store::jobs::{Job, LEASE};

/// A worker that has not said hello for this long gets no more jobs.
const ABSENCE: Duration = Duration::from_secs(4);
const PAUSE: Duration = Duration::from_secs(1);

pub struct Fleet {
    client: Client,
    jetstream: Context,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    workers: BTreeMap<String, (Presence, Instant)>,
    /// The connection, by its number, on which the stream and the stores were last seen.
    prepared_on: Option<u64>,
    /// Each with when its consumer was last seen, which someone may delete.
    lanes: HashMap<Lane, Instant>,
    /// Each version whose upload has begun, and whether that is done.
    uploads: HashMap<String, bool>,
}

impl Fleet {
    pub async fn connect(address: &QueueAddress) -> Result<Self> {
        let client = address.connect("gridjudge serve").await?;
        let fleet =
            Self { jetstream: jetstream::new(client.clone()), client, state: Mutex::default() };
        if fleet.is_connected() && !fleet.client.server_info().jetstream {
            let cause = "JetStream is off; start NATS with `nats-server -js`";
            return Err(crate::Failure::invalid(format!("{address}: {cause}")));
        }
        Ok(fleet)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == Connection::Connected
    }

    fn connection_number(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    pub fn workers(&self) -> Vec<Presence> {
        let mut state = self.state();
        state.workers.retain(|_, (_, heard)| heard.elapsed() < ABSENCE);
        state.workers.values().map(|(presence, _)| presence.clone()).collect()
    }

    /// The workers that can be given jobs now.
    pub fn muster(&self, site: &Site) -> Vec<Presence> {
        if self.is_connected() && self.state().prepared_on == Some(self.connection_number()) {
            return self.workers();
        }
        site.signals.note_trouble();
        Vec::new()
    }

    /// Runs for as long as the server does.
    pub async fn attend(self: Arc<Self>, site: Arc<Site>) {
        let hear = async {
            let hellos = self.client.subscribe(HELLO).await?;
            let reports = self.client.queue_subscribe(REPORTS, "servers".to_owned()).await?;
            let mut messages = futures_util::stream::select(hellos, reports);
            while let Some(message) = messages.next().await {
                match message.subject.as_str() {
                    HELLO => self.greet(&site, &message),
                    _ => drop(tokio::spawn(self.clone().answer(site.clone(), message))),
                }
            }
            Ok::<(), async_nats::SubscribeError>(())
        };
        if let (Err(cause), ()) = tokio::join!(hear, self.keep_prepared(&site)) {
            tracing::error!(%cause, "workers cannot be heard");
        }
    }

    async fn keep_prepared(&self, site: &Site) {
        loop {
            let connection = self.connection_number();
            if self.is_connected()
                && self.state().prepared_on != Some(connection)
                && let Err(failure) = self.prepare(site, connection).await
            {
                tracing::warn!(%failure, "the queue cannot be set up");
                tokio::time::sleep(PAUSE).await;
            }
            tokio::time::sleep(PAUSE / 10).await;
        }
    }

    /// After each reconnection NATS may have forgotten everything.
    async fn prepare(&self, site: &Site, connection: u64) -> Result<()> {
        let config = stream::Config {
            name: STREAM.to_owned(),
            subjects: vec![format!("{JOBS}.*")],
            retention: RetentionPolicy::WorkQueue,
            // By then its lease has run out, and it has been published again.
            max_age: LEASE * 3,
            ..stream::Config::default()
        };
        self.jetstream.get_or_create_stream(config).await.map_err(nats_failure)?;
        Objects::create(&self.jetstream, FILES).await?;
        Objects::create(&self.jetstream, PARCELS).await?;
        site.database.release_unstarted().await?;
        let mut state = self.state();
        *state = State {
            prepared_on: Some(connection),
            workers: std::mem::take(&mut state.workers),
            ..State::default()
        };
        site.signals.work.notify_one();
        Ok(())
    }

    fn greet(&self, site: &Site, message: &Message) {
        let Ok(presence) = serde_json::from_slice::<Presence>(&message.payload) else { return };
        let (worker, slots) = (presence.name.clone(), presence.slots);
        if self.state().workers.insert(worker.clone(), (presence, Instant::now())).is_none() {
            tracing::info!(worker, slots, "a worker is here");
            site.signals.work.notify_one();
        }
    }

    async fn answer(self: Arc<Self>, site: Arc<Site>, message: Message) {
        let Some(inbox) = message.reply else { return };
        let reply = match self.note(&site, &message.payload).await {
            Ok(true) => Reply::Noted,
            Ok(false) => Reply::Stale,
            Err(failure) => {
                site.signals.note_trouble();
                tracing::warn!(%failure, "a worker's report was not stored");
                Reply::Again
            }
        };
        // A worker that hears nothing reports again.
        let _ = self.client.publish(inbox, encode(&reply).into()).await;
    }

    async fn note(&self, site: &Site, report: &[u8]) -> Result<bool> {
        // Sending again would not help, and would keep every lease from running out.
        let Ok(report) = serde_json::from_slice(report) else {
            tracing::warn!("a worker's report cannot be read; is its gridjudge newer?");
            return Ok(false);
        };
        match report {
            Report::Started { ticket, worker } => {
                let job = site.database.start_job(ticket, &worker).await?;
                Ok(job.inspect(|job| site.note_started(job)).is_some())
            }
            Report::Progress { ticket, submission, letters } => {
                site.note_progress(ticket, submission, &letters).await
            }
            Report::Finished { ticket, record } => {
                let record = record.unpack(&self.jetstream).await?.unwrap_or_else(|cause| {
                    Record::judge_error(format!("the worker's result cannot be read: {cause}"))
                });
                site.note_result(ticket, &record).await
            }
            Report::GivenBack { ticket, cause, missing } => {
                if let Some(hash) = missing {
                    match Objects::open(&self.jetstream, FILES).await {
                        Ok(objects) => objects.remove(&hash).await,
                        Err(_) => self.state().prepared_on = None,
                    }
                    self.state().uploads.retain(|_, is_done| !*is_done);
                }
                site.note_given_back(ticket, &cause).await.map(|()| true)
            }
        }
    }

    /// If not, the upload begins, and the scheduler is woken at its end.
    pub fn has_uploaded(self: &Arc<Self>, site: &Arc<Site>, snapshot: &Arc<Snapshot>) -> bool {
        let mut state = self.state();
        if let Some(is_done) = state.uploads.get(&snapshot.version) {
            return *is_done;
        }
        state.uploads.insert(snapshot.version.clone(), false);
        let (fleet, site, snapshot) = (self.clone(), site.clone(), snapshot.clone());
        tokio::spawn(async move {
            match problems::upload(&fleet.jetstream, &snapshot).await {
                Ok(()) => drop(fleet.state().uploads.insert(snapshot.version.clone(), true)),
                Err(failure) => {
                    tracing::warn!(problem = snapshot.problem.name, %failure, "it was not uploaded");
                    tokio::time::sleep(PAUSE).await;
                    let mut state = fleet.state();
                    state.uploads.remove(&snapshot.version);
                    state.prepared_on = None;
                }
            }
            site.signals.work.notify_one();
        });
        false
    }

    pub async fn publish(self: Arc<Self>, site: Arc<Site>, lane: Lane, task: Task) {
        if let Err(failure) = self.send(&lane, &task).await {
            tracing::warn!(submission = task.submission, %failure, "a job was not published");
            tokio::time::sleep(PAUSE).await;
            // Preparing again also takes back the job.
            self.state().prepared_on = None;
            site.signals.note_trouble();
        }
    }

    async fn send(&self, lane: &Lane, task: &Task) -> Result<()> {
        if self.state().lanes.get(lane).is_none_or(|seen| seen.elapsed() > LEASE) {
            let config = pull::Config {
                durable_name: Some(lane.name()),
                filter_subject: lane.subject(),
                ack_wait: LEASE / 2,
                ..pull::Config::default()
            };
            let stream = self.jetstream.get_stream(STREAM).await.map_err(nats_failure)?;
            stream.get_or_create_consumer(&lane.name(), config).await.map_err(nats_failure)?;
            self.state().lanes.insert(lane.clone(), Instant::now());
        }
        let parcel = encode(&Parcel::pack(&self.jetstream, task).await?);
        let sent = self.jetstream.publish(lane.subject(), parcel.into()).await;
        sent.map_err(nats_failure)?.await.map_err(nats_failure)?;
        self.client.publish(WAKE, encode(lane).into()).await.map_err(nats_failure)
    }

    /// Tells workers that have just come, or missed a message, of the jobs that wait in NATS.
    pub async fn remind(&self, leased: &[Job]) {
        let is_overdue = |job: &Job| {
            let published = job.lease_until.map(|end| end.minus(LEASE));
            job.worker.is_none() && published.is_some_and(|moment| moment.elapsed() > PAUSE / 2)
        };
        if self.is_connected() && leased.iter().any(is_overdue) {
            let lanes = self.state().lanes.clone();
            for lane in lanes.into_keys() {
                let _ = self.client.publish(WAKE, encode(&lane).into()).await;
            }
        }
    }
}
