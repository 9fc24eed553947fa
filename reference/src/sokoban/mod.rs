//! The Sokoban solver: one search that proves, one that finds, and one that improves.

mod aim;
mod collection;
mod deadlock;
mod engine;
mod explain;
pub mod find;
pub mod generate;
mod hint;
pub mod improve;
pub(crate) mod maze;
mod portfolio;
mod prove;
mod shrink;
mod solver;

pub use self::aim::Aim;
pub use self::deadlock::{Deadlock, DeadlockKind};
pub use self::explain::explain;
pub use self::hint::best_step;
pub use self::solver::{prove, solve, solve_from};
