//! What a search may spend.

use std::fmt;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The limits of one search. The default has none, and one thread.
#[derive(Clone, Copy, Default)]
pub struct Budget<'a> {
    /// The one limit that stops a search at the same point on every machine.
    pub positions: Option<u64>,
    pub time: Option<Duration>,
    /// Bytes for the search's tables.
    pub memory: Option<u64>,
    /// How many cores it may use besides the caller's. The result does not depend on it.
    pub extra_threads: usize,
    /// Called now and then during a long search.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Once this is set, the search ends as if at a limit.
    pub stop: Option<&'a AtomicBool>,
    /// Told the cost of each solution that is the best so far, by a search that goes on.
    pub better: Option<&'a (dyn Fn(u64) + Sync)>,
    /// Lets the search wait for its turn among others.
    pub on_check: Option<&'a OnCheck<'a>>,
}

/// Called at every check, with the positions spent. An error ends the search.
pub type OnCheck<'a> = dyn Fn(u64) -> Result<(), Limit> + Sync + 'a;

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Distinct positions met.
    pub positions: u64,
    /// No solution costs less.
    pub lower_bound: u64,
}

/// The part of a budget that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Positions,
    Time,
    Memory,
    Stop,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Positions => "position limit",
            Self::Time => "time limit",
            Self::Memory => "memory limit",
            Self::Stop => "interruption",
        })
    }
}

impl Budget<'_> {
    /// A memory limit that leaves the machine room: half of what is free, or 2 GiB if unknown.
    pub fn default_memory() -> u64 {
        free_memory(|path| std::fs::read_to_string(path).ok()) / 2
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// The bytes that this process holds now, if the system tells.
    pub fn resident_memory() -> Option<u64> {
        Some(number_after(&std::fs::read_to_string("/proc/self/status").ok()?, "VmRSS:")? << 10)
    }
}

/// The number after a label in one of the kernel's files.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

/// The least of what the machine has free and what this process is allowed, as Linux tells it.
fn free_memory(read: impl Fn(&Path) -> Option<String>) -> u64 {
    let number = |file: &Path, label: &str| number_after(&read(file)?, label);
    let free = number("/proc/meminfo".as_ref(), "MemAvailable:").map_or(4 << 30, |kib| kib << 10);
    let mut allowed = Vec::from_iter(
        ["Max address space", "Max data size"]
            .map(|label| number("/proc/self/limits".as_ref(), label)),
    );
    // A container, a service or a batch job has a limit on its control group or on one above it.
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        allowed.extend(groups.map(|group| number(&Path::new(mount).join(group).join(file), "")));
    }
    allowed.into_iter().flatten().fold(free, u64::min)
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
        self.check_positions(progress.positions)?;
        if self.budget.memory.is_some_and(|limit| bytes as u64 > limit) {
            return Err(Limit::Memory);
        }
        self.check_time()?;
        if let Some(on_check) = self.budget.on_check {
            on_check(progress.positions)?;
        }
        if let Some(report) = self.budget.progress
            && let Ok(mut due) = self.next_progress.try_lock()
            && self.started.elapsed() > *due
        {
            *due = self.started.elapsed() + Self::PROGRESS_INTERVAL;
            report(progress);
        }
        Ok(())
    }

    pub fn check_positions(&self, positions: u64) -> Result<(), Limit> {
        match self.budget.positions {
            Some(limit) if positions > limit => Err(Limit::Positions),
            _ => Ok(()),
        }
    }

    /// Checks the clock and the stop flag.
    pub fn check_time(&self) -> Result<(), Limit> {
        if self.budget.is_stopped() {
            return Err(Limit::Stop);
        }
        match self.budget.time {
            Some(limit) if self.started.elapsed() > limit => Err(Limit::Time),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> u64 {
        let files = [files, &[("/proc/meminfo", "MemFree: 1 kB\nMemAvailable: 9 kB\n")]].concat();
        free_memory(|path| Some(files.iter().find(|file| path == Path::new(file.0))?.1.to_owned()))
    }

    #[test]
    fn free_memory_is_the_least_of_all_limits() {
        assert_eq!(free_memory(|_| None), 4 << 30);
        assert_eq!(free_with(&[]), 9 << 10);
        let limits = "Max data size unlimited unlimited bytes\nMax address space 700 900 bytes\n";
        assert_eq!(free_with(&[("/proc/self/limits", limits)]), 700);
        let nested = [
            ("/proc/self/cgroup", "0::/jobs/7\n"),
            ("/sys/fs/cgroup/jobs/7/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "500\n"),
            ("/sys/fs/cgroup/other/memory.max", "100\n"),
        ];
        assert_eq!(free_with(&nested), 500);
        let old_container = [
            ("/proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "300\n"),
        ];
        assert_eq!(free_with(&old_container), 300);
    }
}
