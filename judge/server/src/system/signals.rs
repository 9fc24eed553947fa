//! How the parts of one server wake each other.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, broadcast};

use crate::model::{SubmissionId, UserId};

/// So many events fit in one of PostgreSQL's notifications.
const BATCH: usize = 200;
/// Whoever falls further behind than this is told that anything may have changed.
const BACKLOG: usize = 1024;

/// What may have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Submission(SubmissionId),
    Workers,
    #[default]
    Anything,
}

/// An event, with the author of its submission.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AuthoredEvent {
    pub event: Event,
    pub author: Option<UserId>,
}

pub struct Signals {
    /// For the scheduler.
    pub work: Notify,
    pub housekeeping: Notify,
    /// What this server has changed.
    pub own_events: Channel<Event>,
    /// What any server has changed.
    pub events: Channel<Event>,
    /// The same, for live pages.
    pub authored_events: Channel<AuthoredEvent>,
    outage_at: Mutex<Instant>,
    is_closed: AtomicBool,
}

/// Its events' default stands for those that a slow receiver has missed.
pub struct Channel<T>(broadcast::Sender<T>);

pub struct Receiver<T>(broadcast::Receiver<T>);

impl Default for Signals {
    fn default() -> Self {
        Self {
            work: Notify::new(),
            housekeeping: Notify::new(),
            own_events: Channel(broadcast::Sender::new(BACKLOG)),
            events: Channel(broadcast::Sender::new(BACKLOG)),
            authored_events: Channel(broadcast::Sender::new(BACKLOG)),
            outage_at: Instant::now().into(),
            is_closed: false.into(),
        }
    }
}

impl Signals {
    pub fn note_change(&self, submission: SubmissionId) {
        self.note(Event::Submission(submission));
    }

    pub fn note_trial_result(&self) {
        self.note(Event::Workers);
    }

    pub fn note_any_change(&self) {
        self.note(Event::Anything);
    }

    fn note(&self, event: Event) {
        self.events.send(event);
        self.own_events.send(event);
    }

    /// The database or NATS has failed, so a heartbeat may have been lost.
    pub fn note_outage(&self) {
        *self.outage_at.lock() = Instant::now();
    }

    pub fn since_outage(&self) -> Duration {
        self.outage_at.lock().elapsed()
    }

    /// The server is stopping, and nobody should wait any longer.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        self.events.send(Event::Anything);
        self.authored_events.send(AuthoredEvent::default());
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

impl<T> Channel<T> {
    pub fn send(&self, event: T) {
        // As a rule nobody is watching.
        let _ = self.0.send(event);
    }

    pub fn subscribe(&self) -> Receiver<T> {
        Receiver(self.0.subscribe())
    }

    pub fn has_receivers(&self) -> bool {
        self.0.receiver_count() > 0
    }
}

impl<T: Clone + Default + PartialEq> Receiver<T> {
    /// Those that have come, without waiting.
    pub fn drain(&mut self) -> Vec<T> {
        let next = || match self.0.try_recv() {
            Err(broadcast::error::TryRecvError::Lagged(_)) => Some(T::default()),
            other => other.ok(),
        };
        std::iter::from_fn(next).collect()
    }

    /// Waits for a wanted event, and gives it with those that have come since, each once.
    pub async fn next(&mut self, is_wanted: impl Fn(&T) -> bool) -> Vec<T> {
        let mut batch = Vec::new();
        while batch.is_empty() || (batch.len() < BATCH && !self.0.is_empty()) {
            let event = self.0.recv().await.unwrap_or_default();
            if is_wanted(&event) && !batch.contains(&event) {
                batch.push(event);
            }
        }
        batch
    }
}
