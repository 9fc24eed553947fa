//! The database, which is the record of everything: SQLite or PostgreSQL, with the same statements.
//!
//! A transaction that changes a user's results locks that user's row first. SQLite has one writer
//! anyway; on PostgreSQL that keeps the standings right, and the order of locks the same.

mod catalog;
mod challenges;
mod contests;
mod driver;
mod forms;
mod homework;
mod jobs;
mod leaderboards;
mod location;
mod rejudges;
mod schema;
mod settings;
mod standings;
mod submissions;
#[cfg(test)]
mod tests;
mod tokens;
mod transfer;
mod users;
mod value;

pub use self::catalog::CatalogChange;
pub use self::driver::{Database, in_time, within};
use self::driver::{Sql, Transaction, sql};
pub use self::forms::SentForm;
pub use self::location::Location;
pub use self::transfer::{Copied, back_up, move_site, restore};
use self::value::{Bytes, Row, Value};
