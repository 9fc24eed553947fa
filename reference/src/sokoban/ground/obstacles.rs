//! Tells at once how a box on a square would cut the floor.
//!
//! Walls and boxes that touch, even at a corner, form an island. A new box separates two of its
//! sides exactly when it touches one island on both of the ways round from one to the other.

use super::bits::{Bits, ones};
use super::board::Board;

/// What a box on a square does to the floor around it.
#[derive(Clone, Copy, Default)]
pub struct Split {
    /// For each free side, the sides to which the player can walk from it.
    pub groups: [u8; 4],
    /// How many regions its free sides belong to.
    pub pieces: u8,
    /// How many ways round a wall it closes.
    pub loops: u8,
}

/// The stretches of obstacle around a square, which its free sides keep apart.
#[derive(Clone, Copy)]
struct Arcs {
    count: usize,
    /// A place in the ring for each stretch.
    places: [u8; 4],
    /// The free sides that come before each stretch, from the first stretch on.
    before: [u8; 4],
    free_sides: u8,
}

const ARCS: [Arcs; 256] = {
    let mut table = [Arcs { count: 0, places: [0; 4], before: [0; 4], free_sides: 0 }; 256];
    let mut ring = 0;
    while ring < 256 {
        let arcs = &mut table[ring];
        let mut first = 0;
        while first < 8 && ring >> first & 1 != 0 {
            first += 2;
        }
        let (mut step, mut within_arc) = (0, false);
        while first < 8 && step < 8 {
            let place = (first + step) % 8;
            let blocked = ring >> place & 1 != 0;
            if blocked && !within_arc {
                arcs.places[arcs.count] = place as u8;
                arcs.before[arcs.count] = arcs.free_sides;
                arcs.count += 1;
                within_arc = true;
            } else if !blocked && place % 2 == 0 {
                arcs.free_sides |= 1 << (place / 2);
                within_arc = false;
            }
            step += 1;
        }
        ring += 1;
    }
    table
};

pub struct Obstacles {
    /// 0 on a free square, then a number for each island of wall, then one for each box.
    labels: Vec<u32>,
    /// Which of its eight neighbours are blocked, for each floor square.
    rings: Vec<u8>,
    wall_islands: u32,
    boxes: Vec<u16>,
    /// Pairs of labels that touch, the box first.
    contacts: Vec<(u32, u32)>,
    /// The least label of each label's island.
    roots: Vec<u32>,
    /// How many ways round a wall the boxes close.
    pub loops: usize,
}

impl Obstacles {
    pub fn new(board: &Board) -> Self {
        let mut labels = vec![0; board.size];
        let mut wall_islands = 0;
        let mut stack = Vec::new();
        for first in (0..board.size).filter(|&square| !board.floor.has(square)) {
            if labels[first] == 0 {
                wall_islands += 1;
                labels[first] = wall_islands;
                stack.push(first);
            }
            while let Some(square) = stack.pop() {
                for offset in [1, board.stride - 1, board.stride, board.stride + 1] {
                    for next in [square + offset, square.wrapping_sub(offset)] {
                        if next < board.size && labels[next] == 0 && !board.floor.has(next) {
                            labels[next] = wall_islands;
                            stack.push(next);
                        }
                    }
                }
            }
        }
        let mut rings = vec![0; board.size];
        for square in board.floor.iter() {
            for (place, next) in board.ring(square).into_iter().enumerate() {
                rings[square] |= u8::from(labels[next] != 0) << place;
            }
        }
        let roots = (0..=wall_islands).collect();
        Self { labels, rings, wall_islands, boxes: vec![], contacts: vec![], roots, loops: 0 }
    }

    #[inline]
    pub fn is_free(&self, square: usize) -> bool {
        self.labels[square] == 0
    }

