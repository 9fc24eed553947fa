//! A server's side of the queue: it publishes tasks, and hears from the workers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use async_nats::connection::State as Connection;
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::stream::{self, RetentionPolicy};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, Message};
use futures_util::StreamExt;
use parking_lot::Mutex;

use super::objects::{FILES, Objects, PAYLOADS, Payload};
use super::protocol::{HELLO, JOBS, REPORTS, Reply, Report, STREAM, WAKE, encode};
use super::{Lane, QueueAddress, nats_error, problems};
use crate::model::{Job, LEASE, Record, Result, WorkerInfo, invalid};
use crate::system::signals::Signals;
use crate::task::{Snapshot, Task};

/// A worker that has not said hello for this long gets no more jobs.
const ABSENCE: Duration = Duration::from_secs(4);
const PAUSE: Duration = Duration::from_secs(1);

pub struct RemoteWorkers {
    client: Client,
    jetstream: Context,
    signals: Arc<Signals>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    workers: BTreeMap<String, (WorkerInfo, Instant)>,
    /// The connection, by its number, on which the stream and the stores were last seen.
    prepared_on: Option<u64>,
    /// Each with when its consumer was last seen, which someone may delete.
    lanes: HashMap<Lane, Instant>,
    /// Each version whose upload has begun, and whether that is done.
    uploads: HashMap<String, bool>,
}

impl RemoteWorkers {
    pub async fn connect(address: &QueueAddress, signals: Arc<Signals>) -> Result<Self> {
        let client = address.connect("gridjudge serve").await?;
        let jetstream = jetstream::new(client.clone());
        let remote = Self { client, jetstream, signals, state: Mutex::default() };
        if remote.is_connected() && !remote.client.server_info().jetstream {
            let cause = "JetStream is off; start NATS with `nats-server -js`";
            return Err(invalid(format!("{address}: {cause}")));
        }
        Ok(remote)
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == Connection::Connected
    }

