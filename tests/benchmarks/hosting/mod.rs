//! The parts, each of which takes the number by which its sizes are divided.

mod backlog;
mod burst;
mod cost;
mod latency;
mod stage;
mod stored;
mod usage;
mod workers;

pub const PARTS: [crate::Part; 7] = [
    ("verdict", latency::verdict),
    ("pages", latency::pages),
    ("stored", stored::run),
    ("workers", workers::run),
    ("cost", cost::run),
    ("backlog", backlog::run),
    ("burst", burst::run),
];
