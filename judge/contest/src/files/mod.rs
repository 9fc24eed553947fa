//! The files that make a set a contest.

mod contest;
mod spreadsheet;
mod teams;

pub use self::contest::{Contest, FILE_NAME, Loaded, file_in, fingerprint};
pub use self::spreadsheet::read_spreadsheet;
pub use self::teams::{Login, MAX_TEAMS, Roster, tidy_name};
