//! The exact Klotski solver. `docs/solvers/klotski.md` says how it works and why it is right.

mod engine;
mod estimate;
mod explain;
pub mod generate;
mod guided;
mod hint;
mod layers;
mod layout;
mod mirror;
mod plan;
mod shrink;
mod solver;
mod space;
mod spending;
mod travel;

pub use self::explain::explain;
pub use self::hint::best_move;
pub use self::plan::{Keys, Plan};
pub use self::solver::{Solution, solve};