    /// Replaces the boxes. [`Self::link`] or [`Self::lift`] must come before the next question.
    pub fn place(&mut self, board: &Board, boxes: &[u16]) {
        while let Some(square) = self.boxes.pop() {
            self.toggle(board, square.into(), 0);
        }
        self.contacts.clear();
        for (label, &square) in (self.wall_islands + 1..).zip(boxes) {
            let ring = board.ring(square.into());
            let mut last = 0;
            for place in ones(self.rings[usize::from(square)]) {
                let other = self.labels[ring[place]];
                if std::mem::replace(&mut last, other) != other {
                    self.contacts.push((label, other));
                }
            }
            self.toggle(board, square.into(), label);
        }
        self.boxes.extend_from_slice(boxes);
    }

    /// Finds the islands with all the boxes standing, and returns the work done.
    pub fn link(&mut self) -> usize {
        self.link_without(0)
    }

    /// Takes one box off until [`Self::put_back`], and returns the work done.
    pub fn lift(&mut self, board: &Board, index: usize) -> usize {
        self.toggle(board, self.boxes[index].into(), 0);
        self.link_without(self.wall_islands + 1 + index as u32)
    }

    pub fn put_back(&mut self, board: &Board, index: usize) {
        self.toggle(board, self.boxes[index].into(), self.wall_islands + 1 + index as u32);
    }

    fn toggle(&mut self, board: &Board, square: usize, label: u32) {
        self.labels[square] = label;
        for (place, next) in board.ring(square).into_iter().enumerate() {
            self.rings[next] ^= 1 << (place ^ 4);
        }
    }

    fn link_without(&mut self, absent: u32) -> usize {
        let roots = &mut self.roots;
        roots.clear();
        roots.extend(0..=self.wall_islands + self.boxes.len() as u32);
        self.loops = 0;
        for &(a, b) in self.contacts.iter().filter(|&&(a, b)| a != absent && b != absent) {
            let [a, b] = [a, b].map(|mut label| {
                while roots[label as usize] != label {
                    roots[label as usize] = roots[roots[label as usize] as usize];
                    label = roots[label as usize];
                }
                label
            });
            roots[a.max(b) as usize] = a.min(b);
            self.loops += usize::from(a != b && a.max(b) <= self.wall_islands);
        }
        for label in 0..roots.len() {
            roots[label] = roots[roots[label] as usize];
        }
        (roots.len() + self.contacts.len()) / 3 + 1
    }

    /// What a box would do on this free square.
    #[inline]
    pub fn split(&self, board: &Board, square: usize) -> Split {
        let arcs = &ARCS[usize::from(self.rings[square])];
        let mut split = Split {
            groups: [arcs.free_sides; 4],
            pieces: u8::from(arcs.free_sides != 0),
            loops: 0,
        };
        if arcs.count < 2 {
            return split;
        }
        let ring = board.ring(square);
        let mut islands = [0; 4];
        let mut walls = 0u8;
        for arc in 0..arcs.count {
            let island = self.roots[self.labels[ring[usize::from(arcs.places[arc])]] as usize];
            islands[arc] = island;
            let Some(earlier) = islands[..arc].iter().rposition(|&other| other == island) else {
                walls += u8::from(island <= self.wall_islands);
                continue;
            };
            let enclosed = arcs.before[arc] & !arcs.before[earlier];
            for (side, group) in split.groups.iter_mut().enumerate() {
                *group &= if enclosed >> side & 1 != 0 { enclosed } else { !enclosed };
            }
            split.pieces += 1;
        }
        split.loops = walls.saturating_sub(1);
        split
    }

    /// Whether a box here would complete a 2 by 2 block with a box that is not on a goal.
    #[inline]
    pub fn makes_dead_block(&self, board: &Board, square: usize, goals: &Bits) -> bool {
        let blocked = self.rings[square];
        ones(blocked & blocked.rotate_right(1) & blocked.rotate_right(2) & 0x55).any(|first| {
            let ring = board.ring(square);
            let is_stray =
                |other: usize| self.labels[other] > self.wall_islands && !goals.has(other);
            !goals.has(square) || (first..first + 3).any(|place| is_stray(ring[place % 8]))
        })
    }
}
