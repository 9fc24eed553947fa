//! How the parts of one server wake each other. Other servers' changes are found by polling.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, broadcast};

pub struct Signals {
    /// For the scheduler.
    pub work: Notify,
    /// For housekeeping.
    pub chores: Notify,
    /// A submission's id, or `None` for all.
    changes: broadcast::Sender<Option<i64>>,
    troubled_at: Mutex<Instant>,
    is_closed: AtomicBool,
}

pub struct Watch(broadcast::Receiver<Option<i64>>, i64);

impl Default for Signals {
    fn default() -> Self {
        let (work, chores, is_closed) = Default::default();
        Self {
            work,
            chores,
            changes: broadcast::Sender::new(1024),
            troubled_at: Instant::now().into(),
            is_closed,
        }
    }
}

impl Signals {
    pub fn note_change(&self, submission: i64) {
        // As a rule nobody is watching.
        let _ = self.changes.send(Some(submission));
    }

    pub fn watch(&self, submission: i64) -> Watch {
        Watch(self.changes.subscribe(), submission)
    }

    /// The database or NATS has failed, so a heartbeat may have been lost.
    pub fn note_trouble(&self) {
        *self.troubled_at.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    pub fn untroubled_for(&self) -> Duration {
        self.troubled_at.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }

    /// The server is stopping, and nobody should wait any longer.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        let _ = self.changes.send(None);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

impl Watch {
    /// Returns when the submission may have changed.
    pub async fn changed(&mut self) {
        while self.0.recv().await.is_ok_and(|changed| changed.is_some_and(|id| id != self.1)) {}
    }
}
