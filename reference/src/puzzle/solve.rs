//! Solves the boards of a file side by side.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use gridjudge_base::Error;
use gridjudge_base::parallel::in_order;
use gridjudge_base::text::TextFile;
use gridjudge_puzzles::flags::Flags;
use gridjudge_puzzles::rules::Replay;

use super::select::{self, Faulty, Selection};
use crate::engine::{Chosen, Engine, Shown};
use crate::scheduler::Scheduler;
use crate::{Budget, Progress, Report};

/// What a search adds to the process besides its tables: code, stacks and small allocations.
const OVERHEAD_BYTES: u64 = 7 << 20;
/// What the process is taken to hold before it searches, where the system does not tell.
const GUESSED_RESIDENT_BYTES: u64 = 16 << 20;
/// What the searches get even if the limit is too small for the program itself.
const MIN_SEARCH_BYTES: u64 = 1 << 20;
/// The least memory for which one more search runs at the same time.
const MIN_SHARE_BYTES: u64 = 16 << 20;

pub struct SolveRequest<'a> {
    pub file: &'a TextFile,
    /// Only the board with this number, from 1.
    pub level: Option<usize>,
    pub flags: &'a Flags,
    /// For each board.
    pub time: Option<Duration>,
    /// The most bytes that the whole process may hold.
    pub memory: u64,
    pub cores: usize,
    /// Once it is set, every search ends with what it has.
    pub stop: &'a AtomicBool,
    /// It is called from several threads.
    pub listener: &'a (dyn Fn(SolveEvent) + Sync),
}

pub enum SolveEvent {
    /// Something in a file is wrong, and its board is solved all the same.
    Warning(Error),
    /// So many boards are to be solved.
    Started(usize),
    /// The search of the board with this number has come so far, and has this best cost.
    Searching(usize, Progress, Option<u64>),
    Ended,
}

pub struct Solved<'a> {
    /// From 1.
    pub number: usize,
    pub title: Option<&'a str>,
    pub report: Report<()>,
    pub elapsed: Duration,
    pub shown: Shown,
    pub replay: &'a dyn Replay,
}

pub(super) fn run<E: Engine>(
    request: &SolveRequest<'_>,
    deliver: &mut dyn FnMut(Result<Solved<'_>, Faulty<'_>>),
) -> Result<(), Error> {
    let &SolveRequest { file, level, flags, time, memory, cores, stop, listener } = request;
    let collection = file.parse(E::parse)?;
    let Selection { valid: chosen, faulty } = select::chosen::<E>(&collection, level, file)?;
    let warn = &|error| listener(SolveEvent::Warning(error));
    let (options, demands) = E::options(
        flags,
        &Chosen { file, collection: &collection, boards: &chosen, faulty: faulty.len(), warn },
    )?;
    let faulty =
        faulty.into_iter().map(|(index, error)| Faulty::new::<E>(&collection, index, error));
    let mut faulty = faulty.peekable();
    let memory = for_searches(memory);
    let affordable = usize::try_from(memory / MIN_SHARE_BYTES).unwrap_or(usize::MAX);
    let side_by_side = cores.min(chosen.len()).min(affordable.max(1));
    let scheduler = Scheduler::new(cores, memory, side_by_side);
    listener(SolveEvent::Started(chosen.len()));
    let work = |&(index, board): &(usize, &E::Board)| {
        let best = AtomicU64::new(u64::MAX);
        let progress = |progress| {
            let best = Some(best.load(Ordering::Relaxed)).filter(|cost| *cost != u64::MAX);
            listener(SolveEvent::Searching(index + 1, progress, best));
        };
        let budget = Budget {
            time,
            progress: Some(&progress),
            better: Some(&|cost| best.store(cost, Ordering::Relaxed)),
            stop: Some(stop),
            ..Budget::default()
        };
        let searched = scheduler.search(budget, demands, |budget, known| {
            E::solve((index, board), &options, known, budget)
        });
        listener(SolveEvent::Ended);
        searched
    };
    let ended = in_order(&chosen, side_by_side, work, |&(index, board), (report, elapsed)| {
        while let Some(earlier) = faulty.next_if(|faulty| faulty.number <= index) {
            deliver(Err(earlier));
        }
        let report = match report {
            Ok(report) => report,
            Err(defect) => return ControlFlow::Break(defect),
        };
        let (shown, replay) = E::show((index, board), &options, &report);
        let report = Report {
            outcome: report.outcome.bare(),
            lower_bound: report.lower_bound,
            positions: report.positions,
        };
        let title = E::title(&collection, index);
        deliver(Ok(Solved { number: index + 1, title, report, elapsed, shown, replay: &replay }));
        ControlFlow::Continue(())
    });
    if let ControlFlow::Break(defect) = ended {
        return Err(defect.into());
    }
    faulty.map(Err).for_each(deliver);
    Ok(())
}

/// The bytes that the searches may hold between them.
fn for_searches(limit: u64) -> u64 {
    let resident = Budget::resident_memory().unwrap_or(GUESSED_RESIDENT_BYTES);
    let program = resident.next_multiple_of(1 << 20) + OVERHEAD_BYTES;
    limit.saturating_sub(program).max(MIN_SEARCH_BYTES)
}
