//! Writes problem folders. Internal to gridjudge: no stable interface.

mod regen;
mod solver;
mod transaction;

pub use regen::{Change, Failure, Proposal, propose};
pub use solver::{Attempt, Solver};
pub use transaction::Workspace;
