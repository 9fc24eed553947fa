//! A set: a folder of problems, with the rules of its `set.yaml`.

mod file;
mod rules;
mod time;

pub use self::file::{FILE_NAME, file_in};
pub use self::rules::{After, Credit, Leaderboard, Set};
pub use self::time::{TIME_FORMS, parse_time};
