//! Contests. A [`Seat`] says who is looking at one, and its [`ContestState`] holds all that was sent.
//!
//! A team's submissions are in no ordinary standings, so that only the scoreboard tells of them.

mod boards;
mod clarifications;
pub mod clics;
mod jury;
mod news;
mod papers;
mod seat;
mod shown;
mod state;
mod teams;

pub use self::boards::BoardChoice;
pub use self::jury::Balloon;
pub use self::news::News;
pub use self::seat::{Juror, Seat};
pub use self::shown::Shown;
pub(super) use self::state::States;
pub use self::state::{ContestProblem, ContestState};
pub use self::teams::Slip;
