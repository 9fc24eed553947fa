//! A homework's grades: each person's results under the set's rules and the teacher's adjustments.

mod adjustments;
mod dates;
mod grades;
mod hard_cases;

pub use self::adjustments::{Adjusted, Adjustment};
pub use self::grades::{Grade, Homework, Mark, Terms, Unsorted};
pub use self::hard_cases::{HardCase, hard_cases};
