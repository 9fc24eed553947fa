//! How the parts of one server wake each other. Other servers' changes are found by polling.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Notify, broadcast};

use crate::model::SubmissionId;

pub struct Signals {
    /// For the scheduler.
    pub work: Notify,
    pub housekeeping: Notify,
    /// A submission's id, or `None` for all.
    changes: broadcast::Sender<Option<SubmissionId>>,
    outage_at: Mutex<Instant>,
    is_closed: AtomicBool,
}

pub struct Watch(broadcast::Receiver<Option<SubmissionId>>, SubmissionId);

impl Default for Signals {
    fn default() -> Self {
        let (work, housekeeping, is_closed) = Default::default();
        let (changes, outage_at) = (broadcast::Sender::new(1024), Instant::now().into());
        Self { work, housekeeping, changes, outage_at, is_closed }
    }
}

impl Signals {
    pub fn note_change(&self, submission: SubmissionId) {
        // As a rule nobody is watching.
        let _ = self.changes.send(Some(submission));
    }

    pub fn watch(&self, submission: SubmissionId) -> Watch {
        Watch(self.changes.subscribe(), submission)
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
