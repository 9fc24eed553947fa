//! Macro moves: everywhere that one box can be taken while the others stand still.

use super::terrain::Terrain;
use crate::sokoban::ground::bits::ones;
use crate::sokoban::ground::board::Board;
use crate::sokoban::ground::obstacles::{Obstacles, Split};

/// A square to which the box can be taken, with one region for the player.
#[derive(Clone, Copy)]
pub struct Stop {
    pub square: u16,
    /// The side from which the box came here.
    pub side: u8,
    /// The sides to which the player can then walk.
    pub sides: u8,
    /// As in [`Split`].
    pub pieces: u8,
    pub loops: u8,
    /// The index of the stop before.
    pub previous: u32,
}

pub struct Mover {
    /// The first is where the box stands, and the nearest come first.
    pub stops: Vec<Stop>,
    seen_sides: Vec<u8>,
}

impl Mover {
    pub fn new(board: &Board) -> Self {
        Self { stops: Vec::new(), seen_sides: vec![0; board.size] }
    }

    /// Lists the stops of a lifted box, of which the player can reach `sides`.
    pub fn explore(
        &mut self,
        board: &Board,
        obstacles: &Obstacles,
        terrain: &Terrain,
        from: u16,
        sides: u8,
    ) {
        self.seek(board, obstacles, terrain, (from, sides), |_| false);
    }

    /// Lists the stops up to the first that is wanted.
    #[inline]
    pub fn seek(
        &mut self,
        board: &Board,
        obstacles: &Obstacles,
        terrain: &Terrain,
        (from, sides): (u16, u8),
        is_wanted: impl Fn(&Stop) -> bool,
    ) -> Option<Stop> {
        for stop in self.stops.drain(..) {
            self.seen_sides[usize::from(stop.square)] = 0;
        }
        let Split { pieces, loops, .. } = obstacles.split(board, from.into());
        self.stops.push(Stop { square: from, side: 0, sides, pieces, loops, previous: 0 });
        self.seen_sides[usize::from(from)] = sides;
        let mut previous = 0;
        while let Some(&stop) = self.stops.get(previous as usize) {
            if is_wanted(&stop) {
                return Some(stop);
            }
            for side in ones(stop.sides) {
                if let Some(to) = terrain.sense.step(board, obstacles, stop.square.into(), side)
                    && self.seen_sides[to] >> side & 1 == 0
                    && terrain.targets_from(to, side) != 0
                {
                    let Split { groups, pieces, loops } = obstacles.split(board, to);
                    let (square, side, sides) = (to as u16, side as u8, groups[side]);
                    self.seen_sides[to] |= sides;
                    self.stops.push(Stop { square, side, sides, pieces, loops, previous });
                }
            }
            previous += 1;
        }
        None
    }
}
