//! A site on many machines, as real processes on loopback, and the faults that it must survive.

mod access;
mod certificates;
mod databases;
mod disks;
mod files;
mod machines;
mod operator;
mod outages;
mod proxy;
mod submissions;
mod traffic;
mod workers;
