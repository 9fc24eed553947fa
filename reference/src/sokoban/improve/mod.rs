//! Shortens a solution by searching near it. See `docs/solvers/sokoban-finding.md`.

mod beam;
mod estimate;
mod line;
mod window;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Metric, Solution};

use self::beam::Beam;
use self::estimate::Outlook;
use self::line::{Line, Prices};
use self::window::Window;
use super::find::bits::Random;
use super::find::board::Board;
use super::find::clock::Clock;
use super::find::walk::Walker;
use crate::{Budget, Limit};

/// The search ends after this many vain attempts in a row for each push.
const PATIENCE: usize = 24;
/// Many narrow beams gain more than a few wide ones, so they widen only as the gains dry up.
const LEAST_WIDTH: usize = 40;

/// Calls `better` with ever cheaper solutions, until the budget is spent or none is in sight.
/// It does nothing unless `steps` solve the level. Returns the positions that it counted.
pub fn run(
    level: &Level,
    steps: &[Direction],
    metric: Metric,
    budget: &Budget<'_>,
    mut better: impl FnMut(&[Direction]),
) -> u64 {
    let mut clock = Clock::start(budget);
    if let (Ok(solution), Some(board)) = (Solution::checked(level, steps), Board::new(level)) {
        let mut record = Record { metric, cost: solution.cost(metric), better: &mut better };
        // Whichever limit ends the search, `better` has had all that it found.
        let _: Result<(), Limit> = shorten(&board, steps, &mut record, &mut clock);
    }
    clock.positions()
}

struct Record<'a> {
    metric: Metric,
    cost: u64,
    better: &'a mut dyn FnMut(&[Direction]),
}

impl Record<'_> {
    /// Announces the line if it beats the record.
    fn offer(
        &mut self,
        board: &Board,
        line: &Line,
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        let cost = line.cost(self.metric);
        if cost < self.cost {
            self.cost = cost;
            (self.better)(&walker.spell(board, &line.pushes, clock)?);
        }
        Ok(())
    }
}

fn shorten(
    board: &Board,
    steps: &[Direction],
    record: &mut Record<'_>,
    clock: &mut Clock<'_>,
) -> Result<(), Limit> {
    clock.reserve(64 * board.size)?;
    let (mut walker, mut random) = (Walker::new(board), Random(0));
    let prices = Prices::of(record.metric);
    let mut line = Line::of_steps(board, steps, &mut walker, clock)?;
    record.offer(board, &line, &mut walker, clock)?;
    let mut beam = Beam::default();
    let mut failures = 0;
    while failures < PATIENCE * line.pushes.len() {
        let before = line.price(prices, 0..line.pushes.len());
        let window = Window::choose(board, &line, Outlook::bytes(board), &mut random, clock)?;
        let width = LEAST_WIDTH << random.below(3 + 6 * failures / (PATIENCE * line.pushes.len()));
        let bound = line.price(prices, window.range.clone());
        let parameters = beam::Parameters { prices, bound, width, seed: random.0 };
        if let Some(pushes) = beam.search(board, &window, parameters, &mut walker, clock)? {
            window.replace(board, &mut line, &pushes, &mut walker, clock)?;
            record.offer(board, &line, &mut walker, clock)?;
        }
        let has_gained = line.price(prices, 0..line.pushes.len()) < before;
        failures = if has_gained { 0 } else { failures + 1 };
    }
    Ok(())
}
