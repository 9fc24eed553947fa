//! One position, unpacked for the work on it.

use crate::sokoban::ground::bits::{Bits, mix};
use crate::sokoban::ground::board::Board;

/// The box on `from` goes to `to`, and the player ends on that `side` of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub from: u16,
    pub to: u16,
    pub side: u8,
}

impl Move {
    pub fn player(self, board: &Board) -> usize {
        board.next(self.to.into(), self.side.into())
    }
}

pub struct Position {
    pub boxes: Vec<u16>,
    pub box_set: Bits,
    /// Where the player can walk.
    pub reach: Bits,
    /// The free squares to which the player cannot walk.
    pub closed: Bits,
    /// The first square of `reach`.
    pub player: usize,
    /// The exclusive or of [`box_hash`] over the boxes.
    pub boxes_hash: u64,
}

#[inline]
pub fn box_hash(square: u16) -> u64 {
    mix(square.into())
}

impl Position {
    pub fn new(board: &Board) -> Self {
        let [box_set, reach, closed] = [(); 3].map(|()| board.empty_set());
        Self { boxes: Vec::new(), box_set, reach, closed, player: 0, boxes_hash: 0 }
    }

    /// Returns the work done.
    pub fn set(&mut self, board: &Board, boxes: impl Iterator<Item = u16>, player: usize) -> usize {
        self.boxes.clear();
        self.boxes.extend(boxes);
        self.box_set.clear();
        self.boxes_hash = 0;
        for &square in &self.boxes {
            self.box_set.add(square.into());
            self.boxes_hash ^= box_hash(square);
        }
        self.closed.set_difference(&board.floor, &self.box_set);
        self.reach.clear();
        self.reach.flood(&self.closed, player, board.stride);
        self.closed.subtract(&self.reach);
        self.player = self.reach.first().unwrap_or(player);
        2 * board.sweep() + self.boxes.len() / 2
    }

    /// Becomes what `step` makes of `boxes`, and returns the work done.
    pub fn set_after(&mut self, board: &Board, boxes: &[u16], step: Move) -> usize {
        let moved = boxes.iter().map(|&square| if square == step.from { step.to } else { square });
        self.set(board, moved, step.player(board))
    }

    pub fn hash(&self) -> u64 {
        self.boxes_hash ^ mix(!(self.player as u64))
    }
}
