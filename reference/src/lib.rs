//! The reference solvers. Internal to gridjudge: no stable interface.
//!
//! Each solver has its own move generation, and has every solution replayed by the plain rules of
//! `gridjudge-puzzles` before it returns it.

mod budget;
pub mod builtin;
pub mod explain;
pub mod generate;
pub mod hint;
pub mod klotski;
mod memory;
mod outcome;
pub mod parallel;
pub mod sokoban;
mod store;

pub use budget::{Budget, Interlude, Limit, Progress};
pub use outcome::{Defect, Outcome, Report};
