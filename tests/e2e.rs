//! The end-to-end tests, which run the binary as a user does.
//!
//! They share one process and run side by side, so each works in a folder of its own, and none
//! changes the process's environment or working folder.

#[cfg(target_os = "linux")]
mod cluster;
mod formats;
mod home;
mod judge;
mod manual;
#[cfg(target_os = "linux")]
mod ordinary;
mod puzzles;
#[cfg(target_os = "linux")]
mod sandbox;
mod site;
mod support;
mod workshop;
