//! What a search is after.

use gridjudge_puzzles::sokoban::{Metric, Solution};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A solution that is proved cheapest in this metric.
    Best(Metric),
    /// The fewest pushes, and the fewest moves with so few. A proof covers both.
    PushesThenMoves,
    /// The fewest moves, and the fewest pushes with so few. A proof covers both.
    MovesThenPushes,
    /// The first solution found. Its cost and bound are in moves + pushes.
    Any,
}

impl Aim {
    pub fn named(name: &str) -> Option<Self> {
        let others = [Self::PushesThenMoves, Self::MovesThenPushes, Self::Any];
        Metric::named(name).map(Self::Best).or(others.into_iter().find(|aim| aim.name() == name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Best(metric) => metric.name(),
            Self::PushesThenMoves => "pushes/moves",
            Self::MovesThenPushes => "moves/pushes",
            Self::Any => "any",
        }
    }

    /// The count that comes first. Costs and lower bounds are in this one.
    pub fn metric(self) -> Metric {
        match self {
            Self::Best(metric) => metric,
            Self::PushesThenMoves => Metric::Pushes,
            Self::MovesThenPushes => Metric::Moves,
            Self::Any => Metric::MovesAndPushes,
        }
    }

    /// Less is better. Under moves or pushes, the other count breaks ties.
    pub fn rank(self, solution: &Solution) -> (u64, u64) {
        let counts = solution.counts();
        self.rank_counts(counts.moves, counts.pushes)
    }

    pub(super) fn beats(self, solution: &Solution, other: Option<&Solution>) -> bool {
        other.is_none_or(|other| self.rank(solution) < self.rank(other))
    }

    pub(super) fn rank_counts(self, moves: u64, pushes: u64) -> (u64, u64) {
        match self.metric() {
            Metric::Pushes => (pushes, moves),
            Metric::Moves => (moves, pushes),
            Metric::MovesAndPushes => (moves + pushes, 0),
        }
    }
}
