//! Finds the program or the answers in what a person handed in.

mod names;
mod outputs;
mod sent;
mod source;
mod split;
mod submitted;
mod work;

pub use self::outputs::Outputs;
pub use self::sent::{SentFile, SentWork};
pub use self::source::Source;
pub use self::split::{Split, Wanted};
pub use self::submitted::Submitted;
pub use self::work::{Submission, Work};
