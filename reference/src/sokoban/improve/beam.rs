//! Searches a window gap by gap, following only the most promising positions in each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::estimate::{Estimates, NEVER, Outlook, Row, assign, assign_others};
use super::line::Prices;
use super::window::{Gap, MOST_FREE, Window};
use crate::Limit;
use crate::sokoban::ground::bits::mix;
use crate::sokoban::ground::board::{Board, FAR, Push, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::walk::{BLOCKED, Walker, map_of};

const ROOT: u32 = u32::MAX;
/// A state is hopeless once its estimate is this far over the bound.
const SLACK: i64 = 4;

#[derive(Clone, Copy)]
pub struct Parameters {
    pub prices: Prices,
    /// The most that the new pushes may cost.
    pub bound: u64,
    /// How many positions are followed in a gap.
    pub width: usize,
    /// Breaks ties.
    pub seed: u64,
}

#[derive(Clone, Copy)]
struct State {
    boxes: [u16; MOST_FREE],
    player: u16,
    price: u32,
    /// The last push of a free box, as an index into the trail.
    last: u32,
}

impl State {
    fn boxes_hash(&self) -> u64 {
        self.boxes.iter().fold(0, |hash, &square| hash.wrapping_add(square_hash(square)))
    }
}

fn square_hash(square: u16) -> u64 {
    mix(square.into())
}

/// A push of a free box.
struct Link {
    previous: u32,
    gap: u32,
    push: Push,
}

#[derive(Default)]
pub struct Beam {
    estimates: Estimates,
    trail: Vec<Link>,
    /// The states of this gap, each with the push that made it if it was made here.
    states: Vec<(State, Option<Push>)>,
    /// The outlook, then a tie-break, then an index into the states.
    queue: BinaryHeap<Reverse<(i32, u32, u32)>>,
    /// The least price of each position in this gap.
    prices: HashTable<(u64, u32)>,
    held: usize,
}

/// One gap of one search.
struct Stage<'a> {
    board: &'a Board,
    number: usize,
    gap: &'a Gap,
    parameters: Parameters,
    /// How many free boxes there are.
    count: usize,
    /// No state may cost more at the gap's exit.
    limit: u64,
}

