//! Runs built programs in the sandbox: submissions, and the problem's own.

mod health;
pub(crate) mod jury_program;
mod runner;

pub use self::jury_program::{Call, JuryProgram, JuryRun};
pub use self::runner::{Execution, Runner};
