//! The Sokoban solver: searches that prove, find and improve, and take turns.

mod aim;
mod collection;
mod deadlock;
mod engine;
mod explain;
pub mod find;
pub mod generate;
mod ground;
mod hint;
pub mod improve;
pub(crate) mod maze;
mod meet;
mod portfolio;
mod prove;
mod shrink;
mod solver;
mod waste;

pub use self::aim::Aim;
pub use self::deadlock::{Deadlock, DeadlockKind};
pub use self::explain::explain;
pub use self::hint::best_step;
pub use self::solver::{prove, solve, solve_from};
