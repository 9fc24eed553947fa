//! The finding search and the improver, through their public functions.

mod budgets;
mod find;
mod improve;
mod levels;
#[path = "../puzzles/naive.rs"]
#[allow(dead_code, reason = "its Klotski half serves the other tests")]
mod naive;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}
