//! Errors, text, files, archives, hashes and YAML. Internal to gridjudge: no stable interface.
//!
//! Nothing here knows of problems or judging.

#![forbid(unsafe_code)]

pub mod archive;
mod cache;
mod cleanup;
mod content;
mod digest;
mod error;
pub mod files;
pub mod numbers;
pub mod parallel;
mod spreadsheet;
pub mod text;
pub mod yaml;

pub use cache::{Cache, CacheEntry, Temporary};
pub use cleanup::remove_tree;
pub use content::{Content, Spool};
pub use digest::{Digest, salted};
pub use error::{Error, Fault, Place};
pub use spreadsheet::spreadsheet;
