//! Writes, audits and exports problem folders. Internal to gridjudge: no stable interface.

pub mod export;
mod failure;
mod generator;
mod regen;
mod solver;
mod stress;
mod transaction;
pub mod verify;

pub use failure::Failure;
pub use generator::{BuiltinGenerator, Generators};
pub use regen::{Change, Effort, Proposal, propose};
pub use solver::{Attempt, Solver};
pub use stress::{Mistake, Outcome, Stage, Stress, Supply, Trial};
pub use transaction::Workspace;
