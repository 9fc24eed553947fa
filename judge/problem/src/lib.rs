//! What a problem is, and how one is read. Internal to gridjudge: no stable interface.
//!
//! A reader in `formats` turns a folder into the [`Problem`] model, and nothing after that knows
//! which format it was.

#![forbid(unsafe_code)]

mod formats;
mod model;
mod reveal;
pub mod set;
pub mod statement;

pub use formats::{
    STAND_INS, answer_beside, find_problems, holds_other_problems, is_problem, load,
};
pub use model::*;
pub use reveal::Reveal;
