//! Finds some solution of a big level by feature-space search. See
//! `docs/solvers/sokoban-finding.md`.

mod advisors;
pub(super) mod bits;
pub(super) mod board;
pub(super) mod clock;
mod corral;
mod deadlock;
mod exhaustive;
mod features;
mod fence;
mod freeze;
mod frontier;
mod greedy;
mod guide;
mod hotspots;
mod moves;
mod obstacles;
mod packing;
mod plan;
mod position;
mod route;
mod search;
mod sense;
pub(super) mod table;
mod terrain;
#[cfg(test)]
mod tests;
pub(super) mod walk;
mod workspace;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Level;

use self::bits::Random;
use self::board::Board;
use self::clock::Clock;
use self::guide::Guide;
use self::plan::Plan;
use self::route::Leg;
use self::search::{Search, Status};
use self::sense::Sense;
use self::walk::Walker;
use self::workspace::Workspace;
use crate::{Budget, Limit, Outcome, Report};

/// The work in vain at which the first plan or its search ends. Each later one gets a seventh more.
const FIRST_WORK: u64 = 1_000_000;
/// A search gets at least this much work for each square and box.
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
    let mut workspace = Workspace::new(board, clock)?;
    let mut pushes = match take_turns(board, &mut workspace, clock)? {
        Some(legs) => route::pushes(board, &mut workspace, &legs, clock)?,
        None => None,
    };
    if pushes.is_none() {
        pushes = exhaustive::run(board, &mut workspace, clock)?;
    }
    pushes.map(|pushes| Walker::new(board).spell(board, &pushes, clock)).transpose()
}

/// After a greedy try, runs ever longer searches, each with a new plan, between the turns of two
/// that never restart. `None` when one of those two has no move left.
fn take_turns(
    board: &Board,
    workspace: &mut Workspace,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Leg>>, Limit> {
    let mut random = Random(0);
    let mut lasting = [Sense::Push, Sense::Pull]
        .map(|sense| Search::new(board, Guide::new(board, sense, None, &mut random)));
    let listings = (LISTINGS * board.size * board.goals.len()) as u64;
    let mut greedy = Search::new(board, Guide::new(board, Sense::Push, None, &mut random)).greedy();
    let status = greedy.run(board, workspace, (&lasting[1], listings), clock)?;
    greedy.discard(clock);
    if let Status::Solved(legs) = status {
        return Ok(Some(legs));
    }
    let mut work = FIRST_WORK + listings;
    loop {
        let steps = packing::plan(board, workspace, work, &mut random, clock)?;
        let plan = Plan::new(board, workspace, &steps, random.pick(&[1, 2, 4, 8]), clock)?;
        let mut search =
            Search::new(board, Guide::new(board, Sense::Push, Some(plan), &mut random));
        let [forward, backward] = &mut lasting;
        let status = search.run(board, workspace, (backward, work), clock)?;
        search.discard(clock);
        if let Status::Solved(legs) = status {
            return Ok(Some(legs));
        }
        let mut pair = (backward, forward);
        for _ in 0..2 {
            match pair.0.run(board, workspace, (pair.1, work / 4), clock)? {
                Status::Paused => pair = (pair.1, pair.0),
                Status::Exhausted => return Ok(None),
                Status::Solved(legs) => return Ok(Some(legs)),
            }
        }
        work += work / 7;
    }
}
