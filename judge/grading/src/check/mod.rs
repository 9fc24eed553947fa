//! Judges an output: by comparing it, by replaying it, or with the problem's own programs.

mod built_in;
mod case_judge;
mod compare;
mod custom;
mod evidence;
mod foreign;
pub mod puzzle;
mod rounding;
mod words;

pub use self::built_in::check;
pub use self::case_judge::CaseJudge;
pub use self::compare::compare;
pub use self::evidence::{CaseData, Evidence};
