//! The boxes of one position that are needed to show its waste, found one after another.
//!
//! Each push of a blamed box needs a reason why it is impossible or too wasteful, and the boxes in
//! that reason are blamed in turn. A set of boxes that holds all of its own reasons is a conflict:
//! with the other boxes gone, its first push would still be one of those.

use super::conflicts::Conflict;
use crate::sokoban::ground::bits::Bits;
use crate::sokoban::ground::board::Board;

pub struct Blame {
    pub boxes: Bits,
    /// The blamed boxes whose pushes have no reasons yet.
    pending: Vec<usize>,
    /// The others, each with all of its reasons and the least waste that one of them leaves.
    settled: Vec<(usize, Conflict)>,
}

impl Blame {
    pub fn new(board: &Board, first: usize) -> Self {
        Self { boxes: board.set_of(&[first as u16]), pending: vec![first], settled: Vec::new() }
    }

    pub fn add(&mut self, boxes: &Bits) {
        self.pending.extend(boxes.iter().filter(|&square| !self.boxes.has(square)));
        self.boxes.unite(boxes);
    }

    pub fn take_pending(&mut self) -> usize {
        self.pending.pop().expect("with all boxes settled, the last one's reasons were complete")
    }

    /// Notes a box's reasons, which include the box. Gives the conflict that this completes, if
    /// any. It may leave out the first box, whose moves then no longer matter.
    pub fn settle(&mut self, square: usize, reasons: Conflict) -> Option<Conflict> {
        let (mut conflict, mut done) = (reasons.clone(), Bits(vec![0; self.boxes.0.len()]));
        self.settled.push((square, reasons));
        loop {
            let before = done.len();
            for (square, reasons) in &self.settled {
                if conflict.boxes.has(*square) && !done.has(*square) {
                    done.add(*square);
                    conflict.boxes.unite(&reasons.boxes);
                    conflict.waste = conflict.waste.min(reasons.waste);
                }
            }
            if done.len() == before {
                return (done == conflict.boxes).then_some(conflict);
            }
        }
    }

    /// Some of the position's `boxes` that keep the player from a free square outside `reach`.
    /// They include few that are not blamed yet.
    pub fn barrier(&self, board: &Board, boxes: &Bits, reach: &Bits, stand: usize) -> Bits {
        let player = reach.first().expect("the player stands somewhere");
        let wider = board.reach(&self.boxes, player);
        if !wider.has(stand) {
            return fence(board, &self.boxes, &wider, stand);
        }
        let corral = board.reach(boxes, stand);
        let both = [fence(board, boxes, reach, stand), fence(board, boxes, &corral, player)];
        let news = |fence: &Bits| fence.iter().filter(|&square| !self.boxes.has(square)).count();
        both.into_iter().min_by_key(news).expect("there are two")
    }
}

/// The boxes round a region that part it from a free square outside. Every walk from that square
/// to the region meets a box round it, and the first that it meets is one of these.
fn fence(board: &Board, boxes: &Bits, region: &Bits, outside: usize) -> Bits {
    let keep_beside = |boxes: &mut Bits, set: &Bits| {
        let mut near = board.empty_set();
        near.unite_shifted(set, 1);
        near.unite_shifted(set, board.stride);
        boxes.keep(&near);
    };
    let mut fence = boxes.clone();
    keep_beside(&mut fence, region);
    let beyond = board.reach(&fence, outside);
    keep_beside(&mut fence, &beyond);
    fence
}
