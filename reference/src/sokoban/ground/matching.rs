//! The cheapest way to give every box a target of its own: the Hungarian method, kept up to date
//! from one arrangement to the next, so that only the boxes that differ are placed anew.

use crate::sokoban::maze::WALL;

/// The cost of a target that a box cannot reach. It exceeds any sum of real costs.
pub const NEVER: u32 = 1 << 30;

/// Every box holds a target that is cheapest for it once the tolls are added. When all targets
/// are held, the tolls add up to the same in any assignment, so this one is the cheapest.
pub struct Matching {
    /// For each target: the square of the box that holds it, or [`WALL`].
    holders: Vec<u16>,
    tolls: Vec<i64>,
    /// For each square: 1 if a holder stands on it, 2 while it is known to stay.
    marks: Vec<u8>,
    /// For each target, on the search for a free one: the cost so far, and the target before.
    detours: Vec<(i64, u8)>,
    order: Vec<u8>,
}

impl Matching {
    pub const MAX_TARGETS: usize = 128;
    const DIRECT: u8 = u8::MAX;

    pub fn new(targets: usize, squares: usize) -> Self {
        Self {
            holders: vec![WALL; targets],
            tolls: vec![0; targets],
            marks: vec![0; squares],
            detours: vec![(0, 0); targets],
            order: (0..targets as u8).collect(),
        }
    }

    /// `costs` has a row for each square, with an entry for each target.
    pub fn cost(&mut self, costs: &[u32], boxes: &[u16]) -> Option<u32> {
        boxes.iter().for_each(|&square| self.marks[usize::from(square)] <<= 1);
        for holder in &mut self.holders {
            let mark = &mut self.marks[usize::from(*holder)];
            *mark >>= 1;
            *holder *= u16::from(*mark);
        }
        for &square in boxes {
            if std::mem::replace(&mut self.marks[usize::from(square)], 1) == 0 {
                self.place(costs, square);
            }
        }
        let cost = |(target, &holder)| u64::from(costs[usize::from(holder) * boxes.len() + target]);
        let total: u64 = self.holders.iter().enumerate().map(cost).sum();
        (total < NEVER.into()).then_some(total as u32)
    }

    /// For each target, the square of its box in the last matching.
    pub fn holders(&self) -> &[u16] {
        &self.holders
    }

    /// Dijkstra's search for the cheapest chain of boxes that make way, up to a free target.
    fn place(&mut self, costs: &[u32], square: u16) {
        let count = self.holders.len();
        let (holders, tolls) = (&mut self.holders[..], &mut self.tolls[..count]);
        let (detours, order) = (&mut self.detours[..count], &mut self.order[..count]);
        let row = |square: u16| &costs[usize::from(square) * count..][..count];
        detours.fill((i64::MAX, Self::DIRECT));
        let (mut mover, mut via, mut spent, mut settled) = (square, Self::DIRECT, 0, 0);
        let free = loop {
            let (row, mut nearest) = (row(mover), i64::MAX);
            for (slot, &target) in order.iter().enumerate().skip(settled) {
                let target = usize::from(target);
                let offer = spent + i64::from(row[target]) + tolls[target];
                let known = detours[target];
                detours[target] =
                    std::hint::select_unpredictable(offer < known.0, (offer, via), known);
                // Among equals a free target goes first, since it ends the search.
                let is_held = i64::from(holders[target] != WALL);
                nearest = nearest.min(detours[target].0 << 8 | is_held << 7 | slot as i64);
            }
            order.swap(settled, nearest as usize % Self::MAX_TARGETS);
            let target = usize::from(order[settled]);
            if holders[target] == WALL {
                break target;
            }
            (mover, via, settled) = (holders[target], target as u8, settled + 1);
            spent = detours[target].0
                - i64::from(costs[usize::from(mover) * count + target])
                - tolls[target];
        };
        for &target in &order[..settled] {
            tolls[usize::from(target)] += detours[free].0 - detours[usize::from(target)].0;
        }
        // Only their differences matter, and they must not grow for ever.
        let base = tolls[0];
        if base > 1 << 40 {
            tolls.iter_mut().for_each(|toll| *toll -= base);
        }
        let mut target = free;
        while detours[target].1 != Self::DIRECT {
            let before = usize::from(detours[target].1);
            (holders[target], target) = (holders[before], before);
        }
        holders[target] = square;
    }
}
