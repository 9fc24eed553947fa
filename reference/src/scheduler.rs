//! Shares cores and memory among several searches.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::{Budget, Defect, Limit, Outcome, Report};

/// Cores and memory for several searches. Easy ones run side by side. One that outgrows its share
/// starts again, alone and with everything.
pub struct Scheduler {
    cores: usize,
    memory: u64,
    side_by_side: usize,
    /// The cores that no search has, where there are fewer searches than cores.
    spare: AtomicUsize,
    /// A search on a share holds this for reading, and one that runs alone for writing.
    turn: RwLock<()>,
}

/// What makes a search start again alone, besides giving up for lack of memory.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    /// For a search that can use several cores: how many positions it tries on one.
    pub easy_positions: Option<u64>,
    /// Set if a search that ends early with an unproved solution has run out of memory.
    pub needs_proof: bool,
}

impl Scheduler {
    /// For callers that search on `side_by_side` threads. `memory` is in bytes.
    pub fn new(cores: usize, memory: u64, side_by_side: usize) -> Self {
        let spare = AtomicUsize::new(cores.saturating_sub(side_by_side));
        Self { cores, memory, side_by_side, spare, turn: RwLock::new(()) }
    }

    /// One search's part of the spare cores.
    fn borrow_cores(&self) -> usize {
        let part = self.cores.saturating_sub(self.side_by_side).div_ceil(self.side_by_side);
        let take = |spare: usize| spare.saturating_sub(part);
        self.spare.update(Ordering::Relaxed, Ordering::Relaxed, take).min(part)
    }

    /// Runs a search within the budget's time and positions, and tells how long it took. Waiting
    /// for a turn does not count. If it starts again, it is given the solution that it had.
    pub fn search<S>(
        &self,
        budget: Budget<'_>,
        demands: Demands,
        search: impl Fn(&Budget<'_>, Option<&S>) -> Result<Report<S>, Defect>,
    ) -> (Result<Report<S>, Defect>, Duration) {
        let timed = |budget, known: Option<&S>| {
            let started = Instant::now();
            (search(&budget, known), started.elapsed())
        };
        let (mut spent, mut first) = (Duration::ZERO, None);
        if self.side_by_side > 1 {
            let _share = self.turn.read().unwrap_or_else(PoisonError::into_inner);
            let share = Budget {
                positions: budget.positions.into_iter().chain(demands.easy_positions).min(),
                memory: Some(self.memory / self.side_by_side as u64),
                extra_threads: self.borrow_cores(),
                ..budget
            };
            let (report, elapsed) = timed(share, None);
            self.spare.fetch_add(share.extra_threads, Ordering::Relaxed);
            let may_go_on = budget.time.is_none_or(|time| elapsed < time) && !budget.is_stopped();
            let was_cramped = |report: &Report<S>| match report.outcome {
                Outcome::GaveUp(limit) => matches!(limit, Limit::Positions | Limit::Memory),
                Outcome::Solved(_) => demands.needs_proof && may_go_on,
                Outcome::Optimal(_) | Outcome::Unsolvable => false,
            };
            if !report.as_ref().is_ok_and(was_cramped) {
                return (report, elapsed);
            }
            (spent, first) = (elapsed, report.ok());
        }
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        let whole = Budget {
            time: budget.time.map(|time| time.saturating_sub(spent)),
            memory: Some(self.memory),
            extra_threads: self.cores.saturating_sub(1),
            ..budget
        };
        let (mut report, elapsed) =
            timed(whole, first.as_ref().and_then(|first| first.outcome.solution()));
        if let (Ok(report), Some(first)) = (&mut report, first)
            && matches!(report.outcome, Outcome::GaveUp(_) | Outcome::Solved(_))
        {
            report.lower_bound = report.lower_bound.max(first.lower_bound);
        }
        (report, spent + elapsed)
    }
}
