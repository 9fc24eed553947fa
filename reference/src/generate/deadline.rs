//! When to give up. The clock only ever ends a run: it never decides what is made.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    Total(Duration),
    /// This long from one puzzle to the next.
    Each(Duration),
}

pub struct Stopped;

pub struct Deadline {
    time_limit: TimeLimit,
    end: Mutex<Instant>,
}

impl Deadline {
    pub fn start(time_limit: TimeLimit) -> Self {
        let (TimeLimit::Total(time) | TimeLimit::Each(time)) = time_limit;
        Self { time_limit, end: Mutex::new(Instant::now() + time) }
    }

    pub fn left(&self) -> Result<Duration, Stopped> {
        let left = self.end().saturating_duration_since(Instant::now());
        if left.is_zero() { Err(Stopped) } else { Ok(left) }
    }

    /// For inner loops: looks at the time on one turn in some thousands, the first among them.
    pub fn tick(&self, turn: usize) -> Result<(), Stopped> {
        if turn.is_multiple_of(4096) { self.left().map(drop) } else { Ok(()) }
    }

    pub fn note_delivery(&self) {
        if let TimeLimit::Each(time) = self.time_limit {
            *self.end() = Instant::now() + time;
        }
    }

    pub fn stop(&self) {
        *self.end() = Instant::now();
    }

    fn end(&self) -> MutexGuard<'_, Instant> {
        self.end.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
