//! What a hostile submission gets, in every tier: as root, as an ordinary user, and each of them
//! with Landlock alone.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod compilers;
mod containment;
mod disturbances;
mod interaction;
mod interruptions;
mod limits;
mod masking;
mod processes;
mod runtimes;
mod trial;