    fn connection_number(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    pub fn workers(&self) -> Vec<WorkerInfo> {
        let mut state = self.state.lock();
        state.workers.retain(|_, (_, heard)| heard.elapsed() < ABSENCE);
        state.workers.values().map(|(presence, _)| presence.clone()).collect()
    }

    /// The workers that can be given jobs now.
    pub fn available(&self) -> Vec<WorkerInfo> {
        if self.is_connected() && self.state.lock().prepared_on == Some(self.connection_number()) {
            return self.workers();
        }
        self.signals.note_outage();
        Vec::new()
    }

    /// Runs for as long as the server does. `store` tells whether a report's ticket still holds.
    pub async fn listen<F>(
        self: &Arc<Self>,
        store: impl Fn(Report) -> F + Clone + Send + 'static,
    ) -> Result<(), async_nats::SubscribeError>
    where
        F: Future<Output = Result<bool>> + Send + 'static,
    {
        let hellos = self.client.subscribe(HELLO).await?;
        let reports = self.client.queue_subscribe(REPORTS, "servers".to_owned()).await?;
        let mut messages = futures_util::stream::select(hellos, reports);
        while let Some(message) = messages.next().await {
            match message.subject.as_str() {
                HELLO => self.greet(&message),
                _ => drop(tokio::spawn(self.clone().answer(message, store.clone()))),
            }
        }
        Ok(())
    }

    /// Runs for as long as the server does. `release` takes back the jobs that NATS may have lost.
    pub async fn keep_prepared<F: Future<Output = Result<()>>>(&self, release: impl Fn() -> F) {
        loop {
            let connection = self.connection_number();
            if self.is_connected()
                && self.state.lock().prepared_on != Some(connection)
                && let Err(error) = self.prepare(release(), connection).await
            {
                tracing::warn!(failure = %error, "the queue cannot be set up");
                tokio::time::sleep(PAUSE).await;
            }
            tokio::time::sleep(PAUSE / 10).await;
        }
    }

    /// After each reconnection NATS may have forgotten everything.
    async fn prepare(
        &self,
        release: impl Future<Output = Result<()>>,
        connection: u64,
    ) -> Result<()> {
        let config = stream::Config {
            name: STREAM.to_owned(),
            subjects: vec![format!("{JOBS}.*")],
            retention: RetentionPolicy::WorkQueue,
            // By then its lease has run out, and it has been published again.
            max_age: LEASE * 3,
            ..stream::Config::default()
        };
        self.jetstream.get_or_create_stream(config).await.map_err(nats_error)?;
        Objects::create(&self.jetstream, FILES).await?;
        Objects::create(&self.jetstream, PAYLOADS).await?;
        release.await?;
        let mut state = self.state.lock();
        let workers = std::mem::take(&mut state.workers);
        *state = State { prepared_on: Some(connection), workers, ..State::default() };
        self.signals.work.notify_one();
        Ok(())
    }

    fn greet(&self, message: &Message) {
        let Ok(presence) = serde_json::from_slice::<WorkerInfo>(&message.payload) else { return };
        let (worker, slots) = (presence.name.clone(), presence.slots);
        if self.state.lock().workers.insert(worker.clone(), (presence, Instant::now())).is_none() {
            tracing::info!(worker, slots, "a worker is here");
            self.signals.work.notify_one();
        }
    }

    async fn answer<F>(self: Arc<Self>, message: Message, store: impl FnOnce(Report) -> F)
    where
        F: Future<Output = Result<bool>>,
    {
        let Some(inbox) = message.reply else { return };
        let stored = match serde_json::from_slice(&message.payload) {
            Ok(report) => store(report).await,
            // Sending again would not help, and would keep every lease from running out.
            Err(_) => {
                tracing::warn!("a worker's report cannot be read; is its gridjudge newer?");
                Ok(false)
            }
        };
        let reply = match stored {
            Ok(true) => Reply::Noted,
            Ok(false) => Reply::Stale,
            Err(error) => {
                self.signals.note_outage();
                tracing::warn!(failure = %error, "a worker's report was not stored");
                Reply::Again
            }
        };
        // A worker that hears nothing reports again.
        let _ = self.client.publish(inbox, encode(&reply).into()).await;
    }

    pub async fn unpack(&self, record: Payload) -> Result<Record> {
        let unreadable = |cause| format!("the worker's result cannot be read: {cause}");
        let record = record.unpack(&self.jetstream).await?;
        Ok(record.map_err(unreadable).unwrap_or_else(Record::judge_error))
    }

    /// Has the problems uploaded again, since a worker found this file missing or damaged.
    pub async fn forget_file(&self, hash: &str) {
        match Objects::open(&self.jetstream, FILES).await {
            Ok(objects) => objects.remove(hash).await,
            Err(_) => self.state.lock().prepared_on = None,
        }
        self.state.lock().uploads.retain(|_, is_done| !*is_done);
    }

    /// If not, the upload begins, and the scheduler is woken at its end.
    pub fn has_uploaded(self: &Arc<Self>, snapshot: &Arc<Snapshot>) -> bool {
        let mut state = self.state.lock();
        if let Some(is_done) = state.uploads.get(&snapshot.version) {
            return *is_done;
        }
        state.uploads.insert(snapshot.version.clone(), false);
        let (remote, snapshot) = (self.clone(), snapshot.clone());
        tokio::spawn(async move {
            match problems::upload(&remote.jetstream, &snapshot).await {
                Ok(()) => drop(remote.state.lock().uploads.insert(snapshot.version.clone(), true)),
                Err(error) => {
                    tracing::warn!(problem = snapshot.problem.name, failure = %error, "it was not uploaded");
                    tokio::time::sleep(PAUSE).await;
                    let mut state = remote.state.lock();
                    state.uploads.remove(&snapshot.version);
                    state.prepared_on = None;
                }
            }
            remote.signals.work.notify_one();
        });
        false
    }

    pub async fn publish(self: Arc<Self>, lane: Lane, task: Task) {
        if let Err(error) = self.send(&lane, &task).await {
            tracing::warn!(submission = task.submission.0, failure = %error, "a job was not published");
            tokio::time::sleep(PAUSE).await;
            // Preparing again also takes back the job.
            self.state.lock().prepared_on = None;
            self.signals.note_outage();
        }
    }

    async fn send(&self, lane: &Lane, task: &Task) -> Result<()> {
        if self.state.lock().lanes.get(lane).is_none_or(|seen| seen.elapsed() > LEASE) {
            let config = pull::Config {
                durable_name: Some(lane.name()),
                filter_subject: lane.subject(),
                ack_wait: LEASE / 2,
                ..pull::Config::default()
            };
            let stream = self.jetstream.get_stream(STREAM).await.map_err(nats_error)?;
            stream.get_or_create_consumer(&lane.name(), config).await.map_err(nats_error)?;
            self.state.lock().lanes.insert(lane.clone(), Instant::now());
        }
        let payload = encode(&Payload::pack(&self.jetstream, task).await?);
        let sent = self.jetstream.publish(lane.subject(), payload.into()).await;
        sent.map_err(nats_error)?.await.map_err(nats_error)?;
        self.client.publish(WAKE, encode(lane).into()).await.map_err(nats_error)
    }

    /// Tells workers that have just come, or missed a message, of the jobs that wait in NATS.
    pub async fn remind(&self, leased: &[Job]) {
        let is_overdue = |job: &Job| {
            let published = job.lease_until.map(|end| end.minus(LEASE));
            job.worker.is_none() && published.is_some_and(|moment| moment.elapsed() > PAUSE / 2)
        };
        if self.is_connected() && leased.iter().any(is_overdue) {
            let lanes = self.state.lock().lanes.clone();
            for lane in lanes.into_keys() {
                let _ = self.client.publish(WAKE, encode(&lane).into()).await;
            }
        }
    }
}
