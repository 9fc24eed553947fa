//! Finds some solution of a big level by feature-space search. See `docs/sokoban-finding.md`.

mod advisors;
pub(super) mod bits;
pub(super) mod board;
pub(super) mod clock;
mod corral;
mod deadlock;
mod exhaustive;
mod fence;
mod freeze;
mod frontier;
mod guide;
mod haste;
mod hotspots;
mod moves;
mod obstacles;
mod packing;
mod plan;
mod position;
mod route;
mod search;
pub(super) mod table;
mod terrain;
#[cfg(test)]
mod tests;
mod tools;
pub(super) mod walk;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Level;

use self::bits::Random;
use self::board::Board;
use self::clock::Clock;
use self::guide::Guide;
use self::moves::Way;
use self::plan::Plan;
use self::route::Leg;
use self::search::{Search, Status};
use self::tools::Tools;
use self::walk::Walker;
use crate::{Budget, Limit, Outcome, Report};

/// The work in vain at which the first plan or its search ends. Each later one gets a seventh more.
const FIRST_WORK: u64 = 1_000_000;
/// A search is patient for at least this many looks at each square for each box.
const LISTINGS: usize = 12;

/// Finds a solution of any length, on one thread.
pub fn run(level: &Level, budget: &Budget<'_>) -> Report<Vec<Direction>> {
    let mut clock = Clock::start(budget);
    let outcome = match Board::new(level).map_or(Ok(None), |board| solve(&board, &mut clock)) {
        Ok(Some(steps)) => Outcome::Solved(steps),
        Ok(None) => Outcome::Unsolvable,
        Err(limit) => Outcome::GaveUp(limit),
    };
    clock.report(outcome)
}

fn solve(board: &Board, clock: &mut Clock<'_>) -> Result<Option<Vec<Direction>>, Limit> {
    if board.starts == board.goals {
        return Ok(Some(Vec::new()));
    }
    let mut tools = Tools::new(board, clock)?;
    let mut pushes = match take_turns(board, &mut tools, clock)? {
        Some(legs) => route::pushes(board, &mut tools, &legs, clock)?,
        None => None,
    };
    if pushes.is_none() {
        pushes = exhaustive::run(board, &mut tools, clock)?;
    }
    pushes.map(|pushes| Walker::new(board).spell(board, &pushes, clock)).transpose()
}

/// After a hasty try, runs ever longer searches, each with a new plan, between the turns of two
/// that never restart. `None` when one of those two has no move left.
fn take_turns(
    board: &Board,
    tools: &mut Tools,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Leg>>, Limit> {
    let mut random = Random(0);
    let mut lasting = [Way::Push, Way::Pull]
        .map(|way| Search::new(board, Guide::new(board, way, None, &mut random)));
    let listings = (LISTINGS * board.size * board.goals.len()) as u64;
    let mut hasty = Search::new(board, Guide::new(board, Way::Push, None, &mut random)).hasty();
    let status = hasty.run(board, tools, (&lasting[1], listings), clock)?;
    hasty.discard(clock);
    if let Status::Solved(legs) = status {
        return Ok(Some(legs));
    }
    let mut work = FIRST_WORK + listings;
    loop {
        let steps = packing::plan(board, tools, work, &mut random, clock)?;
        let plan = Plan::new(board, tools, &steps, random.pick(&[1, 2, 4, 8]), clock)?;
        let mut search = Search::new(board, Guide::new(board, Way::Push, Some(plan), &mut random));
        let [forward, backward] = &mut lasting;
        let status = search.run(board, tools, (backward, work), clock)?;
        search.discard(clock);
        if let Status::Solved(legs) = status {
            return Ok(Some(legs));
        }
        let mut pair = (backward, forward);
        for _ in 0..2 {
            match pair.0.run(board, tools, (pair.1, work / 4), clock)? {
                Status::Paused => pair = (pair.1, pair.0),
                Status::Exhausted => return Ok(None),
                Status::Solved(legs) => return Ok(Some(legs)),
            }
        }
        work += work / 7;
    }
}
