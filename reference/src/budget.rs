//! What a search may spend.

use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The limits of one search. The default has none, and one thread.
#[derive(Clone, Copy, Default)]
pub struct Budget<'a> {
    /// The one limit that stops a search at the same point on every machine.
    pub positions: Option<u64>,
    /// Wall-clock time.
    pub time: Option<Duration>,
    /// Bytes for the search's tables.
    pub memory: Option<u64>,
    /// How many cores it may use besides the caller's. The result does not depend on it.
    pub extra_threads: usize,
    /// Called now and then during a long search.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Distinct positions met.
    pub positions: u64,
    /// No solution costs less.
    pub lower_bound: u64,
}

/// The part of a budget that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Budget::positions`].
    Positions,
    /// [`Budget::time`].
    Time,
    /// [`Budget::memory`].
    Memory,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Positions => "position limit",
            Self::Time => "time limit",
            Self::Memory => "memory limit",
        })
    }
}

impl Budget<'_> {
    /// A memory limit that leaves the machine room: half of what is free, or 2 GiB if unknown.
    pub fn default_memory() -> u64 {
        let number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
        let read = |path: &str| std::fs::read_to_string(path).ok();
        let free = read("/proc/meminfo")
            .and_then(|info| Some(number(info.split_once("MemAvailable:")?.1)? << 10));
        // In a container the machine's memory is not all ours.
        let allowed = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
            .into_iter()
            .filter_map(|path| number(&read(path)?));
        allowed.fold(free.unwrap_or(4 << 30), u64::min) / 2
    }
}

/// Checks a running search against its budget. The search's threads can share it.
pub(crate) struct Meter<'a> {
    budget: &'a Budget<'a>,
    started: Instant,
    next_progress: Mutex<Duration>,
}

impl<'a> Meter<'a> {
    const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

    pub fn start(budget: &'a Budget<'a>) -> Self {
        Self { budget, started: Instant::now(), next_progress: Self::PROGRESS_INTERVAL.into() }
    }

    /// `bytes` is the most that the search may hold before it asks again.
    pub fn check(&self, progress: Progress, bytes: usize) -> Result<(), Limit> {
        let Budget { positions, memory, .. } = *self.budget;
        if positions.is_some_and(|limit| progress.positions > limit) {
            return Err(Limit::Positions);
        }
        if memory.is_some_and(|limit| bytes as u64 > limit) {
            return Err(Limit::Memory);
        }
        self.check_time()?;
        if let Some(report) = self.budget.progress
            && let Ok(mut due) = self.next_progress.try_lock()
            && self.started.elapsed() > *due
        {
            *due = self.started.elapsed() + Self::PROGRESS_INTERVAL;
            report(progress);
        }
        Ok(())
    }

    pub fn check_time(&self) -> Result<(), Limit> {
        match self.budget.time {
            Some(limit) if self.started.elapsed() > limit => Err(Limit::Time),
            _ => Ok(()),
        }
    }
}
