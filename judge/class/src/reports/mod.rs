//! A class's results as a spreadsheet, as pages, and as records for appeals.

pub mod csv;
pub mod html;
pub mod record;
mod row;
mod sheet;
pub mod words;

pub use self::row::{Assignment, Row};
pub use self::sheet::{Part, Sheet};
