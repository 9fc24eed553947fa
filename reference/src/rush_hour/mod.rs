//! Rush Hour's searches. A board has so few positions that breadth-first search settles any.

mod engine;
mod explain;
pub mod generate;
mod layout;
mod shrink;
mod solver;

pub use self::explain::explain;
pub use self::solver::solve;
