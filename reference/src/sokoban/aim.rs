//! What a search is after.

use gridjudge_puzzles::sokoban::Metric;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A solution that is proved cheapest in this metric.
    Best(Metric),
    /// The first solution found. Its cost and bound are in moves + pushes.
    Any,
}

impl Aim {
    pub fn metric(self) -> Metric {
        match self {
            Self::Best(metric) => metric,
            Self::Any => Metric::MovesAndPushes,
        }
    }
}
