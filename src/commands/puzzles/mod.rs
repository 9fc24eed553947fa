//! The commands that have a subcommand for each puzzle.

mod animate;
pub mod generate;
mod pictures;
pub mod replay;
pub mod solve;
mod subcommand;

pub use self::subcommand::ForPuzzle;
