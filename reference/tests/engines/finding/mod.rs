//! The finding search and the improver, through their public functions.

mod budgets;
mod find;
mod improve;
mod levels;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}
