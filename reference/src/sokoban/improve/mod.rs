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
use super::Aim;
use super::ground::bits::Random;
use super::ground::board::Board;
use super::ground::clock::Clock;
use super::ground::walk::Walker;
use crate::{Budget, Limit};

/// The search ends after this many vain attempts in a row for each push.
const PATIENCE: usize = 24;
/// Many narrow beams gain more than a few wide ones, so they widen only as the gains dry up.
const LEAST_WIDTH: usize = 40;

/// How an improver takes part in a search.
pub(super) struct Team<'a> {
    pub aim: Aim,
    pub seed: u64,
    /// How many improvers share the patience.
    pub size: usize,
    /// The best solution that any search has, if it ranks before this.
    pub rival: &'a dyn Fn((u64, u64)) -> Option<Vec<Direction>>,
    pub better: &'a mut dyn FnMut(&[Direction]),
}

/// Calls `better` with solutions that rank ever better, until the budget is spent or none is in
/// sight. It does nothing unless `steps` solve the level. Returns the positions that it counted.
pub fn run(
    level: &Level,
    steps: &[Direction],
    metric: Metric,
    budget: &Budget<'_>,
    mut better: impl FnMut(&[Direction]),
) -> u64 {
    let mut clock = Clock::start(budget);
    if let (Ok(solution), Some(board)) = (Solution::checked(level, steps), Board::new(level)) {
        let team = Team {
            aim: Aim::Best(metric),
            seed: 0,
            size: 1,
            rival: &|_| None,
            better: &mut better,
        };
        // Whichever limit ends the search, `better` has had all that it found.
        let _: Result<(), Limit> = shorten(&board, &solution, team, &mut clock);
    }
    clock.positions()
}

pub(super) fn shorten(
    board: &Board,
    start: &Solution,
    team: Team<'_>,
    clock: &mut Clock<'_>,
) -> Result<(), Limit> {
    clock.reserve(64 * board.size)?;
    let (mut walker, mut random, mut held) = (Walker::new(board), Random(team.seed), 0);
    let (prices, mut record) = (Prices::of(team.aim.metric()), team.aim.rank(start));
    let mut line =
        Line::of_steps(board, &Vec::from_iter(start.steps()), &mut walker, (clock, &mut held))?;
    let (mut beam, mut failures) = (Beam::default(), 0);
    loop {
        if line.rank(team.aim) < record {
            record = line.rank(team.aim);
            (team.better)(&walker.spell(board, &line.pushes, clock)?);
        }
        if let Some(steps) = (team.rival)(record) {
            (line, failures) = (Line::of_steps(board, &steps, &mut walker, (clock, &mut held))?, 0);
            continue;
        }
        let patience = PATIENCE * line.pushes.len() / team.size;
        if failures >= patience {
            return Ok(());
        }
        let before = line.price(prices, 0..line.pushes.len());
        let window = Window::choose(board, &line, Outlook::bytes(board), &mut random, clock)?;
        let width = LEAST_WIDTH << random.below(3 + 6 * failures / patience);
        let bound = line.price(prices, window.range.clone());
        let parameters = beam::Parameters { prices, bound, width, seed: random.0 };
        if let Some(pushes) = beam.search(board, &window, parameters, &mut walker, clock)? {
            window.replace(board, &mut line, &pushes, &mut walker, clock)?;
        }
        let has_gained = line.price(prices, 0..line.pushes.len()) < before;
        failures = if has_gained { 0 } else { failures + 1 };
    }
}
