//! The solvers and all that builds on them, against naive searches.

mod explain;
mod finding;
mod generate;
mod klotski;
mod naive;
mod registry;
mod rush_hour;
mod small;
mod sokoban;
mod sokoban_lanes;
mod symmetry;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1978), failure_persistence: None, ..Config::default() }
}
