//! Searching forwards or backwards.

use super::bits::Bits;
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

    pub fn target_set(self, board: &Board) -> &Bits {
        match self {
            Self::Push => &board.goal_set,
            Self::Pull => &board.start_set,
        }
    }

    /// Where the player, from a free `side`, moves a box, and the other square that must be free
    /// for it. The player stays on that side.
    #[inline]
    pub fn shift(self, board: &Board, square: usize, side: usize) -> (usize, usize) {
        let to = board.next(square, if self == Self::Push { opposite(side) } else { side });
        (to, if self == Self::Push { to } else { board.next(to, side) })
    }

    /// Where [`Self::shift`] moves a box, if nothing is in the way.
    #[inline]
    pub fn step(
        self,
        board: &Board,
        obstacles: &Obstacles,
        square: usize,
        side: usize,
    ) -> Option<usize> {
        let (to, needed) = self.shift(board, square, side);
        obstacles.is_free(needed).then_some(to)
    }
}
