//! Corrals that must be opened before anything else is worth doing.
//!
//! Suppose that a set of boxes has work left, and that the first push of any of them, whenever it
//! comes, can only be a push into a corral that is possible now. Then that push may as well come
//! first, and the other boxes need not be tried.

use super::position::Position;
use crate::sokoban::ground::bits::{Bits, ones};
use crate::sokoban::ground::board::{Board, opposite};

pub struct Fences {
    /// The boxes worth moving, as [`Self::choose`] found them.
    pub movable: Bits,
    unseen: Bits,
    inside: Bits,
    fence: Bits,
    edge: Bits,
    unchecked: Vec<usize>,
}

impl Fences {
    pub fn new(board: &Board) -> Self {
        let [movable, unseen, inside, fence, edge] = [(); 5].map(|()| board.empty_set());
        Self { movable, unseen, inside, fence, edge, unchecked: Vec::new() }
    }

    /// Picks the fence with the fewest pushes, or else all of `loose`, the boxes that are not
    /// frozen. Returns the work done.
    pub fn choose(
        &mut self,
        board: &Board,
        position: &Position,
        loose: &Bits,
        alive: &Bits,
    ) -> usize {
        /// Bounds the work on a board with very many corrals.
        const MOST_STEPS: usize = 1 << 14;
        self.movable.clone_from(loose);
        self.unseen.clone_from(&position.closed);
        let (mut fewest, mut work) = (usize::MAX, 0);
        while let Some(square) = self.unseen.first().filter(|_| work < MOST_STEPS) {
            self.inside.clear();
            self.fence.clear();
            self.unchecked.clear();
            self.annex(board, position, loose, square);
            self.unseen.subtract(&self.inside);
            let mut pushes = Some(0);
            work += board.sweep();
            while let (Some(count), Some(square)) = (pushes, self.unchecked.pop()) {
                let before = self.unchecked.len();
                pushes = self.pushes_in(board, position, loose, alive, square).map(|n| n + count);
                work += 2 + if self.unchecked.len() > before { board.sweep() } else { 0 };
                pushes = pushes.filter(|_| work < MOST_STEPS);
            }
            if let Some(pushes) = pushes.filter(|&pushes| pushes < fewest)
                && (self.inside.meets(&board.goal_set) || !self.fence.is_within(&board.goal_set))
            {
                fewest = pushes;
                self.movable.clone_from(&self.fence);
            }
        }
        work
    }

    /// Adds the corral that holds `square`, and the boxes around it.
    fn annex(&mut self, board: &Board, position: &Position, loose: &Bits, square: usize) {
        self.inside.flood(&position.closed, square, board.stride);
        self.edge.clear();
        self.edge.unite_shifted(&self.inside, 1);
        self.edge.unite_shifted(&self.inside, board.stride);
        self.edge.keep(loose);
        self.edge.subtract(&self.fence);
        self.fence.unite(&self.edge);
        self.unchecked.extend(self.edge.iter());
    }

    /// Counts one box's pushes into the corral, and annexes whatever prevents its other pushes.
    /// `None` if it can be pushed elsewhere.
    fn pushes_in(
        &mut self,
        board: &Board,
        position: &Position,
        loose: &Bits,
        alive: &Bits,
        square: usize,
    ) -> Option<usize> {
        let mut pushes = 0;
        for side in ones(board.sides_in(square, &board.floor)) {
            let (stand, to) = (board.next(square, side), board.next(square, opposite(side)));
            let stays = |at| self.fence.has(at) || position.box_set.has(at) && !loose.has(at);
            if !alive.has(to) || stays(to) || stays(stand) || self.inside.has(stand) {
                continue;
            }
            if position.closed.has(stand) {
                self.annex(board, position, loose, stand);
            } else if let Some(blocker) = [stand, to].into_iter().find(|&at| loose.has(at)) {
                self.fence.add(blocker);
                self.unchecked.push(blocker);
            } else if position.closed.has(to) {
                if !self.inside.has(to) {
                    self.annex(board, position, loose, to);
                }
                pushes += 1;
            } else {
                return None;
            }
        }
        Some(pushes)
    }
}
