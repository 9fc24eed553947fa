//! The search from both ends. An edge is a shortest walk and one shift, so walking is priced
//! exactly, and the player's square is part of a position in every metric.
//!
//! A position's priority is twice its cost so far, plus the bound on the way ahead, less the bound
//! on the way behind (Sadhukhan's BAE*). Take any solution cheaper than the best one known, the
//! first of its positions that the pushes have not expanded, and the last that the pulls have not.
//! Both wait in their queues, at no more than the solution pays for them.
//!
//! - If the first does not come after the last, neither bound changes between them by more than the
//!   way between them costs. So their priorities add up to at most twice the solution's cost.
//! - Otherwise some push of the solution was made by both searches. Whichever made it second found
//!   the other's visit to its own arrangement, and noted a solution as cheap: a contradiction.
//!
//! A position counts as expanded here if [`Search::close`] has found it needless. The other prunings
//! drop only positions that lie on no solution, or on none below the ceiling.
//!
//! So half the sum of the two lowest priorities is a lower bound, and an empty queue is a proof.

use gridjudge_puzzles::grid::Direction;

use super::bound::Bound;
use super::floor::{Floor, Prices, Sense, Shift};
use super::freeze::freezes;
use super::groups::Groups;
use super::key::Keys;
use super::queue::Queue;
use super::spending::Spending;
use super::table::{Table, Visit};
use super::walk::{ANYWHERE, Walk};
use crate::Limit;
use crate::memory::Quota;

/// How many new positions are fetched from memory together.
const BATCH: usize = 16;
/// Costs stay below this, far from overflow.
const MAX_COST: u32 = 1 << 31;

pub struct Search<'a> {
    pub floor: &'a Floor,
    pub prices: Prices,
    pub table: Table<'a>,
    pub keys: Keys<'a>,
    pub walk: Walk<'a>,
    pub groups: Option<Groups<'a>>,
    queues: [Queue<'a>; 2],
    /// Only solutions that cost less are sought.
    pub ceiling: u64,
    /// The cheapest solution that this search has found.
    pub meeting: Option<Meeting>,
    bounds: [Bound; 2],
    /// The position in hand.
    key: Vec<u64>,
    boxes: Vec<u16>,
    others: Vec<u16>,
    /// Its successors: each with its box's place in `boxes`, and its cost.
    successors: Vec<(Shift, usize, u32)>,
    batch: Vec<u64>,
}

impl<'a> Search<'a> {
    pub fn new(
        floor: &'a Floor,
        prices: Prices,
        bounds: [Bound; 2],
        quota: &'a Quota,
    ) -> Result<Self, Limit> {
        let keys = Keys::new(floor);
        Ok(Self {
            floor,
            prices,
            table: Table::new(quota, keys.words())?,
            walk: Walk::new(&floor.maze),
            groups: None,
            queues: [Queue::new(quota), Queue::new(quota)],
            ceiling: u64::MAX,
            meeting: None,
            bounds,
            key: vec![0; keys.words()],
            boxes: Vec::new(),
            others: Vec::new(),
            successors: Vec::new(),
            batch: vec![0; BATCH * keys.words()],
            keys,
        })
    }

    /// Expands both ends, as the argument above assumes. The pulls set out from every square.
    pub fn set_out(&mut self, spending: &mut Spending<'_>) -> Result<(), Limit> {
        for (sense, player) in Sense::BOTH.into_iter().zip([self.floor.player(), ANYWHERE]) {
            self.keys.hold(self.floor.origin(sense));
            self.keys.least(None, &mut self.key);
            let visit = Visit { cost: 0, player, sense, is_closed: false, tested: 0 };
            let bounds = self
                .bounds
                .each_mut()
                .map(|bound| bound.of_boxes(self.floor.origin(sense)).unwrap_or(0));
            let mut players =
                Vec::from_iter(self.floor.symmetries.iter().map(|turn| turn.image(player)));
            players.sort_unstable();
            players.dedup();
            for &player in &players {
                let vacancy = self.table.scan(&self.key, |_| {});
                self.table.insert(vacancy, &self.key, Visit { player, ..visit }, bounds)?;
            }
            for player in players {
                self.expand(Visit { player, ..visit }, spending)?;
            }
        }
        Ok(())
    }

    /// No solution below the ceiling costs less than this. `None` if there is no such solution.
    pub fn lower_bound(&self) -> Option<u64> {
        let [pushes, pulls] = &self.queues;
        Some(((pushes.lowest()? + pulls.lowest()?).max(0) as u64).div_ceil(2))
    }

    /// The search with fewer positions waiting, which is likely to raise the bound sooner.
    pub fn narrower_end(&self) -> Sense {
        let [pushes, pulls] = &self.queues;
        if pulls.len < pushes.len { Sense::Pull } else { Sense::Push }
    }

    /// Takes the next position of one search.
    pub fn step(&mut self, sense: Sense, spending: &mut Spending<'_>) -> Result<(), Limit> {
        let queue = &mut self.queues[sense as usize];
        let Some(visit) = queue.pop(&mut self.key, |next| self.table.prefetch(next)) else {
            return Ok(());
        };
        let mut is_current = false;
        self.table.scan(&self.key, |slot| is_current |= slot.visit().pack() == visit.pack());
        if is_current { self.expand(visit, spending) } else { Ok(()) }
    }

