//! Grades submissions. Internal to gridjudge: no stable interface.
//!
//! Each folder is a stage, and imports only those above it in this list. [`Judge::grade`] takes
//! submissions through all of them, and emits [`Event`]s.

pub mod language;

mod report;

mod judge;

mod submission;

mod build;

mod run;

mod score;

pub mod check;

mod grade;

pub use build::{Program, Unbuilt};
pub use check::{CaseData, CaseJudge};
pub use grade::{DerivedLimit, Event, Plan, Reuse};
pub use gridjudge_sandbox::{Refusal, Tier};
pub use judge::{IsolationPolicy, Judge};
pub use report::{CaseResult, Costs, GroupResult, Isolation, Judgement, Lesson, Report, reveal};
pub use run::{Call, Execution, JuryProgram, JuryRun, Runner};
pub use submission::{
    Outputs, SentFile, SentWork, Source, Split, Submission, Submitted, Wanted, Work,
};
