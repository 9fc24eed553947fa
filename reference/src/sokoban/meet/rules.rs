//! Which boxes can move, which never will, and which must move first, for all boxes at once.

use std::collections::VecDeque;

use super::set::Set;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::{Board, opposite};
use crate::sokoban::ground::matching::NEVER;
use crate::sokoban::ground::sense::Sense;

pub struct Rules<const N: usize> {
    pub sense: Sense,
    pub stride: usize,
    pub floor: Set<N>,
    pub targets: Set<N>,
    /// The squares from which a lone box can get to a target.
    alive: Set<N>,
    /// For each square, a lone box's shifts to each target.
    pub distances: Vec<u32>,
}

impl<const N: usize> Rules<N> {
    pub fn new(board: &Board, sense: Sense) -> Self {
        let count = board.goals.len();
        let (mut distances, mut alive) = (vec![NEVER; count * board.size], board.empty_set());
        for (number, &target) in sense.targets(board).iter().enumerate() {
            let mut queue = VecDeque::from([(usize::from(target), 0)]);
            while let Some((square, distance)) = queue.pop_front() {
                if distances[square * count + number] == NEVER {
                    distances[square * count + number] = distance;
                    alive.add(square);
                    let sides = ones(board.sides_in(square, &board.floor));
                    let shifts = sides.map(|side| sense.reversed().shift(board, square, side));
                    let possible = shifts.filter(|&(_, needed)| board.floor.has(needed));
                    queue.extend(possible.map(|(to, _)| (to, distance + 1)));
                }
            }
        }
        let (floor, targets) = (Set::of(&board.floor), Set::of(sense.target_set(board)));
        Self { sense, stride: board.stride, floor, targets, alive: Set::of(&alive), distances }
    }

    /// Adds up to `price` to every way to a target, the more the farther that is from the player.
    pub fn far_first(mut self, board: &Board, price: u32) -> Self {
        let walks = board.distances(&board.floor, &[board.player as u16]);
        let targets = self.sense.targets(board).iter();
        let walks = Vec::from_iter(targets.map(|&target| u32::from(walks[usize::from(target)])));
        let longest = walks.iter().fold(1, |longest, &walk| walk.max(longest));
        for (distance, walk) in self.distances.iter_mut().zip(walks.iter().cycle()) {
            if (1..NEVER).contains(distance) {
                *distance += (price * walk + longest / 2) / longest;
            }
        }
        self
    }

    /// Where a box could move by way of `open`, with the player on that side and on `stands`.
    #[inline(always)]
    pub fn movers(&self, open: Set<N>, stands: Set<N>, side: usize) -> Set<N> {
        let stride = self.stride;
        match self.sense {
            Sense::Push => stands.on(side, stride) & (open & self.alive).on(opposite(side), stride),
            Sense::Pull => (stands & self.alive & open.on(side, stride)).on(side, stride),
        }
    }

    /// The boxes that never move again: none of them could be the first, were all others gone.
    #[inline(always)]
    pub fn frozen(&self, mut boxes: Set<N>) -> Set<N> {
        loop {
            let open = self.floor & !boxes;
            let movers = |side| self.movers(open, open, side);
            let loose = (movers(0) | movers(1) | movers(2) | movers(3)) & boxes;
            if !loose.any() {
                return boxes;
            }
            boxes = boxes & !loose;
        }
    }

    /// The boxes worth moving: the fence with the fewest pushes, or else all. `find/fence.rs` has
    /// the argument, which holds for pushes only.
    #[inline(always)]
    pub fn worth_moving(&self, boxes: Set<N>, reach: Set<N>) -> Set<N> {
        let (mut unseen, mut best) = (self.floor & !boxes & !reach, (u32::MAX, boxes));
        while let Some(square) = unseen.first().filter(|_| self.sense == Sense::Push) {
            let corral = unseen.flood(square, self.stride);
            unseen = unseen & !corral;
            best = self.fence(boxes, reach, corral).filter(|own| own.0 < best.0).unwrap_or(best);
        }
        best.1
    }

    /// Boxes round a corral that have work left, and whose first push can only be one into it that
    /// is possible now. Whatever prevents their other pushes joins them. Also counts those pushes.
    fn fence(&self, boxes: Set<N>, reach: Set<N>, mut inside: Set<N>) -> Option<(u32, Set<N>)> {
        let (stride, open) = (self.stride, self.floor & !boxes);
        let mut fence = inside.beside(stride) & boxes;
        loop {
            let (free, mut obstacles, mut pushes) = (self.floor & !fence, Set::EMPTY, 0);
            for side in 0..4 {
                let movers = fence & self.movers(free, free & !inside, side);
                let able = movers & self.movers(open, reach, side);
                if (able.on(side, stride) & reach).any() {
                    return None;
                }
                pushes += able.len();
                obstacles = obstacles | movers.on(side, stride) | movers.on(opposite(side), stride);
            }
            obstacles = obstacles & !reach & !inside;
            if !obstacles.any() {
                let has_work = (inside & self.targets | fence & !self.targets).any();
                return has_work.then_some((pushes, fence));
            }
            while let Some(square) = (obstacles & open & !inside).first() {
                inside = inside | open.flood(square, stride);
            }
            fence = fence | (obstacles | inside.beside(stride)) & boxes;
        }
    }
}
