//! Why a solution fails or is not the best. Nothing is said that a search has not proved.

pub(crate) mod bisect;
mod explanation;
mod feedback;
pub(crate) mod waste;

pub use self::explanation::Explanation;
pub use self::feedback::{FailedCase, Feedback, MAX_OUTPUT_BYTES};
