//! Finds work that is alike. It offers evidence, and decides nothing.
//!
//! A program is a set of shapes: runs of one, three and five tokens, without comments or layout,
//! and with the author's own names replaced by their pattern. Single tokens are its vocabulary, which
//! outlasts any restructuring, and the longer runs are its expressions and statements. A shape weighs
//! the more the fewer people have it, and nothing if the starter code has it. For each length, a pair
//! scores the share of the lighter one's weight that the other has too. Its similarity is their mean.

mod compare;
mod read;
mod shapes;

pub use self::compare::{CLUSTER_SIMILARITY, Comparison, MAX_ENTRIES, MarkedFile, Pair, clusters};
pub use self::read::{SourceText, sources};
