//! Independent jobs on several threads: results in input order, and a fair share for each.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock, mpsc};
use std::time::{Duration, Instant};

use crate::{Budget, Defect, Limit, Outcome, Report};

/// Calls `work` on every item, and `deliver` on each result as soon as all earlier ones are in.
/// A break lets the jobs under way finish, and starts no more.
pub fn in_order<T: Sync, R: Send, B>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut deliver: impl FnMut(&T, R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if threads <= 1 || items.len() <= 1 {
        return items.iter().try_for_each(|item| deliver(item, work(item)));
    }
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; threads.min(items.len())] {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    if sender.send((index, work(item))).is_err() {
                        break;
                    }
                }
            });
        }
        let mut early = BTreeMap::new();
        let mut delivered = 0;
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&delivered) {
                deliver(&items[delivered], result)?;
                delivered += 1;
            }
        }
        ControlFlow::Continue(())
    })
}

/// Cores and memory for several searches. Easy ones run side by side. One that outgrows its share
/// starts again, alone and with everything.
pub struct Machine {
    cores: usize,
    memory: u64,
    side_by_side: usize,
    /// A search on a share holds this for reading, and one that runs alone for writing.
    turn: RwLock<()>,
}

impl Machine {
    /// For callers that search on `side_by_side` threads. `memory` is in bytes.
    pub fn new(cores: usize, memory: u64, side_by_side: usize) -> Self {
        Self { cores, memory, side_by_side, turn: RwLock::new(()) }
    }

    /// Runs a search within the budget's time and positions, and tells how long it took. Waiting
    /// for a turn does not count.
    ///
    /// A search that can use several cores gives `easy_positions`: how many it tries on one.
    pub fn search<S>(
        &self,
        budget: Budget<'_>,
        easy_positions: Option<u64>,
        search: impl Fn(&Budget<'_>) -> Result<Report<S>, Defect>,
    ) -> (Result<Report<S>, Defect>, Duration) {
        let timed = |budget| {
            let started = Instant::now();
            (search(&budget), started.elapsed())
        };
        let (mut spent, mut proved) = (Duration::ZERO, 0);
        if self.side_by_side > 1 {
            let _share = self.turn.read().unwrap_or_else(PoisonError::into_inner);
            let (report, elapsed) = timed(Budget {
                positions: budget.positions.into_iter().chain(easy_positions).min(),
                memory: Some(self.memory / self.side_by_side as u64),
                extra_threads: 0,
                ..budget
            });
            let Ok(Report {
                outcome: Outcome::GaveUp(Limit::Positions | Limit::Memory),
                lower_bound,
                ..
            }) = report
            else {
                return (report, elapsed);
            };
            (spent, proved) = (elapsed, lower_bound);
        }
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        let (mut report, elapsed) = timed(Budget {
            time: budget.time.map(|time| time.saturating_sub(spent)),
            memory: Some(self.memory),
            extra_threads: self.cores.saturating_sub(1),
            ..budget
        });
        if let Ok(Report { outcome: Outcome::GaveUp(_), lower_bound, .. }) = &mut report {
            *lower_bound = proved.max(*lower_bound);
        }
        (report, spent + elapsed)
    }
}
