//! A worker: it takes tasks in the languages that it has, whenever it has a free slot.

mod job;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::Client;
use async_nats::connection::State as Connection;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{self, Context};
use futures_util::StreamExt;
use gridjudge_grading::Judge;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{sleep, timeout};

use crate::model::{Result, SiteError, WorkerInfo, internal};
use crate::queue::objects::Payload;
use crate::queue::problems::ProblemCache;
use crate::queue::protocol::{HELLO, STREAM, WAKE, encode};
use crate::queue::{Lane, QueueAddress, nats_error};
use crate::system::process;
use crate::task::installed_languages;

const HELLO_EVERY: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(60);
const FETCH_PATIENCE: Duration = Duration::from_secs(2);
/// A signal this soon after the first is the same request: `timeout` sends each twice.
const ECHO: Duration = Duration::from_millis(300);

pub struct WorkerOptions {
    pub queue: QueueAddress,
    /// How many it judges at once.
    pub jobs: usize,
    /// For administrators; by default the machine's.
    pub name: Option<String>,
    /// It takes only these; if there are none, all that are installed.
    pub languages: Vec<String>,
}

struct Worker {
    client: Client,
    jetstream: Context,
    judge: Arc<Judge>,
    /// As it was started.
    presence: WorkerInfo,
    problems: ProblemCache,
    state: Mutex<State>,
    woken: Notify,
}

#[derive(Default)]
struct State {
    /// Those that may have a task, in turn.
    lanes: VecDeque<Lane>,
    /// Slots in use.
    running: usize,
    rests_until: Option<Instant>,
    /// Languages that have stopped working here, and until when they are not tried.
    broken: HashMap<String, Instant>,
    is_stopping: bool,
}

/// It is free again once this is dropped.
struct Slot(Arc<Worker>);

impl Slot {
    fn take(worker: &Arc<Worker>) -> Self {
        worker.state.lock().running += 1;
        Self(worker.clone())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.state.lock().running -= 1;
        self.0.woken.notify_one();
    }
}

/// Judges until SIGTERM or Ctrl-C, and then finishes the jobs that it has.
pub async fn work(judge: Judge, options: WorkerOptions) -> Result<()> {
    let stop = process::stop_signal()?;
    process::raise_file_limit();
    let presence = presence(&judge, &options)?;
    let client = options.queue.connect(&presence.name).await?;
    let (name, languages) = (&presence.name, presence.languages.join(" "));
    let (slots, isolation) = (presence.slots, &presence.isolation);
    tracing::info!(name, slots, languages, %isolation, queue = %options.queue, "ready");
    let (jetstream, judge) = (jetstream::new(client.clone()), Arc::new(judge));
    let (problems, state, woken) = Default::default();
    let worker = Arc::new(Worker { client, jetstream, judge, presence, problems, state, woken });
    tokio::spawn(worker.clone().listen());
    tokio::spawn(worker.clone().keep_present());
    let mut taking = tokio::spawn(worker.clone().take_jobs());
    stop.await;
    tracing::info!("stopping, once the current jobs are done");
    worker.state.lock().is_stopping = true;
    worker.woken.notify_one();
    worker.say_hello().await;
    let second_signal = async {
        sleep(ECHO).await;
        process::stop_signal()?.await;
        Ok::<(), SiteError>(())
    };
    tokio::select! {
        _ = &mut taking => {}
        Ok(()) = second_signal => tracing::warn!("stopping at once"),
    }
    let _ = timeout(HELLO_EVERY, worker.client.flush()).await;
    Ok(())
}

fn presence(judge: &Judge, options: &WorkerOptions) -> Result<WorkerInfo> {
    let isolation = judge.tier()?.into();
    let named = options.languages.iter().map(|name| {
        let language = judge.languages().named(name)?;
        language.toolchain().map(|_| language.id().to_owned())
    });
    let mut languages = named.collect::<Result<Vec<_>, _>>()?;
    if languages.is_empty() {
        languages = installed_languages(judge);
    }
    if languages.is_empty() {
        return Err(internal("no compiler is installed here; `gridjudge doctor` says more"));
    }
    let (name, version) =
        (process::unique_name(options.name.as_deref()), env!("CARGO_PKG_VERSION"));
    Ok(WorkerInfo { name, slots: options.jobs, languages, isolation, version: version.to_owned() })
}

