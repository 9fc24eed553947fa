//! What is a best move from here?

use gridjudge_puzzles::grid::Direction;

use crate::{Budget, Defect, Outcome, Report};

/// What a search proved about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint<M> {
    Solved,
    /// No way to the goal is cheaper than one that starts with this move.
    Best {
        next: M,
        /// What that whole way adds to the game's cost.
        remaining: u64,
    },
    /// There is no way to the goal.
    Hopeless,
    /// The effort ran out.
    Unknown {
        /// No way to the goal is cheaper.
        at_least: u64,
    },
}

/// A best move, as a player is told it.
pub struct Advice {
    /// The name of the piece to move, in a puzzle that has several.
    pub tile: Option<char>,
    /// In the letters L, U, R and D.
    pub path: String,
    pub sentence: String,
}

impl Advice {
    pub(crate) fn to_move(name: u8, path: &[Direction]) -> Self {
        let tile = char::from(name);
        let sentence = format!("Move {tile} {}.", in_words(path));
        Self { tile: Some(tile), path: path.iter().map(|step| step.letter()).collect(), sentence }
    }

    /// To lengthen the last move.
    pub(crate) fn to_go_on(name: u8, path: &[Direction]) -> Self {
        let (tile, way) = (char::from(name), in_words(path));
        let sentence = format!("Go on with {tile}, which costs nothing: {way}.");
        Self { sentence, ..Self::to_move(name, path) }
    }
}

/// The positions that a series of searches may still meet. Unlike a time limit, this gives the
/// same answers on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    left: u64,
    per_search: u64,
}

impl Effort {
    /// A position of a board with more squares than this costs proportionally more.
    const PLAIN_SQUARES: usize = 128;
    const MEMORY: u64 = 256 << 20;

    /// No single search gets more than a quarter, so that a hopeless one leaves room for others.
    pub const fn positions(total: u64) -> Self {
        Self { left: total, per_search: total / 4 }
    }

    /// Runs one search on a board of so many squares.
    pub(crate) fn spend<S>(
        &mut self,
        squares: usize,
        search: impl FnOnce(&Budget<'_>) -> Result<Report<S>, Defect>,
    ) -> Result<Report<S>, Defect> {
        let weight = (squares / Self::PLAIN_SQUARES).max(1) as u64;
        let positions = Some(self.left.min(self.per_search) / weight);
        let report =
            search(&Budget { positions, memory: Some(Self::MEMORY), ..Budget::default() })?;
        self.left = self.left.saturating_sub(report.positions * weight);
        Ok(report)
    }
}

impl<M> Hint<M> {
    pub(crate) fn map<N>(self, put: impl FnOnce(M) -> N) -> Hint<N> {
        match self {
            Self::Best { next, remaining } => Hint::Best { next: put(next), remaining },
            Self::Solved => Hint::Solved,
            Self::Hopeless => Hint::Hopeless,
            Self::Unknown { at_least } => Hint::Unknown { at_least },
        }
    }

    /// Corrects a hint that charges for every move, in a game whose last move can still be
    /// lengthened at no cost. `free` has each such move, with the position that it leads to.
    ///
    /// Those positions are one move from here and one move back, so at best one move is saved.
    pub(crate) fn or_going_on<P>(
        self,
        free: Vec<(M, P)>,
        mut search: impl FnMut(&P) -> Result<Self, Defect>,
    ) -> Result<Self, Defect> {
        let charged = match self {
            Self::Best { remaining, .. } => remaining,
            Self::Unknown { at_least } if !free.is_empty() => {
                return Ok(Self::Unknown { at_least: at_least.saturating_sub(1) });
            }
            _ => return Ok(self),
        };
        let mut hint = self;
        for (next, position) in free {
            match search(&position)? {
                Self::Solved => return Ok(Self::Best { next, remaining: 0 }),
                Self::Best { remaining, .. } if remaining < charged => {
                    return Ok(Self::Best { next, remaining });
                }
                Self::Unknown { at_least } if at_least < charged => {
                    hint = Self::Unknown { at_least: charged - 1 };
                }
                _ => {}
            }
        }
        Ok(hint)
    }

    pub(crate) fn of<S>(report: Report<S>, first_move: impl FnOnce(S) -> Option<M>) -> Self {
        let bound = report.lower_bound;
        match report.outcome {
            Outcome::Optimal(solution) => first_move(solution)
                .map_or(Self::Solved, |next| Self::Best { next, remaining: bound }),
            Outcome::Unsolvable => Self::Hopeless,
            Outcome::Solved(_) | Outcome::GaveUp(_) => Self::Unknown { at_least: bound },
        }
    }
}

/// Such as `down 2, then right`.
pub(crate) fn in_words(path: &[Direction]) -> String {
    let stretches = path.chunk_by(PartialEq::eq).map(|stretch| match stretch.len() {
        1 => stretch[0].to_string(),
        squares => format!("{} {squares}", stretch[0]),
    });
    stretches.collect::<Vec<_>>().join(", then ")
}
