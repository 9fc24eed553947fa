//! What the searches share: the board as sets of squares, walks on it, and the count of their work.

pub mod bits;
pub mod board;
pub mod clock;
pub mod matching;
pub mod obstacles;
#[cfg(test)]
pub mod samples;
pub mod sense;
pub mod table;
pub mod walk;
