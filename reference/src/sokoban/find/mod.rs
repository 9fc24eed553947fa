//! Finds some solution of a big level by feature-space search. See
//! `docs/solvers/sokoban-finding.md`.

mod advisors;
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
mod packing;
mod plan;
mod position;
mod ration;
mod route;
mod search;
mod terrain;
#[cfg(test)]
mod tests;
mod thrift;
mod workspace;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::Level;

use self::guide::Guide;
use self::plan::{Manner, Plan};
use self::route::Leg;
use self::search::{Search, Status};
pub(super) use self::thrift::Thrift;
use self::workspace::Workspace;
use super::ground::bits::Random;
use super::ground::board::Board;
use super::ground::clock::Clock;
use super::ground::sense::Sense;
use super::ground::walk::Walker;
use crate::{Budget, Limit, Outcome, Report};

/// The work in vain at which the first plan or its search ends. Each later one gets a seventh more.
const FIRST_WORK: u64 = 1_000_000;
/// A search gets at least this much work for each square and box.
const LISTINGS: usize = 12;

/// Finds a solution of any length, on one thread.
pub fn run(level: &Level, budget: &Budget<'_>) -> Report<Vec<Direction>> {
    let mut clock = Clock::start(budget);
    let outcome = match Board::new(level).map_or(Ok(None), |board| solve(&board, 0, &mut clock)) {
        Ok(Some(steps)) => Outcome::Solved(steps),
        Ok(None) => Outcome::Unsolvable,
        Err(limit) => Outcome::GaveUp(limit),
    };
    clock.report(outcome)
}

/// `None` if there is no solution. Another seed gives other plans and tie-breaks.
pub(super) fn solve(
    board: &Board,
    seed: u64,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Direction>>, Limit> {
    if board.starts == board.goals {
        return Ok(Some(Vec::new()));
    }
    let mut workspace = Workspace::new(board, clock)?;
    let mut pushes = match take_turns(board, &mut workspace, Random(seed), clock)? {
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
    workspace: &mut Workspace<'_>,
    mut random: Random,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Leg>>, Limit> {
    let mut lasting = [Sense::Push, Sense::Pull]
        .map(|sense| Search::new(board, Guide::new(board, sense, None, &mut random)));
    let listings = listings(board);
    let mut greedy = Search::new(board, Guide::new(board, Sense::Push, None, &mut random)).greedy();
    let status = greedy.run(board, workspace, (&lasting[1], listings), clock)?;
    greedy.discard(clock);
    if let Status::Solved(legs) = status {
        return Ok(Some(legs));
    }
    let mut work = FIRST_WORK + listings;
    loop {
        let mut search = planned(board, workspace, work, &mut random, clock)?;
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

fn listings(board: &Board) -> u64 {
    (LISTINGS * board.size * board.goals.len()) as u64
}

/// A forward search with a new plan, which may take this much work in vain.
fn planned(
    board: &Board,
    workspace: &mut Workspace<'_>,
    work: u64,
    random: &mut Random,
    clock: &mut Clock<'_>,
) -> Result<Search, Limit> {
    let steps = packing::plan(board, workspace, work, random, clock)?;
    let manner = Manner { foresight: random.pick(&[1, 2, 4, 8]), is_strict: random.below(2) == 0 };
    let plan = Plan::new(board, workspace, &steps, manner, clock)?;
    Ok(Search::new(board, Guide::new(board, Sense::Push, Some(plan), random)))
}
