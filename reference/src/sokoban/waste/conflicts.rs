//! The conflicts learnt so far, in a tree by their squares, which finds all that a position holds.

use crate::sokoban::ground::bits::Bits;

/// Some boxes of a position, and the least that their own pushes waste on the way to the goals.
#[derive(Clone)]
pub struct Conflict {
    pub boxes: Bits,
    pub waste: u32,
}

#[derive(Default)]
struct Branch {
    /// The next square, and the branch that it leads to.
    children: Vec<(u16, u32)>,
    /// The conflicts of exactly the squares on the way here.
    conflicts: Vec<u32>,
}

pub struct Conflicts {
    branches: Vec<Branch>,
    /// Each with the squares of the player for which it holds.
    conflicts: Vec<(Conflict, Bits)>,
    pending: Vec<(u32, u32)>,
    /// The conflicts of a position, each after its rank.
    found: Vec<(u64, u32)>,
}

impl Conflicts {
    pub fn new() -> Self {
        let (conflicts, pending, found) = Default::default();
        Self { branches: vec![Branch::default()], conflicts, pending, found }
    }

    pub fn bytes(&self) -> usize {
        let words = self.conflicts.first().map_or(0, |(_, region)| region.0.len());
        128 * self.branches.capacity() + (128 + 16 * words) * self.conflicts.capacity()
    }

    pub fn add(&mut self, conflict: &Conflict, region: Bits) {
        let mut at = 0;
        for square in conflict.boxes.iter().map(|square| square as u16) {
            let known = self.branches[at].children.iter().find(|child| child.0 == square);
            at = known.map(|child| child.1 as usize).unwrap_or_else(|| {
                let new = self.branches.len();
                self.branches[at].children.push((square, new as u32));
                self.branches.push(Branch::default());
                new
            });
        }
        let mut twins = self.branches[at].conflicts.iter().map(|&number| number as usize);
        if let Some(twin) = twins.find(|&number| self.conflicts[number].1 == region) {
            let waste = &mut self.conflicts[twin].0.waste;
            *waste = conflict.waste.max(*waste);
        } else {
            self.branches[at].conflicts.push(self.conflicts.len() as u32);
            self.conflicts.push((conflict.clone(), region));
        }
    }

    /// Joins known conflicts of a position that share no box, until they waste more than
    /// `allowance`. Also returns the work done.
    pub fn gather(&mut self, boxes: &Bits, player: usize, allowance: u32) -> (Conflict, usize) {
        let mut work = 4;
        self.found.clear();
        self.pending.push((0, 0));
        while let Some((at, size)) = self.pending.pop() {
            let branch = &self.branches[at as usize];
            work += 2 + branch.children.len() / 8;
            for &number in &branch.conflicts {
                let (conflict, region) = &self.conflicts[number as usize];
                if region.has(player) {
                    // One that is enough alone comes first, and then the most waste for each box.
                    let waste = conflict.waste.min(allowance + 1);
                    let rank =
                        u64::from(waste <= allowance) << 32 | u64::from((size << 10) / waste);
                    self.found.push((rank, number));
                }
            }
            let held = branch.children.iter().filter(|child| boxes.has(child.0.into()));
            self.pending.extend(held.map(|child| (child.1, size + 1)));
        }
        self.found.sort_unstable();
        let mut sum = Conflict { boxes: Bits(vec![0; boxes.0.len()]), waste: 0 };
        for &(_, number) in &self.found {
            let conflict = &self.conflicts[number as usize].0;
            if sum.waste <= allowance && !sum.boxes.meets(&conflict.boxes) {
                sum.join(conflict);
            }
        }
        (sum, work + self.found.len())
    }
}

impl Conflict {
    /// The two must share no box, so that no push counts twice.
    pub fn join(&mut self, other: &Self) {
        self.boxes.unite(&other.boxes);
        self.waste = (self.waste + other.waste).min(super::tariff::ENDLESS);
    }
}
