//! Rules and results in; grades, leaderboards and scoreboards out. Internal to gridjudge: no stable
//! interface.
//!
//! This crate is pure. Times are in milliseconds since 1970. An `Id` names a submission, and an
//! earlier one is less.

#![forbid(unsafe_code)]

mod deadline;
mod grade;
mod rules;
pub mod scoreboard;
mod total;

pub use deadline::Deadline;
pub use grade::{Judged, Score, Standing, grade_without_score};
pub use rules::{Rules, Worth, is_same_group, takes_part};
pub use total::{SetStanding, hundredths, rank, total};
