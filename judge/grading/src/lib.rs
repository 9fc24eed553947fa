//! Reads problem folders and grades submissions. Internal to gridjudge: no stable interface.
//!
//! A submission flows forward only: load the [`Problem`], build the [`Program`], run a case, check
//! its output, and score the cases. [`Judge::grade`] does all of it, and emits [`Event`]s.

pub mod archive;
mod build;
mod cache;
pub mod challenge;
pub mod checker;
pub mod class;
mod content;
mod digest;
mod error;
mod examiner;
mod failure;
pub mod files;
pub mod flags;
pub mod generator;
mod grade;
mod hand_in;
mod helper;
mod history;
mod judge;
pub mod language;
mod limits;
mod outputs;
pub mod practice;
pub mod problem;
mod report;
pub mod reveal;
mod runner;
mod schedule;
pub mod scoring;
pub mod solver;
mod source;
mod spreadsheet;
pub mod statement;
mod time_limit;
mod validators;
pub mod yaml;

pub use build::{Program, Unbuilt};
pub use cache::{Cache, Entry, Temporary};
pub use content::{Content, Spool};
pub use digest::Digest;
pub use error::Error;
pub use examiner::{Examiner, Question};
pub use failure::Failure;
pub use grade::{Event, Plan, Submission, Work};
pub use gridjudge_sandbox::{Refusal, Tier};
pub use hand_in::HandIn;
pub use helper::{Helper, Outcome};
pub use history::Reuse;
pub use judge::{Isolation, Judge};
pub use limits::Limits;
pub use outputs::Outputs;
pub use problem::{Case, Problem};
pub use report::{CaseResult, Costs, Judgement, Lesson, Report, Verdict};
pub use runner::{Execution, Runner};
pub use source::Source;
pub use spreadsheet::spreadsheet;
pub use time_limit::DerivedLimit;
pub use validators::InputValidators;
