//! New puzzles of a proved cost.
//!
//! A run is a series of numbered attempts. Each depends on the seed and its number alone, and they
//! are taken in order, so neither the machine nor the threads change what comes out.

pub(crate) mod arguments;
pub(crate) mod attempt;
pub(crate) mod deadline;
pub(crate) mod random;

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicU32, Ordering};

use gridjudge_base::parallel::in_order;
use gridjudge_puzzles::grid::Grid;

pub use self::attempt::Generator;
use self::attempt::{Attempts, Ended};
use self::deadline::Deadline;
pub use self::deadline::TimeLimit;
use crate::Defect;

/// Each thread holds some tens of MiB.
const MAX_THREADS: usize = 64;
const ATTEMPTS_AT_A_TIME: u64 = 1024;

/// What is wanted, whatever the puzzle.
#[derive(Clone, Debug)]
pub struct Order {
    /// Decides the puzzles. A greater count only adds to them.
    pub seed: u64,
    pub count: usize,
    /// Where the optimum must lie. Not empty.
    pub costs: RangeInclusive<u32>,
    /// How many attempts are made at once.
    pub threads: usize,
    pub time_limit: TimeLimit,
}

#[derive(Clone, Debug)]
pub struct Made<P> {
    pub board: P,
    /// Proved.
    pub cost: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Fewer than ordered if the time ran out.
    pub made: usize,
    /// Puzzles in the range that were dropped for being like an earlier one.
    pub repeats: usize,
    /// The lowest and highest optimum among the unsolved positions that were met, if any were.
    pub reached: Option<RangeInclusive<u32>>,
}

/// Makes the boards of an order, and hands them over one by one.
pub fn run<M: Generator>(
    generator: &M,
    order: &Order,
    mut deliver: impl FnMut(Made<M::Board>),
) -> Result<Summary, Defect> {
    let (deadline, deepest) = (Deadline::start(order.time_limit), AtomicU32::new(0));
    let attempts = Attempts { generator, order, deadline: &deadline, deepest: &deepest };
    let (mut seen, mut repeats, mut next) = (HashSet::new(), 0, 0);
    // An attempt that was stopped is made again if a delivery has since renewed the time.
    while seen.len() < order.count && deadline.left().is_ok() {
        let numbers = Vec::from_iter(next..next + ATTEMPTS_AT_A_TIME);
        let threads = order.threads.min(MAX_THREADS);
        let work = |&number: &u64| attempts.make(number);
        let flow = in_order(&numbers, threads, work, |_, attempt| {
            match attempt {
                Ok(Some(made)) if seen.insert(least_image(&M::likeness(&made.board), M::spell)) => {
                    deliver(made);
                    deadline.note_delivery();
                }
                Ok(repeat) => repeats += usize::from(repeat.is_some()),
                Err(ended) => return ControlFlow::Break(Some(ended)),
            }
            next += 1;
            if seen.len() < order.count {
                return ControlFlow::Continue(());
            }
            deadline.stop();
            ControlFlow::Break(None)
        });
        if let ControlFlow::Break(Some(Ended::Defect(defect))) = flow {
            return Err(defect);
        }
    }
    let reached = generator.least_cost()..=deepest.load(Ordering::Relaxed);
    Ok(Summary { made: seen.len(), repeats, reached: Some(reached).filter(|all| !all.is_empty()) })
}

/// The same text for all grids that turning and mirroring make of each other.
fn least_image(grid: &Grid<u8>, spell: fn(&Grid<u8>) -> String) -> String {
    grid.images().map(|image| spell(&image)).min().expect("a grid is an image of itself")
}
