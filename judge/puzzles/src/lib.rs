//! The rules, notations and pictures of the puzzles. Internal to gridjudge: no stable interface.
//!
//! Each puzzle is a folder that implements [`Rules`]. This crate is pure: it touches no file,
//! process or clock.

#![forbid(unsafe_code)]

pub mod flags;
pub mod grid;
mod insert;
mod metric;
pub mod picture;
pub mod playback;
pub mod rules;
pub mod variant;

pub mod klotski;
pub mod rush_hour;
pub mod sokoban;

pub use rules::Rules;
