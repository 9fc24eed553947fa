//! From a stored program to its stored result.
//!
//! The scheduler leases jobs from the database, to this server's threads and to remote workers.
//! Both run the same task, and both report through the same ledger.

mod events;
mod ledger;
pub mod local;
mod pool;
pub mod scheduler;
