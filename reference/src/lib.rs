//! All that searches: solvers, generators, hints and explanations. Internal to gridjudge: no stable
//! interface.
//!
//! Each puzzle is a folder that implements [`engine::Engine`]. Its solver has its own move
//! generation, and has every solution replayed by the plain rules before it returns it.

mod budget;
pub mod engine;
pub mod explain;
pub mod generate;
pub mod hint;
mod memory;
mod outcome;
pub mod puzzle;
mod registry;
pub mod scheduler;
mod shrink;
mod store;

pub mod klotski;
pub mod rush_hour;
pub mod sokoban;

pub use budget::{Budget, Limit, OnCheck, Progress};
pub use outcome::{Defect, Outcome, Report};
pub use puzzle::Puzzle;
pub use registry::{Builtin, generated_text};

/// Every puzzle that gridjudge understands.
pub static PUZZLES: &[Puzzle] = &[
    Puzzle::of::<gridjudge_puzzles::klotski::Klotski>(),
    Puzzle::of::<gridjudge_puzzles::sokoban::Sokoban>(),
    Puzzle::of::<gridjudge_puzzles::rush_hour::RushHour>(),
];
