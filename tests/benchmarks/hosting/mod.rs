//! What hosting costs, as ratios to `grade` or to the same site under less strain, in the same run.
//!
//! `cargo bench --bench speed -- hosting [--tenth] [PART...]`. `docs/figures.md` names the
//! parts, and gives the method.

mod backlog;
mod burst;
mod contest;
mod cost;
mod latency;
mod stage;
mod stored;
mod usage;
mod workers;

use super::{Result, chosen};

/// It takes the number by which its sizes are divided.
type Part = fn(usize);

const PARTS: [(&str, Part); 9] = [
    ("verdict", latency::verdict),
    ("pages", latency::pages),
    ("stored", stored::run),
    ("workers", workers::run),
    ("cost", cost::run),
    ("backlog", backlog::run),
    ("burst", burst::run),
    ("contest", contest::replay),
    ("scoreboard", contest::pages),
];

pub fn run(words: &[&str]) -> Result<()> {
    let (flags, wanted): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|word| **word == "--tenth");
    for (name, part) in chosen(&PARTS, &wanted)? {
        println!("== {name}");
        part(if flags.is_empty() { 1 } else { 10 });
    }
    Ok(())
}
