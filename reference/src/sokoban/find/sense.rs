//! Searching forwards or backwards.

use super::board::{Board, opposite};
use super::obstacles::Obstacles;

/// Whether a search runs forwards from the start, or backwards from the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Push,
    Pull,
}

impl Sense {
    pub fn reversed(self) -> Self {
        match self {
            Self::Push => Self::Pull,
            Self::Pull => Self::Push,
        }
    }

    /// Where the boxes stand at first.
    pub fn sources(self, board: &Board) -> &[u16] {
        match self {
            Self::Push => &board.starts,
            Self::Pull => &board.goals,
        }
    }

    /// Where the boxes must end.
    pub fn targets(self, board: &Board) -> &[u16] {
        self.reversed().sources(board)
    }

    /// Where the player, from a free `side`, moves a box. The player stays on that side.
    #[inline]
    pub fn step(
        self,
        board: &Board,
        obstacles: &Obstacles,
        square: usize,
        side: usize,
    ) -> Option<usize> {
        let to = board.next(square, if self == Self::Push { opposite(side) } else { side });
        let needed = if self == Self::Push { to } else { board.next(to, side) };
        obstacles.is_free(needed).then_some(to)
    }
}
