//! Counts work and memory, and asks the meter often.

use crate::budget::Meter;
use crate::{Budget, Limit, Outcome, Progress, Report};

/// A unit of work is about one square looked at. This many count as a position.
const WORK_PER_POSITION: u64 = 64;
const WORK_BETWEEN_CHECKS: u64 = 4096;

pub struct Clock<'a> {
    meter: Meter<'a>,
    work: u64,
    next_check: u64,
    bytes: usize,
    memory: u64,
}

impl<'a> Clock<'a> {
    pub fn start(budget: &'a Budget<'a>) -> Self {
        let memory = budget.memory.unwrap_or(u64::MAX);
        Self { meter: Meter::start(budget), work: 0, next_check: 0, bytes: 0, memory }
    }

    /// The most bytes that may be held.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Limit> {
        self.work += work as u64;
        if self.work < self.next_check { Ok(()) } else { self.check() }
    }

    /// Records that a table, last known to hold `held` bytes, may now hold `bytes`.
    pub fn hold(&mut self, held: &mut usize, bytes: usize) -> Result<(), Limit> {
        self.bytes = self.bytes - *held + bytes;
        let leapt = bytes > *held + (1 << 16);
        *held = bytes;
        if leapt { self.check() } else { Ok(()) }
    }

    /// Records memory that stays in use to the end.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Limit> {
        self.hold(&mut 0, bytes)
    }

    pub fn release(&mut self, held: usize) {
        self.bytes -= held;
    }

    pub fn positions(&self) -> u64 {
        self.work / WORK_PER_POSITION
    }

    pub fn report<S>(&self, outcome: Outcome<S>) -> Report<S> {
        Report { outcome, lower_bound: 0, positions: self.positions() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Limit> {
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        let positions = self.work.div_ceil(WORK_PER_POSITION);
        self.meter.check(Progress { positions, lower_bound: 0 }, self.bytes)
    }
}
