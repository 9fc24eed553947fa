//! Takes submissions through all stages, on several threads.

mod grading;
mod history;
mod plan;
mod schedule;
mod time_limit;

pub use self::grading::Event;
pub use self::plan::{Plan, Reuse};
pub use self::time_limit::DerivedLimit;
