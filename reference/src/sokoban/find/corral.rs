//! Small searches that show that a corral can never be opened.
//!
//! Only the boxes around the corral are kept, and a box that no longer borders on a closed square
//! vanishes. If even then the corral can be neither opened nor finished, the position is lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::freeze::{can_slide, keep_frozen};
use super::position::Position;
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, ones};
use crate::sokoban::ground::board::{Board, opposite};
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::table::Table;

/// A search that has met this many states takes the corral to be harmless.
const MOST_STATES: usize = 200;

struct State {
    hash: u64,
    parent: usize,
}

pub struct Corrals {
    /// Whether a state is lost.
    verdicts: Table<bool>,
    held: usize,
    states: Vec<State>,
    /// The boxes and then the closed squares of each state.
    words: Vec<u64>,
    /// The states with the fewest boxes and closed squares come first.
    queue: BinaryHeap<Reverse<(usize, Reverse<usize>)>>,
    /// The floor without the frozen boxes nearby.
    floor: Bits,
    /// The corral's empty goals.
    unfilled: Bits,
    zone: Bits,
    boxes: Bits,
    closed: Bits,
    parent_boxes: Bits,
    parent_reach: Bits,
    near: Bits,
    spare: Bits,
    stack: Vec<usize>,
}

impl Corrals {
    pub fn new(board: &Board) -> Self {
        Self {
            verdicts: Table::default(),
            held: 0,
            states: Vec::new(),
            words: Vec::new(),
            queue: BinaryHeap::new(),
            floor: board.empty_set(),
            unfilled: board.empty_set(),
            zone: board.empty_set(),
            boxes: board.empty_set(),
            closed: board.empty_set(),
            parent_boxes: board.empty_set(),
            parent_reach: board.empty_set(),
            near: board.empty_set(),
            spare: board.empty_set(),
            stack: Vec::new(),
        }
    }

    /// Tries the corrals beside the box on `moved`, first alone and then with their neighbours.
    pub fn is_lost(
        &mut self,
        board: &Board,
        position: &Position,
        (alive, frozen): (&Bits, &Bits),
        moved: usize,
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        self.zone.clear();
        for square in board.ring(moved).into_iter().filter(|&at| position.closed.has(at)) {
            if !self.zone.has(square) {
                self.zone.flood(&position.closed, square, board.stride);
            }
        }
        if self.zone.is_empty() {
            return Ok(false);
        }
        if self.search(board, position, (alive, frozen), clock)? {
            return Ok(true);
        }
        self.closed.clone_from(&self.zone);
        self.boxes.set_difference(&position.box_set, frozen);
        self.drop_distant_boxes(board);
        self.surround(board, Around::Boxes);
        self.near.keep(&position.closed);
        self.near.subtract(&self.zone);
        if self.near.is_empty() {
            return Ok(false);
        }
        for square in self.near.iter() {
            if !self.zone.has(square) {
                self.zone.flood(&position.closed, square, board.stride);
            }
        }
        self.search(board, position, (alive, frozen), clock)
    }

    /// Sets `near` to the squares within a king's move.
    fn surround(&mut self, board: &Board, around: Around) {
        let set = match around {
            Around::Boxes => &self.boxes,
            Around::Closed => &self.closed,
        };
        self.spare.clone_from(set);
        self.spare.unite_shifted(set, 1);
        self.near.clone_from(&self.spare);
        self.near.unite_shifted(&self.spare, board.stride);
    }

    /// Keeps the boxes that touch a closed square, and those beside them.
    fn drop_distant_boxes(&mut self, board: &Board) {
        self.surround(board, Around::Closed);
        self.near.keep(&self.boxes);
        self.spare.clone_from(&self.near);
        self.spare.unite_shifted(&self.near, 1);
        self.spare.unite_shifted(&self.near, board.stride);
        self.boxes.keep(&self.spare);
    }

