//! End-to-end tests of the commands that work on puzzles alone.

mod desk;
mod replay;
mod solve;