impl Worker {
    fn presence_now(&self) -> WorkerInfo {
        let (mut presence, state) = (self.presence.clone(), self.state.lock());
        let lasts = |end: &Instant| *end > Instant::now();
        if state.is_stopping || state.rests_until.as_ref().is_some_and(lasts) {
            presence.slots = 0;
        }
        presence.languages.retain(|language| !state.broken.get(language).is_some_and(lasts));
        presence
    }

    async fn say_hello(&self) {
        if self.client.connection_state() == Connection::Connected {
            let _ = self.client.publish(HELLO, encode(&self.presence_now()).into()).await;
        }
    }

    async fn keep_present(self: Arc<Self>) {
        let mut tidied = Instant::now();
        loop {
            self.say_hello().await;
            sleep(HELLO_EVERY).await;
            if tidied.elapsed() > TIDY_EVERY {
                let judge = self.judge.clone();
                tokio::task::spawn_blocking(move || judge.cache().tidy());
                tidied = Instant::now();
            }
        }
    }

    async fn listen(self: Arc<Self>) -> Result<()> {
        let mut calls = self.client.subscribe(WAKE).await.map_err(nats_error)?;
        while let Some(call) = calls.next().await {
            if let Ok(lane) = serde_json::from_slice(&call.payload) {
                self.note_lane(lane);
            }
        }
        Ok(())
    }

    fn note_lane(&self, lane: Lane) {
        let mut state = self.state.lock();
        if !state.lanes.contains(&lane) {
            state.lanes.push_back(lane);
            self.woken.notify_one();
        }
    }

    fn next_lane(&self) -> Option<Lane> {
        let WorkerInfo { slots, languages, .. } = self.presence_now();
        let mut state = self.state.lock();
        let running = state.running;
        let suits = |lane: &Lane| {
            slots > 0
                && running < slots + usize::from(lane.is_spare)
                && lane.languages.iter().all(|language| languages.contains(language))
        };
        let index = state.lanes.iter().position(suits)?;
        state.lanes.remove(index)
    }

    async fn take_jobs(self: Arc<Self>) {
        let (mut running, mut consumers) = (JoinSet::new(), HashMap::new());
        while !self.state.lock().is_stopping {
            while running.try_join_next().is_some() {}
            let Some(lane) = self.next_lane() else {
                let _ = timeout(HELLO_EVERY, self.woken.notified()).await;
                continue;
            };
            match timeout(FETCH_PATIENCE, self.fetch(&lane, &mut consumers)).await {
                Ok(Ok(Some(payload))) => {
                    self.note_lane(lane);
                    running.spawn(job::attend(Slot::take(&self), payload));
                }
                Ok(Ok(None)) => {}
                // A server says again where jobs wait.
                _ => drop(consumers.remove(&lane)),
            }
        }
        running.join_all().await;
        block_in_place(|| self.judge.cache().tidy());
    }

    /// A task is acknowledged on receipt: its lease brings it back, and not NATS.
    async fn fetch(
        &self,
        lane: &Lane,
        consumers: &mut HashMap<Lane, PullConsumer>,
    ) -> Result<Option<Payload>> {
        if !consumers.contains_key(lane) {
            let consumer = self.jetstream.get_consumer_from_stream(lane.name(), STREAM).await;
            consumers.insert(lane.clone(), consumer.map_err(nats_error)?);
        }
        let mut batch =
            consumers[lane].fetch().max_messages(1).messages().await.map_err(nats_error)?;
        let Some(message) = batch.next().await.transpose().map_err(nats_error)? else {
            return Ok(None);
        };
        message.ack().await.map_err(nats_error)?;
        Ok(Some(serde_json::from_slice(&message.payload)?))
    }
}
