//! Deadlock sets: for every small group of boxes, whether it can occur in a solution at all.
//!
//! Take all boxes but a group out of a solution, and its steps stay legal. They lead the group from
//! some of the starting squares to some of the goals. So the table is filled by pulling groups off
//! all choices of goals, and then by pushing groups off all choices of starting squares, through
//! what the pulls have reached. A position with a group that is not in the table lies on no
//! solution. This finds crowded walls, closed rooms and blocked corridors without naming them.

use gridjudge_puzzles::grid::Direction;

use super::floor::{Floor, Sense, Shift};
use super::key::move_box;
use super::spending::Spending;
use super::walk::Walk;
use crate::Limit;
use crate::memory::{Buffer, Quota};
use crate::sokoban::maze::WALL;

const MAX_SIZE: usize = 6;
const MAX_BITS: f64 = (1_u64 << 29) as f64;
/// The most groups that one box of a position may be part of, since each must be looked up.
const MAX_LOOKUPS: f64 = 400.0;

/// One bit for each box of each group, and each side of that box on which the player may stand.
pub struct Groups<'a> {
    floor: &'a Floor,
    pub size: usize,
    /// `ranks[k][square]`: how many sets of `k + 1` live squares lie wholly before that square.
    ranks: Vec<Vec<u32>>,
    /// How many choices there are for a box's companions.
    choices: usize,
    bits: Buffer<'a, u64>,
    /// The positions that it took to fill.
    effort: u64,
}

impl<'a> Groups<'a> {
    /// About how many positions the next larger table takes, if it is worth having.
    pub fn next_effort(floor: &Floor, known: Option<&Self>) -> Option<u64> {
        let (live, boxes) = (floor.live.len(), floor.goals.len());
        let (size, effort) =
            known.map_or((2, 2 * live as u64), |known| (known.size + 1, known.effort));
        let is_useful = size < boxes
            && size <= MAX_SIZE
            && choose(boxes - 1, size - 1) <= MAX_LOOKUPS
            && choose(live, size - 1) * (4 * live) as f64 <= MAX_BITS;
        is_useful.then(|| effort * (live - size + 1) as u64 / size as u64)
    }

    /// The table for groups of one more box than `known` has.
    pub fn learn(
        floor: &'a Floor,
        quota: &'a Quota,
        known: Option<&Self>,
        spending: &mut Spending<'_>,
    ) -> Result<Self, Limit> {
        let size = known.map_or(2, |known| known.size + 1);
        let mut pulled = Self::empty(floor, quota, size)?;
        pulled.fill(Sense::Pull, known, quota, spending)?;
        let mut pushed = Self::empty(floor, quota, size)?;
        pushed.fill(Sense::Push, Some(&pulled), quota, spending)?;
        pushed.effort += pulled.effort;
        Ok(pushed)
    }

    /// Whether all groups with the box on `square` are in the table, when the player stands on
    /// that `side` of it. `others` are the other boxes, in order.
    #[inline]
    pub fn allows(&self, square: u16, side: Direction, others: &[u16]) -> bool {
        self.allows_from(self.row(square, side), self.size - 1, others)
    }

    fn allows_from(&self, bit: usize, missing: usize, others: &[u16]) -> bool {
        let (bits, ranks) = (&self.bits[..], &self.ranks[missing - 1][..]);
        let with = |bit: usize, ranks: &[u32], other: u16| bit + ranks[usize::from(other)] as usize;
        let lowest = &self.ranks[0][..];
        let completes = |bit, others: &[u16]| {
            let words = others.iter().map(|&other| with(bit, lowest, other));
            words.fold(1, |all, bit| all & bits[bit / 64] >> (bit % 64)) != 0
        };
        let mut highest =
            (missing - 1..others.len()).map(|n| (with(bit, ranks, others[n]), &others[..n]));
        match missing {
            1 => completes(bit, others),
            2 => highest.all(|(bit, lower)| completes(bit, lower)),
            _ => highest.all(|(bit, lower)| self.allows_from(bit, missing - 1, lower)),
        }
    }

    fn empty(floor: &'a Floor, quota: &'a Quota, size: usize) -> Result<Self, Limit> {
        let ranks = |count| {
            let mut ranks = vec![0; floor.maze.size()];
            for (place, &square) in floor.live.iter().enumerate() {
                ranks[usize::from(square)] = choose(place, count) as u32;
            }
            ranks
        };
        let choices = choose(floor.live.len(), size - 1) as usize;
        let bits = Buffer::zeroed(quota, (4 * floor.live.len() * choices).div_ceil(64))?;
        Ok(Self { floor, size, ranks: (1..size).map(ranks).collect(), choices, bits, effort: 0 })
    }

