//! The results of grading, and what may be shown of them.

mod costs;
mod result;
pub mod reveal;

pub use self::costs::Costs;
pub(crate) use self::result::ADVICE;
pub(crate) use self::result::first_failure;
pub use self::result::{CaseResult, GroupResult, Isolation, Judgement, Lesson, Report};