impl Beam {
    /// Pushes that do what the window's do, within the bound.
    pub fn search(
        &mut self,
        board: &Board,
        window: &Window,
        parameters: Parameters,
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<Option<Vec<Push>>, Limit> {
        let mut estimates = std::mem::take(&mut self.estimates);
        estimates.fill(board, window, parameters.prices, walker, clock)?;
        let open = window.gaps.iter().filter(|gap| gap.is_open).count();
        let mut outlooks = estimates.outlooks[..open].iter().rev();
        let count = window.free.len();
        let boxes = std::array::from_fn(|index| window.free.get(index).copied().unwrap_or(0));
        let mut front = vec![State { boxes, player: window.player as u16, price: 0, last: ROOT }];
        let mut map = map_of(board, &window.fixed);
        self.trail.clear();
        for (number, gap) in window.gaps.iter().enumerate() {
            let limit = parameters.bound.saturating_sub(estimates.rest[number]);
            let stage = Stage { board, number, gap, parameters, count, limit };
            if let Some(outlook) = gap.is_open.then(|| outlooks.next()).flatten() {
                self.cross(&stage, outlook, &mut front, &mut map, walker, clock)?;
            } else {
                front.retain_mut(|state| stage.pass(state, &mut map, walker));
                clock.tick(front.len() + walker.take_work())?;
            }
            if let Some(push) = gap.push {
                push.make(board, &mut map);
            }
        }
        self.estimates = estimates;
        front.retain(|state| window.targets.iter().all(|target| state.boxes.contains(target)));
        Ok(front
            .iter()
            .min_by_key(|state| state.price)
            .map(|state| self.pushes(window, state.last)))
    }

    /// Replaces the states at the entrance of an open gap with those after its kept push.
    fn cross(
        &mut self,
        stage: &Stage<'_>,
        outlook: &Outlook,
        front: &mut Vec<State>,
        map: &mut [u16],
        walker: &mut Walker,
        clock: &mut Clock<'_>,
    ) -> Result<(), Limit> {
        self.states.clear();
        self.queue.clear();
        self.prices.clear();
        for state in front.drain(..) {
            let rows = state.boxes.map(|square| outlook.waiting[usize::from(square)]);
            let extra = assign(&assign_others(&rows[1..stage.count]), &rows[0]);
            self.offer(
                stage,
                (state, None),
                state.boxes_hash(),
                extra + stage.parameters.prices.walking(outlook.walk),
            );
            clock.tick(2 + (1 << stage.count) / 2)?;
        }
        let mut left = stage.parameters.width;
        while let Some(Reverse((_, _, index))) = self.queue.pop().filter(|_| left > 0) {
            let (mut state, push) = self.states[index as usize];
            let key = stage.key(state.boxes_hash(), state.player);
            if self
                .prices
                .find(key, |known| known.0 == key)
                .is_some_and(|known| known.1 < state.price)
            {
                continue;
            }
            if let Some(push) = push {
                self.trail.push(Link { previous: state.last, gap: stage.number as u32, push });
                state.last = self.trail.len() as u32 - 1;
            }
            self.expand(stage, outlook, &state, map, walker);
            left -= 1;
            let walk = stage.gap.exit.map_or(0, |exit| walker.distances[exit]);
            if walk < BLOCKED && stage.leave(&mut state, walk) {
                front.push(state);
            }
            clock.tick(walker.take_work() + stage.count * (8 + (1 << stage.count) / 2))?;
        }
        let bytes = self.trail.capacity() * size_of::<Link>() + 96 * self.states.capacity();
        clock.hold(&mut self.held, bytes)
    }

    /// Offers each push of a free box. The walker is left with the distance to the exit.
    fn expand(
        &mut self,
        stage: &Stage<'_>,
        outlook: &Outlook,
        state: &State,
        map: &mut [u16],
        walker: &mut Walker,
    ) {
        let (board, boxes) = (stage.board, &state.boxes[..stage.count]);
        boxes.iter().for_each(|&square| map[usize::from(square)] = BLOCKED);
        walker.walk_everywhere(board, map, state.player.into());
        let rows: [Row; MOST_FREE] = state.boxes.map(|square| outlook.waiting[usize::from(square)]);
        let hash = state.boxes_hash();
        for (index, &from) in boxes.iter().enumerate() {
            let mut others = None;
            for side in 0..4 {
                let push = Push::new(from.into(), opposite(side));
                let (walk, to) = (walker.distances[push.stand(board)], push.target(board));
                if walk >= BLOCKED || map[to] == BLOCKED {
                    continue;
                }
                let others = others.get_or_insert_with(|| {
                    let mut rows = rows;
                    rows.swap(0, index);
                    assign_others(&rows[1..stage.count])
                });
                let Prices { walk: per_step, push: per_push } = stage.parameters.prices;
                let price = state.price + u32::from(walk) * per_step + per_push;
                let mut child = State { player: from, price, ..*state };
                child.boxes[index] = to as u16;
                let hash =
                    hash.wrapping_sub(square_hash(from)).wrapping_add(square_hash(to as u16));
                self.offer(
                    stage,
                    (child, Some(push)),
                    hash,
                    assign(others, &outlook.attended[to][side]),
                );
            }
        }
        boxes.iter().for_each(|&square| map[usize::from(square)] = FAR);
    }

    /// Queues a state that is estimated to cost `extra` more, unless it is hopeless or known.
    #[inline]
    fn offer(&mut self, stage: &Stage<'_>, made: (State, Option<Push>), hash: u64, extra: i32) {
        let State { price, player, .. } = made.0;
        // The free boxes may share their detours, so the estimate can be too high.
        let hopeful = i64::from(price) + i64::from(extra) * 3 / 4;
        if extra >= NEVER / 2
            || hopeful > stage.limit as i64 + SLACK * i64::from(stage.parameters.prices.walk)
        {
            return;
        }
        let key = stage.key(hash, player);
        match self.prices.entry(key, |known| known.0 == key, |known| known.0) {
            Entry::Occupied(known) if known.get().1 <= price => return,
            entry => _ = entry.insert((key, price)),
        }
        let tie = (extra.clamp(0, 0xffff) as u32) << 16 | u32::from(key as u16);
        self.queue.push(Reverse((price as i32 + extra, tie, self.states.len() as u32)));
        self.states.push(made);
    }

    /// The kept pushes, merged with those on the trail that ends in `last`.
    fn pushes(&self, window: &Window, mut last: u32) -> Vec<Push> {
        let mut pushes = Vec::new();
        for (number, gap) in window.gaps.iter().enumerate().rev() {
            pushes.extend(gap.push);
            while let Some(link) =
                self.trail.get(last as usize).filter(|link| link.gap as usize == number)
            {
                pushes.push(link.push);
                last = link.previous;
            }
        }
        pushes.reverse();
        pushes
    }
}

impl Stage<'_> {
    #[inline]
    fn key(&self, boxes_hash: u64, player: u16) -> u64 {
        mix(boxes_hash ^ self.parameters.seed ^ u64::from(player))
    }

    /// Walks straight to the exit and leaves, if that can be done.
    fn pass(&self, state: &mut State, map: &mut [u16], walker: &mut Walker) -> bool {
        let (boxes, player) = (&state.boxes[..self.count], state.player.into());
        boxes.iter().for_each(|&square| map[usize::from(square)] = BLOCKED);
        let walk = walker.between(self.board, map, player, self.gap.exit.unwrap_or(player));
        boxes.iter().for_each(|&square| map[usize::from(square)] = FAR);
        walk.is_some_and(|walk| self.leave(state, walk))
    }

    /// Walks this far to the exit and makes the kept push, if that is possible and cheap enough.
    fn leave(&self, state: &mut State, walk: u16) -> bool {
        state.price += u32::from(walk) * self.parameters.prices.walk;
        let is_cheap = u64::from(state.price) <= self.limit;
        let Some(push) = self.gap.push else { return is_cheap };
        state.price += self.parameters.prices.push;
        state.player = push.square;
        is_cheap && !state.boxes.contains(&(push.target(self.board) as u16))
    }
}
