//! Writes, audits and exports problem folders. Internal to gridjudge: no stable interface.

pub mod export;
mod regen;
mod stress;
mod transaction;
pub mod verify;

pub use gridjudge_grading::Failure;
pub use gridjudge_grading::generator::{self, BuiltinGenerator, Generators};
pub use gridjudge_grading::solver::{Attempt, Solver};
pub use regen::{Change, Effort, NewRecord, Proposal, Undone, propose, undo};
pub use stress::{Mistake, Outcome, Stage, Stress, Supply, Trial};
pub use transaction::Workspace;
