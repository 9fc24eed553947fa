//! What the end-to-end tests and the benchmarks share.

#![allow(dead_code, unused_imports, reason = "each of them uses a part, which varies by platform")]

mod desk;
pub mod homework;
#[cfg(target_os = "linux")]
pub mod processes;
#[cfg(unix)]
pub mod sent;
#[cfg(unix)]
pub mod services;
pub mod site;

pub use desk::{BINARY, Desk, HALL, Run, in_repository, zipped};
