//! A contest's scoreboard. Times are in milliseconds since the contest's start.

mod cell;
mod rank;
mod reveal;
#[cfg(test)]
mod tests;

pub use self::cell::{Attempt, Cell, Outcome, Ruling, Scoring};
pub use self::rank::{Row, scoreboard};
pub use self::reveal::{Revealed, reveal};
