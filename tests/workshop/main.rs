//! End-to-end tests of the commands that make and audit problems.

#[path = "../support/mod.rs"]
mod support;

mod shell;
mod watch;