    fn search(
        &mut self,
        board: &Board,
        position: &Position,
        (alive, frozen): (&Bits, &Bits),
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        clock.tick(2 * board.sweep())?;
        self.closed.clone_from(&self.zone);
        self.boxes.clone_from(&position.box_set);
        self.drop_distant_boxes(board);
        self.spare.clone_from(&self.boxes);
        self.spare.keep(frozen);
        self.floor.set_difference(&board.floor, &self.spare);
        self.boxes.subtract(frozen);
        self.unfilled.clone_from(&self.zone);
        self.unfilled.keep(&board.goal_set);
        if self.is_finished(board) {
            return Ok(false);
        }
        let context = self.unfilled.hash(self.spare.hash(0));
        let hash = self.boxes.hash(self.closed.hash(context));
        if let Some(lost) = self.verdicts.get(hash) {
            return Ok(lost);
        }
        self.states.clear();
        self.words.clear();
        self.queue.clear();
        self.add(hash, 0);
        let mut escape = None;
        while let (None, Some(Reverse((_, Reverse(number))))) = (escape, self.queue.pop()) {
            if self.states.len() > MOST_STATES {
                escape = Some(0);
            } else if self.escapes(board, alive, number, context, clock)? {
                escape = Some(number);
            }
        }
        match escape {
            None => self.states.iter().for_each(|state| self.verdicts.insert(state.hash, true)),
            Some(mut number) => {
                while number != 0 {
                    self.verdicts.insert(self.states[number].hash, false);
                    number = self.states[number].parent;
                }
                self.verdicts.insert(hash, false);
            }
        }
        clock.hold(&mut self.held, self.verdicts.bytes() + 8 * self.words.capacity())?;
        Ok(escape.is_none())
    }

    fn is_finished(&self, board: &Board) -> bool {
        self.boxes.is_within(&board.goal_set) && !self.closed.meets(&self.unfilled)
    }

    fn add(&mut self, hash: u64, parent: usize) {
        let size = 4 * self.boxes.len() + self.closed.len();
        self.queue.push(Reverse((size, Reverse(self.states.len()))));
        self.states.push(State { hash, parent });
        self.words.extend(self.boxes.0.iter().chain(&self.closed.0));
    }

    /// Tries each push in a state, and tells whether one of them ends the danger.
    fn escapes(
        &mut self,
        board: &Board,
        alive: &Bits,
        number: usize,
        context: u64,
        clock: &mut Clock<'_>,
    ) -> Result<bool, Limit> {
        let length = self.floor.0.len();
        let (boxes, closed) = self.words[2 * length * number..][..2 * length].split_at(length);
        self.parent_boxes.0.copy_from_slice(boxes);
        self.closed.0.copy_from_slice(closed);
        self.parent_reach.set_difference(&self.floor, &self.parent_boxes);
        self.parent_reach.subtract(&self.closed);
        for at in 0..length {
            for square in ones(self.parent_boxes.0[at]).map(|bit| 64 * at + bit) {
                clock.tick(1)?;
                for side in ones(board.sides_in(square, &self.parent_reach)) {
                    let to = board.next(square, opposite(side));
                    if !alive.has(to) || !self.floor.has(to) || self.parent_boxes.has(to) {
                        continue;
                    }
                    clock.tick(3 * board.sweep() + self.states.len() / 16)?;
                    if !self.push(board, alive, square, to) {
                        continue;
                    }
                    let hash = self.boxes.hash(self.closed.hash(context));
                    match self.verdicts.get(hash) {
                        Some(false) => return Ok(true),
                        None if self.is_finished(board) => return Ok(true),
                        None if self.states.iter().all(|state| state.hash != hash) => {
                            self.add(hash, number);
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(false)
    }

    /// Sets `boxes` and `closed` to the result of a push, unless it freezes a box off the goals.
    fn push(&mut self, board: &Board, alive: &Bits, from: usize, to: usize) -> bool {
        self.boxes.clone_from(&self.parent_boxes);
        self.boxes.remove(from);
        self.boxes.add(to);
        self.closed.set_difference(&self.floor, &self.boxes);
        self.spare.set_difference(&board.floor, &self.closed);
        if !can_slide(board, alive, &self.spare, to) {
            keep_frozen(board, alive, &mut self.spare, &mut self.stack);
            if !self.spare.is_within(&board.goal_set) {
                return false;
            }
        }
        self.spare.clear();
        self.spare.flood(&self.closed, from, board.stride);
        self.closed.subtract(&self.spare);
        self.drop_distant_boxes(board);
        true
    }
}

#[derive(Clone, Copy)]
enum Around {
    Boxes,
    Closed,
}
