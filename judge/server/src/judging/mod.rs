//! From a stored program to its stored result.
//!
//! The scheduler leases jobs from the database, to this server's threads and to remote workers.
//! Both run the same [`Task`], and both report through the same ledger.

mod ledger;
pub mod local;
mod pool;
mod progress;
mod record;
pub mod scheduler;
mod task;

pub use self::pool::{Presence, installed_languages};
pub use self::progress::{Progress, verdicts_so_far};
pub use self::record::{CaseRecord, Details, Record};
pub use self::task::Task;
