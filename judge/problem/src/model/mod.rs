//! A problem, whatever format it came in.

mod case;
mod checker;
mod constants;
mod derived;
pub(crate) mod example;
pub mod generation;
mod limits;
pub mod lock;
mod problem;
pub(crate) mod programs;
mod readiness;
mod reference;
mod rows;
pub mod scoring;
mod snapshot;
mod tokens;
mod tolerance;
mod verdict;

pub use self::case::{Case, ValidatorArguments};
pub use self::checker::{Checker, CustomChecker, DmojProtocol, Protocol, PuzzleChecker, given};
pub use self::constants::Constants;
pub(crate) use self::derived::Derived;
pub use self::example::{Bound, Example, Expectation};
pub use self::limits::{Derivation, Limits, ProgramLimits, Timing};
pub use self::problem::{
    Checks, InputValidator, Material, NamedFiles, Problem, Sample, SelfTest, Submissions,
};
pub use self::programs::{Recipe, Recipes};
pub use self::reference::Reference;
pub use self::rows::RowRules;
pub use self::tokens::TokenRules;
pub use self::tolerance::{Number, Tolerance};
pub use self::verdict::Verdict;
