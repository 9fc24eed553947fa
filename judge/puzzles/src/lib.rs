//! The rules and notations of Klotski and Sokoban. Internal to gridjudge: no stable interface.
//!
//! This crate is pure: it touches no file, process or clock. Replay here is deliberately plain
//! code on a plain grid, because it is what checks the solvers.

#![forbid(unsafe_code)]

pub mod contest;
pub mod grid;
pub mod klotski;
pub mod picture;
pub mod playback;
pub mod sokoban;
pub mod text;
