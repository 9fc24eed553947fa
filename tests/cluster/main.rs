//! A site on many machines, as real processes on loopback, and the faults that it must survive.

#![cfg(target_os = "linux")]

#[path = "../sandbox/processes.rs"]
mod processes;
#[path = "../support/services.rs"]
mod services;
#[path = "../support/site.rs"]
mod site;
#[path = "../support/mod.rs"]
mod support;

mod access;
mod certificates;
mod cluster;
mod databases;
mod disks;
mod files;
mod operator;
mod outages;
mod proxy;
mod traffic;
mod workers;