    fn row(&self, square: u16, side: Direction) -> usize {
        (4 * self.floor.place(square) + side as usize) * self.choices
    }

    fn rank(&self, others: &[u16]) -> usize {
        others.iter().zip(&self.ranks).map(|(&at, ranks)| ranks[usize::from(at)] as usize).sum()
    }

    fn has(&self, bit: usize) -> bool {
        self.bits[bit / 64] >> (bit % 64) & 1 != 0
    }

    /// Marks all that a search in this sense reaches, as far as `within` allows.
    fn fill(
        &mut self,
        sense: Sense,
        within: Option<&Self>,
        quota: &Quota,
        spending: &mut Spending<'_>,
    ) -> Result<(), Limit> {
        let floor = self.floor;
        let mut flood =
            Flood { sense, walk: Walk::new(&floor.maze), pending: Buffer::empty(quota), count: 0 };
        each_choice(floor.origin(sense), self.size, &mut Vec::new(), &mut |group| {
            let players: Vec<u16> = match sense {
                Sense::Push => {
                    floor.symmetries.iter().map(|turn| turn.image(floor.player())).collect()
                }
                Sense::Pull => group.iter().flat_map(|&square| floor.maze.around(square)).collect(),
            };
            for player in players {
                if player != WALL && !group.contains(&player) {
                    self.spread(&mut flood, player, group, within, spending)?;
                }
            }
            Ok(())
        })
    }

    fn spread(
        &mut self,
        flood: &mut Flood<'_>,
        player: u16,
        group: &[u16],
        within: Option<&Self>,
        spending: &mut Spending<'_>,
    ) -> Result<(), Limit> {
        let (floor, size) = (self.floor, self.size);
        let mut position: Pending = [player; _];
        position[..size].copy_from_slice(group);
        loop {
            let group = &position[..size];
            flood.walk.explore(position[PLAYER], group);
            flood.pending.make_room(flood.count + 4 * size)?;
            self.effort += 1;
            spending.count(1)?;
            let mut others = [0; MAX_SIZE];
            others[..size - 1].copy_from_slice(&group[1..]);
            for (slot, &from) in group.iter().enumerate() {
                if slot > 0 {
                    others[slot - 1] = group[slot - 1];
                }
                let (others, mut was_marked) = (&others[..size - 1], false);
                let rank = self.rank(others);
                for side in Direction::ALL {
                    let is_reached = flood.walk.distance(floor.maze.next(from, side)).is_some();
                    let bit = self.row(from, side) + rank;
                    was_marked |= is_reached & self.has(bit);
                    self.bits[bit / 64] |= u64::from(is_reached) << (bit % 64);
                }
                if was_marked {
                    break;
                }
                floor.shifts(
                    flood.sense,
                    from,
                    &flood.walk,
                    |Shift { to, player, side, .. }, _| {
                        let bit = self.row(to, side) + rank;
                        if !self.has(bit)
                            && within.is_none_or(|table| table.allows(to, side, others))
                        {
                            let next = &mut flood.pending[flood.count];
                            *next = position;
                            next[PLAYER..].copy_from_slice(&[
                                player,
                                bit as u16,
                                (bit >> 16) as u16,
                            ]);
                            move_box(&mut next[..size], from, to);
                            flood.count += 1;
                        }
                    },
                );
            }
            let pending = flood.pending[..flood.count].iter().copied();
            let is_new = |&(_, [.., low, high]): &(usize, Pending)| {
                !self.has(usize::from(high) << 16 | usize::from(low))
            };
            let Some(next) = pending.enumerate().rfind(is_new) else {
                flood.count = 0;
                return Ok(());
            };
            (flood.count, position) = next;
        }
    }
}

struct Flood<'a> {
    sense: Sense,
    walk: Walk<'a>,
    pending: Buffer<'a, Pending>,
    count: usize,
}

/// A group's squares, the player's, and in two halves a bit that is set once it has been visited.
type Pending = [u16; MAX_SIZE + 3];
const PLAYER: usize = MAX_SIZE;

/// Exact up to 2^53, and far beyond every limit here where it is not.
fn choose(from: usize, count: usize) -> f64 {
    (0..count).fold(1.0, |ways, n| ways * from.saturating_sub(n) as f64 / (n + 1) as f64)
}

fn each_choice(
    squares: &[u16],
    size: usize,
    chosen: &mut Vec<u16>,
    visit: &mut impl FnMut(&[u16]) -> Result<(), Limit>,
) -> Result<(), Limit> {
    if chosen.len() == size {
        return visit(chosen);
    }
    for (slot, &square) in squares.iter().enumerate() {
        chosen.push(square);
        each_choice(&squares[slot + 1..], size, chosen, visit)?;
        chosen.pop();
    }
    Ok(())
}
