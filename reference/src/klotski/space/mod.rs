//! The graph that is searched: positions as keys, and the moves between them.
//!
//! Positions share a key if they differ only by swapping tiles of one kind, or by the puzzle's
//! mirror. Every move can be undone at the same cost, so the graph is undirected.

mod bitboards;
mod filter;
mod key;
mod lanes;
mod listed;
mod masks;
mod planes;
mod queue;

pub use bitboards::Bitboards;
pub use key::Key;
pub use listed::{Listed, PlaceList};
pub use planes::Planes;

use gridjudge_puzzles::klotski::{Board, Metric};

use super::estimate::Estimate;
use super::layout::{Layout, Place};
use super::mirror::Mirror;

/// All that is worked out about a board before it is searched.
pub struct Instance {
    pub layout: Layout,
    pub estimate: Estimate,
    pub mirror: Option<Mirror>,
}

impl Instance {
    pub fn new(board: &Board, metric: Metric) -> Self {
        let layout = Layout::new(board, metric);
        Self { estimate: Estimate::new(&layout), mirror: Mirror::find(&layout), layout }
    }

    /// How many positions to expand at a time so that their children stay in the cache.
    fn batch_size<const N: usize>(&self) -> usize {
        const BYTES: usize = 512 << 10;
        let most_children = self.layout.start.len() * self.layout.empty_squares().max(1);
        (BYTES / (most_children * size_of::<Key<N>>())).max(1)
    }
}

/// A move generator with its own scratch memory. Each thread has a clone.
pub trait Space<const N: usize>: Clone + Send {
    fn key(&self, position: &[Place]) -> Key<N>;

    /// The most parents for one call of `expand`.
    fn batch_size(&self) -> usize;

    /// Appends the positions one move from each parent. With an allowance, it leaves out those
    /// whose estimate is greater.
    fn expand(
        &mut self,
        parents: &[Key<N>],
        allowance: Option<u32>,
        children: &mut Vec<Key<N>>,
    ) -> Sightings;
}

/// What an expansion came across.
#[derive(Clone, Copy, Default)]
pub struct Sightings {
    /// A child is solved.
    pub goal: bool,
    /// A child may have been left out.
    pub cut: bool,
}

impl std::ops::BitOrAssign for Sightings {
    fn bitor_assign(&mut self, other: Self) {
        self.goal |= other.goal;
        self.cut |= other.cut;
    }
}
