//! What hosting costs, as ratios to `grade` or to the same site under less strain, in the same run.
//!
//! `cargo bench --bench hosting [-- PART...]`. `docs/hosting-speed.md` names the parts, and gives
//! the method. Every verdict is checked, so that no figure comes from work left undone.

#[cfg(target_os = "linux")]
#[expect(dead_code, reason = "memory is read from /proc here")]
mod measure;
#[cfg(target_os = "linux")]
#[path = "hosting/mod.rs"]
mod parts;
#[cfg(target_os = "linux")]
#[path = "../support/services.rs"]
mod services;
#[path = "../support/site.rs"]
mod site;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

#[cfg(target_os = "linux")]
use parts::PARTS;
#[cfg(not(target_os = "linux"))]
const PARTS: [Part; 0] = [];

/// A name, and what it runs.
type Part = (&'static str, fn(usize));

fn main() -> ExitCode {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    let mut has = |flag: &str| wanted.extract_if(.., |word| word == flag).count() > 0;
    // `cargo test --all-targets` starts benchmarks too, without this flag and unoptimised.
    if !has("--bench") {
        return ExitCode::SUCCESS;
    }
    let divisor = if has("--tenth") { 10 } else { 1 };
    let names = PARTS.map(|(name, _)| name);
    if let Some(word) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("error: {word} is not one of {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("== {name}");
            part(divisor);
        }
    }
    ExitCode::SUCCESS
}
