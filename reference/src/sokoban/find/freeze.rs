//! Boxes that can never be pushed again.

use crate::sokoban::ground::bits::{Bits, ones};
use crate::sokoban::ground::board::Board;

/// Whether the box on `square` has a line to move on, if only walls and `boxes` are in its way.
#[inline]
pub fn can_slide(board: &Board, alive: &Bits, boxes: &Bits, square: usize) -> bool {
    let is_free = |square| board.floor.has(square) && !boxes.has(square);
    [1, board.stride].into_iter().any(|offset| {
        let (before, after) = (square - offset, square + offset);
        is_free(before) && is_free(after) && (alive.has(before) || alive.has(after))
    })
}

/// Takes away boxes that can move until only frozen ones are left. Returns the work done.
pub fn keep_frozen(board: &Board, alive: &Bits, boxes: &mut Bits, stack: &mut Vec<usize>) -> usize {
    stack.extend(boxes.iter());
    let mut work = 0;
    while let Some(square) = stack.pop() {
        work += 1;
        if boxes.has(square) && can_slide(board, alive, boxes, square) {
            boxes.remove(square);
            stack.extend(ones(board.sides_in(square, boxes)).map(|side| board.next(square, side)));
        }
    }
    work
}