    fn expand(&mut self, visit: Visit, spending: &mut Spending<'_>) -> Result<(), Limit> {
        spending.count(0)?;
        self.keys.unpack(&self.key, &mut self.boxes);
        self.walk.explore(visit.player, &self.boxes);
        if !self.close(visit) {
            return Ok(());
        }
        if visit.cost > MAX_COST {
            return Err(Limit::Memory);
        }
        self.list_successors(visit);
        self.keys.hold(&self.boxes);
        let (successors, mut batch) =
            (std::mem::take(&mut self.successors), std::mem::take(&mut self.batch));
        let (words, tested) =
            (self.key.len(), self.groups.as_ref().map_or(0, |groups| groups.size as u8));
        for successors in successors.chunks(BATCH) {
            let mut leading = [0; BATCH];
            for (number, &(shift, ..)) in successors.iter().enumerate() {
                let key = &mut batch[number * words..][..words];
                leading[number] = self.keys.least(Some(shift), key);
                self.table.prefetch(key);
            }
            for (number, &(shift, slot, cost)) in successors.iter().enumerate() {
                // An arrangement that is its own image gets each of the player's images, so that
                // the other search meets it whichever way round it comes.
                let mut symmetries = leading[number];
                while symmetries != 0 {
                    let player = self.floor.symmetries[symmetries.trailing_zeros() as usize]
                        .image(shift.player);
                    let next = Visit { cost, player, tested, ..visit };
                    self.boxes[slot] = shift.to;
                    let is_new = self.offer(&batch[number * words..][..words], next)?;
                    self.boxes[slot] = shift.from;
                    spending.count(is_new.into())?;
                    symmetries &= symmetries - 1;
                }
            }
        }
        (self.successors, self.batch) = (successors, batch);
        Ok(())
    }

    /// Compares a visit with the others to its arrangement, and tells whether it needs expanding.
    ///
    /// A visit is needless if the player can walk to its square from a closed one at no greater
    /// cost, since every shift from here was then offered as cheaply from there. Where walking is
    /// free, this makes one position of a whole region.
    fn close(&mut self, visit: Visit) -> bool {
        let mut is_needed = true;
        self.table.scan(&self.key, |mut slot| {
            let other = slot.visit();
            let Some(distance) = self.walk.distance(other.player) else { return };
            let walking = distance * self.prices.walk;
            if other.sense != visit.sense {
                let cost = u64::from(visit.cost + walking) + u64::from(other.cost);
                if cost < self.ceiling {
                    let visits =
                        if visit.sense == Sense::Push { [visit, other] } else { [other, visit] };
                    self.ceiling = cost;
                    self.meeting = Some(Meeting { boxes: self.boxes.clone(), visits });
                }
            } else if other.is_closed {
                is_needed &= other.cost + walking > visit.cost;
            } else if visit.cost + walking <= other.cost {
                slot.set(Visit { is_closed: true, ..other });
            }
        });
        is_needed
    }

    fn list_successors(&mut self, visit: Visit) {
        let Self { floor, walk, boxes, others, successors, prices, .. } = self;
        successors.clear();
        others.clear();
        others.extend(&boxes[1..]);
        for (slot, &from) in boxes.iter().enumerate() {
            if slot > 0 {
                others[slot - 1] = boxes[slot - 1];
            }
            // A table that is newer than the visit may know it to be lost.
            if let Some(groups) = &self.groups
                && usize::from(visit.tested) < groups.size
                && let Some(side) = Direction::ALL
                    .into_iter()
                    .find(|&side| walk.distance(floor.maze.next(from, side)).is_some())
                && !groups.allows(from, side, others)
            {
                return successors.clear();
            }
            floor.shifts(visit.sense, from, walk, |shift, distance| {
                let is_lost = self
                    .groups
                    .as_ref()
                    .is_some_and(|groups| !groups.allows(shift.to, shift.side, others))
                    || (visit.sense == Sense::Push && freezes(floor, walk, shift));
                if !is_lost {
                    successors.push((
                        shift,
                        slot,
                        visit.cost + distance * prices.walk + prices.push,
                    ));
                }
            });
        }
    }

    /// Queues a visit unless one as cheap is known, and tells whether its position is new.
    /// `self.boxes` holds an image of the key.
    #[inline]
    fn offer(&mut self, key: &[u64], visit: Visit) -> Result<bool, Limit> {
        let (mut bounds, mut known_cost) = (None, None);
        let vacancy = self.table.scan(key, |mut slot| {
            let known = slot.visit();
            bounds = Some(slot.bounds);
            if (known.player, known.sense) == (visit.player, visit.sense) {
                known_cost = Some(known.cost);
                if visit.cost < known.cost {
                    slot.set(visit);
                }
            }
        });
        if known_cost.is_some_and(|cost| cost <= visit.cost) {
            return Ok(false);
        }
        let [pushes, pulls] = &mut self.bounds;
        let Some(bounds) =
            bounds.or_else(|| Some([pushes.of_boxes(&self.boxes)?, pulls.of_boxes(&self.boxes)?]))
        else {
            return Ok(false);
        };
        let [ahead, behind] = [visit.sense, visit.sense.reversed()].map(|sense| {
            self.bounds[sense as usize].with_player(bounds[sense as usize], visit.player)
        });
        let cost = i64::from(visit.cost);
        // Every solution through here pays at least this.
        if (cost + ahead.max(0)) as u64 >= self.ceiling {
            return Ok(false);
        }
        if known_cost.is_none() {
            self.table.insert(vacancy, key, visit, bounds)?;
        }
        self.queues[visit.sense as usize].push(2 * cost + ahead - behind, key, visit)?;
        Ok(known_cost.is_none())
    }
}

/// An arrangement in which the player can walk from one search's visit to the other's.
pub struct Meeting {
    pub boxes: Vec<u16>,
    /// For each sense.
    pub visits: [Visit; 2],
}
