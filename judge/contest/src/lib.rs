//! Contests as CLICS describes them: their files, their event feeds and their scoreboards. Internal
//! to gridjudge: no stable interface.
//!
//! A site stores these types as JSON, so a new field needs a default.

#![forbid(unsafe_code)]

mod board;
mod feed;
pub mod files;
mod history;
mod model;
mod objects;
mod schedule;
pub mod times;
pub mod zips;

pub use board::{Board, STYLE};
pub use history::{History, View};
pub use model::{Named, Problem, Team, identifier};
pub use schedule::{Phase, Schedule};
