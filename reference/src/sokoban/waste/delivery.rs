//! Takes away the boxes that can get to a goal without waste while the others stand still.
//!
//! Fewer boxes never waste more, so this cannot make a bound wrong. Nor does it weaken one: the
//! player can take such a box there at once, and walk back.

use super::tariff::Tariff;
use crate::Limit;
use crate::sokoban::ground::bits::{Bits, ones};
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::clock::Clock;
use crate::sokoban::ground::obstacles::Obstacles;
use crate::sokoban::ground::sense::Sense;

pub struct Deliveries {
    obstacles: Obstacles,
    /// The squares that one box gets to, each with the sides of it that the player reaches.
    stops: Vec<(usize, u8)>,
    seen_sides: Vec<u8>,
}

impl Deliveries {
    pub fn new(board: &Board) -> Self {
        Self { obstacles: Obstacles::new(board), stops: vec![], seen_sides: vec![0; board.size] }
    }

    /// Returns where the player can then walk.
    pub fn make(
        &mut self,
        (board, tariff): (&Board, &Tariff),
        boxes: &mut Bits,
        player: usize,
        clock: &mut Clock<'_>,
    ) -> Result<Bits, Limit> {
        loop {
            let reach = board.reach(boxes, player);
            let squares = Vec::from_iter(boxes.iter().map(|square| square as u16));
            self.obstacles.place(board, &squares);
            clock.tick(2 * board.sweep() + 4 * squares.len())?;
            for (index, from) in squares.iter().map(|&square| usize::from(square)).enumerate() {
                let sides = board.sides_in(from, &reach);
                if ones(sides).all(|side| self.step((board, tariff), from, side).is_none()) {
                    continue;
                }
                let work = self.obstacles.lift(board, index);
                if self.arrives((board, tariff), from, sides) {
                    boxes.remove(from);
                }
                self.obstacles.put_back(board, index);
                clock.tick(work + 3 * self.stops.len())?;
            }
            if boxes.len() == squares.len() {
                return Ok(reach);
            }
        }
    }

    fn step(&self, (board, tariff): (&Board, &Tariff), from: usize, side: usize) -> Option<usize> {
        Sense::Push
            .step(board, &self.obstacles, from, side)
            .filter(|_| tariff.waste(from, side) == 0)
    }

    /// For a box that is lifted.
    fn arrives(&mut self, (board, tariff): (&Board, &Tariff), from: usize, sides: u8) -> bool {
        self.stops.drain(..).for_each(|(square, _)| self.seen_sides[square] = 0);
        self.stops.push((from, sides));
        let mut done = 0;
        while let Some(&(square, sides)) = self.stops.get(done) {
            done += 1;
            for side in ones(sides) {
                let Some(to) = self.step((board, tariff), square, side) else { continue };
                if board.goal_set.has(to) {
                    return true;
                }
                if self.seen_sides[to] >> side & 1 == 0 {
                    let sides = self.obstacles.split(board, to).groups[side];
                    self.seen_sides[to] |= sides;
                    self.stops.push((to, sides));
                }
            }
        }
        false
    }
}
