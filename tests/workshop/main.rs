//! End-to-end tests of the commands that make and audit problems.

#[path = "../support/mod.rs"]
mod support;

mod generated;
mod manual;
mod new;
mod shell;
mod stress;
mod watch;
