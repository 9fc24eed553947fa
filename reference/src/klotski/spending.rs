//! What the searches of one board have spent and proved between them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::budget::Meter;
use crate::memory::Quota;
use crate::{Budget, Limit, Progress};

pub struct Spending<'a> {
    pub quota: Quota,
    pub threads: usize,
    meter: Meter<'a>,
    positions: AtomicU64,
    lower_bound: AtomicU32,
}

impl<'a> Spending<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            quota: Quota::new(budget.memory),
            threads: budget.extra_threads.saturating_add(1),
            meter: Meter::start(budget),
            positions: AtomicU64::new(0),
            lower_bound: AtomicU32::new(0),
        }
    }

    pub fn positions(&self) -> u64 {
        self.positions.load(Relaxed)
    }

    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.load(Relaxed)
    }

    /// Records that no solution costs less.
    pub fn prove(&self, cost: u32) {
        self.lower_bound.fetch_max(cost, Relaxed);
    }

    /// Counts positions. The count must not depend on threads or timing.
    pub fn count(&self, positions: u64) {
        self.positions.fetch_add(positions, Relaxed);
    }

    /// Checks the positions, with some that are not counted yet, and the time. Reports progress.
    pub fn check(&self, uncounted: u64) -> Result<(), Limit> {
        let positions = self.positions() + uncounted;
        // The quota refuses memory before it is taken, so there is none for the meter to check.
        self.meter.check(Progress { positions, lower_bound: self.lower_bound().into() }, 0)
    }

    pub fn check_time(&self) -> Result<(), Limit> {
        self.meter.check_time()
    }
}
