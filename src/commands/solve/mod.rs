//! `solve`: runs a reference solver on every board or level of a file.

mod klotski;
mod sokoban;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use gridjudge_reference::parallel::{Demands, Machine, in_order};
use gridjudge_reference::{Budget, Defect, Limit, Outcome, Progress, Report};

use super::replay::album::{Album, PictureFlags};
use crate::arguments::{self, Jobs, LevelChoice};
use crate::failure::{Failure, Status};
use crate::files::Input;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge solve klotski boards.txt
  gridjudge solve klotski boards.txt --level 2 --metric steps --moves
  gridjudge solve sokoban levels.sok --time-limit 10 --json
  gridjudge solve sokoban level.xsb --improve mine.txt --time-limit 60
  gridjudge solve sokoban levels.sok --level 3 --picture solution.gif
  gridjudge solve sokoban map.txt --notation cody";

#[derive(clap::Subcommand)]
pub enum Puzzle {
    /// Print the fewest moves for each board: -1 if it has no solution, ? if the solver gave up
    #[command(after_help = EXAMPLES)]
    Klotski(klotski::Arguments),
    /// Print MOVES PUSHES and the steps for each level: -1 if it has no solution, ? if the solver
    /// gave up
    #[command(after_help = EXAMPLES)]
    Sokoban(sokoban::Arguments),
}

impl Puzzle {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        match self {
            Self::Klotski(arguments) => arguments.run(json),
            Self::Sokoban(arguments) => arguments.run(json),
        }
    }
}

/// What plain output shows in place of an answer when the solver gave up.
const UNKNOWN: &str = "?";

/// What a search adds to the process besides its tables: code, stacks and small allocations.
const OVERHEAD_BYTES: u64 = 7 << 20;
/// What the process is taken to hold before it searches, where the system does not tell.
const GUESSED_RESIDENT_BYTES: u64 = 16 << 20;
/// What the searches get even if the limit is too small for the program itself.
const MIN_SEARCH_BYTES: u64 = 1 << 20;
/// The least memory for which one more search runs at the same time.
const MIN_SHARE_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
struct Search {
    /// The boards or levels, in any notation [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    level: LevelChoice,
    /// End the search of a board or level after this many seconds
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// End a search rather than use more than this many MiB in all [default: half the free memory]
    #[arg(long, value_name = "M", value_parser = arguments::mebibytes, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Search {
    fn input(&self) -> Input<'_> {
        Input::new(self.file.as_deref())
    }

    /// The bytes that the searches may hold between them.
    fn memory(&self) -> u64 {
        let limit = self.memory_limit.map_or_else(Budget::default_memory, |limit| limit << 20);
        let resident = Budget::resident_memory().unwrap_or(GUESSED_RESIDENT_BYTES);
        let program = resident.next_multiple_of(1 << 20) + OVERHEAD_BYTES;
        limit.saturating_sub(program).max(MIN_SEARCH_BYTES)
    }

    /// Solves numbered items side by side, and shows each report, with its seconds, in order.
    fn run<T: Sync, S: Send>(
        &self,
        demands: Demands,
        items: &[(usize, T)],
        solve: impl Fn(&T, &Budget<'_>, Option<&S>) -> Result<Report<S>, Defect> + Sync,
        mut show: impl FnMut(usize, &T, &Report<S>, f64),
    ) -> Result<Status, Failure> {
        let (cores, memory) = (self.jobs.count(), self.memory());
        let affordable = usize::try_from(memory / MIN_SHARE_BYTES).unwrap_or(usize::MAX);
        let side_by_side = cores.min(items.len()).min(affordable.max(1));
        let machine = Machine::new(cores, memory, side_by_side);
        let bar = terminal::Progress::start(items.len());
        let stop = on_interrupt();
        let work = |(number, item): &(usize, T)| {
            let best = AtomicU64::new(u64::MAX);
            let progress = |Progress { positions, lower_bound }| {
                let found = match best.load(Ordering::Relaxed) {
                    u64::MAX => String::new(),
                    cost => format!(", best so far {cost}"),
                };
                bar.say(&format!(
                    "level {number}: {positions} positions, cost at least {lower_bound}{found}"
                ));
            };
            let budget = Budget {
                time: self.time_limit,
                progress: Some(&progress),
                better: Some(&|cost| best.store(cost, Ordering::Relaxed)),
                stop: Some(&stop),
                ..Budget::default()
            };
            let searched =
                machine.search(budget, demands, |budget, known| solve(item, budget, known));
            bar.advance();
            searched
        };
        let (mut status, mut has_told_of_stop) = (Status::Yes, false);
        let ended = in_order(items, side_by_side, work, |(number, item), (report, elapsed)| {
            let report = match report {
                Ok(report) => report,
                Err(defect) => return ControlFlow::Break(defect),
            };
            show(*number, item, &report, elapsed.as_micros() as f64 / 1e6);
            if let Outcome::GaveUp(limit) = report.outcome {
                status = Status::No;
                // One note is enough, where every remaining level ends in the same way.
                if limit == Limit::Stop && std::mem::replace(&mut has_told_of_stop, true) {
                    return ControlFlow::Continue(());
                }
                terminal::note(&format!(
                    "level {number}: gave up at the {limit} after {} positions; no solution costs less than {}",
                    report.positions, report.lower_bound
                ));
            }
            ControlFlow::Continue(())
        });
        ended.break_value().map_or(Ok(status), |defect| Err(defect.into()))
    }
}

/// A flag that the first Ctrl-C sets. A later one ends the program as usual, but not an echo:
/// `timeout` sends its signal twice.
fn on_interrupt() -> Arc<AtomicBool> {
    use signal_hook::{consts::SIGINT, flag};
    const ECHO: Duration = Duration::from_millis(300);
    let [stop, is_fatal]: [Arc<AtomicBool>; 2] = Default::default();
    // Where this fails, the first Ctrl-C ends the program.
    let _ = flag::register_conditional_default(SIGINT, is_fatal.clone())
        .and_then(|_| flag::register(SIGINT, stop.clone()));
    let watched = stop.clone();
    std::thread::spawn(move || {
        loop {
            let was_stopped = watched.load(Ordering::Relaxed);
            std::thread::sleep(ECHO);
            is_fatal.store(was_stopped, Ordering::Relaxed);
        }
    });
    stop
}

/// The JSON `cost`: -1 where there is no solution, and null where that is unknown.
fn json_cost<S>(outcome: &Outcome<S>, cost: impl Fn(&S) -> u64) -> Option<i64> {
    match outcome {
        Outcome::Unsolvable => Some(-1),
        _ => outcome.solution().map(|solution| cost(solution) as i64),
    }
}
