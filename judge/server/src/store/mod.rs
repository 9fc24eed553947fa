//! The database, which is the record of everything: SQLite or PostgreSQL, with the same statements.
//!
//! A transaction that changes a user's results locks that user's row first. SQLite has one writer
//! anyway; on PostgreSQL that keeps the standings right, and the order of locks the same.

pub mod challenges;
mod driver;
pub mod jobs;
mod location;
pub mod rejudges;
mod schema;
mod settings;
pub mod standings;
pub mod submissions;
#[cfg(test)]
mod tests;
pub mod transfer;
pub mod users;

pub use self::driver::{Database, in_time, within};
use self::driver::{Sql, Transaction, Value, sql};
pub use self::location::Location;

/// A part of a list.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub offset: i64,
    pub limit: i64,
}
