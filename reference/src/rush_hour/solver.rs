//! Breadth-first search from the start. Its solution is replayed by the plain rules.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use gridjudge_puzzles::rush_hour::{Board, Metric, Move, Replay};

use super::layout::{Layout, Position, offset};
use crate::budget::Meter;
use crate::{Budget, Defect, Outcome, Progress, Report};

/// A position's entries in the list and in the set, with the room that both need to grow.
const BYTES_PER_POSITION: usize = 80;
const POSITIONS_BETWEEN_CHECKS: usize = 64;

/// Finds a cheapest solution, or proves that there is none. Its cost is the report's lower bound.
pub fn solve(
    board: &Board,
    metric: Metric,
    budget: &Budget<'_>,
) -> Result<Report<Vec<Move>>, Defect> {
    search(&Layout::new(board), metric, budget).verified(|way| {
        let moves = moves_along(board, &way);
        let replay = Replay::of_moves(board, &moves);
        replay.flaw().map_or(Ok((moves, replay.game.cost(metric))), |flaw| Err(flaw.message))
    })
}

/// Gives the positions of a cheapest solution.
fn search(layout: &Layout, metric: Metric, budget: &Budget<'_>) -> Report<Vec<Position>> {
    let meter = Meter::start(budget);
    let mut seen = HashSet::with_hasher(FixedState::default());
    seen.insert(layout.start);
    // Each position with the index of the one before it, in the order of their costs.
    let mut found = vec![(layout.start, 0)];
    let (mut next, mut layer_end, mut cost) = (0, 1, 0);
    let outcome = loop {
        let Some(&(position, _)) = found.get(next) else { break Outcome::Unsolvable };
        if next == layer_end {
            (layer_end, cost) = (found.len(), cost + 1);
        }
        if layout.is_solved(position) {
            let back = std::iter::successors(Some(next), |&at| (at > 0).then(|| found[at].1));
            let mut way = Vec::from_iter(back.map(|at| found[at].0));
            way.reverse();
            break Outcome::Optimal(way);
        }
        let progress = Progress { positions: found.len() as u64, lower_bound: cost };
        let within_budget = match next % POSITIONS_BETWEEN_CHECKS {
            0 => meter.check(progress, found.len() * BYTES_PER_POSITION),
            _ => meter.check_positions(progress.positions),
        };
        if let Err(limit) = within_budget {
            break Outcome::GaveUp(limit);
        }
        layout.neighbours(position, metric, |other| {
            found.extend(seen.insert(other).then_some((other, next)))
        });
        next += 1;
    };
    Report { outcome, lower_bound: cost, positions: found.len() as u64 }
}

/// One car's steps in a row become one move.
fn moves_along(board: &Board, way: &[Position]) -> Vec<Move> {
    let mut moves: Vec<Move> = Vec::new();
    for pair in way.windows(2) {
        for (index, car) in board.cars().iter().enumerate() {
            let distance = offset(pair[1], index) as i16 - offset(pair[0], index) as i16;
            match moves.last_mut() {
                _ if distance == 0 => {}
                Some(last) if last.car == car.name => last.distance += distance,
                _ => moves.push(Move { car: car.name, distance }),
            }
        }
    }
    moves
}
