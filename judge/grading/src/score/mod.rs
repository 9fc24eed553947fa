//! Gives cases their scores, and adds them up.

mod case;
mod groups;
mod total;

pub(crate) use self::case::{Stated, scored};
pub(crate) use self::groups::{Grader, GroupScorer, rounded};
pub(crate) use self::total::{total, two_decimals};
