//! A problem, whatever format it came in.

mod case;
mod checker;
mod constants;
pub(crate) mod example;
pub mod generation;
mod limits;
pub mod lock;
mod problem;
pub(crate) mod programs;
mod readiness;
mod reference;
pub mod scoring;
mod snapshot;
mod tokens;
mod tolerance;
mod verdict;

pub use self::case::{Case, ValidatorArguments};
pub use self::checker::{Checker, CustomChecker, Protocol, PuzzleChecker};
pub use self::constants::Constants;
pub use self::example::{Bound, Example, Expectation};
pub use self::limits::{Derivation, Limits, ProgramLimits, Timing};
pub use self::problem::{Checks, Material, Problem, Sample, SelfTest, Submissions};
pub use self::programs::program_files;
pub use self::reference::Reference;
pub use self::tokens::TokenRules;
pub use self::tolerance::{Number, Tolerance};
pub use self::verdict::Verdict;
