//! Finds some solution of a crowded level by searching from both ends until they meet.
//!
//! It knows far less than the feature search, and looks at many times as many positions. See
//! `docs/solvers/sokoban-finding.md`.

mod cells;
mod rules;
mod search;
mod set;
mod style;
#[cfg(test)]
mod tests;

use gridjudge_puzzles::grid::Direction;

use self::search::{Search, Status};
use self::style::Style;
use super::ground::bits::Random;
use super::ground::board::Board;
use super::ground::clock::Clock;
use super::ground::matching::Matching;
use super::ground::walk::Walker;
use crate::Limit;

/// The work of the first search that starts afresh. Each later one gets a quarter more.
const FIRST_WORK: u64 = 6_000_000;
const MOST_SQUARES: usize = 384;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// One search goes on for as long as it has room.
    Lasting,
    /// Ever longer searches follow each other, each in another style.
    Restless,
}

pub fn suits(board: &Board) -> bool {
    board.size <= MOST_SQUARES
        && board.stride < 64
        && (1..=Matching::MAX_TARGETS).contains(&board.goals.len())
}

/// For a board that it [`suits`]. `None` if it runs out of moves.
pub fn run(
    board: &Board,
    patience: Patience,
    seed: u64,
    clock: &mut Clock<'_>,
) -> Result<Option<Vec<Direction>>, Limit> {
    let mut random = Random(seed);
    let mut work = if patience == Patience::Lasting { u64::MAX } else { FIRST_WORK };
    let mut style = Style::STEADY;
    loop {
        if patience == Patience::Restless || seed > 0 {
            style = Style::random(&mut random);
        }
        clock.tick(8 * board.size * board.goals.len())?;
        let status = match board.size {
            ..=128 => Search::<2>::new(board, style).run(work, &mut random, clock),
            129..=256 => Search::<4>::new(board, style).run(work, &mut random, clock),
            _ => Search::<6>::new(board, style).run(work, &mut random, clock),
        };
        match status? {
            Status::Solved(pushes) => {
                return Walker::new(board).spell(board, &pushes, clock).map(Some);
            }
            Status::Exhausted => return Ok(None),
            Status::Paused => work = work.saturating_add(work / 4),
        }
    }
}
