//! What a search is after.

use gridjudge_puzzles::sokoban::Metric;

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A solution that is proved cheapest in this metric.
    Best(Metric),
    /// The first solution found. Its cost and bound are in moves + pushes.
    Any,
}

impl Aim {
    /// The metric of the report's cost and bound.
    pub fn metric(self) -> Metric {
        match self {
            Self::Best(metric) => metric,
            Self::Any => Metric::MovesAndPushes,
        }
    }
}
