//! A lower bound on the pushes of big levels, from the detours that their boxes force on each other.
//!
//! The [`Tariff`] counts each push's detour as waste. The [`Auditor`] finds how much of that a
//! position must still cause, on the way to a simpler end: a box vanishes as soon as it is on a
//! goal. See `docs/solvers/sokoban.md`.

mod auditor;
mod blame;
mod conflicts;
mod delivery;
mod tariff;
#[cfg(test)]
mod tests;

pub use self::auditor::{Audit, Auditor};
pub use self::tariff::Tariff;
use super::ground::board::Board;
use super::ground::matching::Matching;

/// Beyond this, the tariff's tables would outweigh all else.
const MOST_PAIRS: usize = 1 << 17;

pub fn suits(board: &Board) -> bool {
    let boxes = board.goals.len();
    (1..=Matching::MAX_TARGETS).contains(&boxes) && boxes * board.size <= MOST_PAIRS
}
