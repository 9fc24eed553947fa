//! The commands that have a subcommand for each puzzle.

mod animate;
mod faulty;
mod gains;
pub mod generate;
mod pictures;
pub mod replay;
pub mod solve;
mod subcommand;
mod write_back;

pub use self::subcommand::ForPuzzle;
