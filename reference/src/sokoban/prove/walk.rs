//! Where the player can walk without pushing, and how far it is.

use gridjudge_puzzles::grid::Direction;

use crate::sokoban::maze::{Maze, WALL};

/// In place of the player's square: on every free square at once, as at the end of a solution.
pub const ANYWHERE: u16 = WALL;

const UNREACHED: u16 = u16::MAX;
const BOX: u16 = u16::MAX - 1;
const SOLID: u16 = u16::MAX - 2;

/// The walking distances in one position. Its buffers are reused from one position to the next.
pub struct Walk<'a> {
    maze: &'a Maze,
    distances: Vec<u16>,
    queue: Vec<u16>,
    /// Each square's neighbours as bits, where one word holds all squares.
    masks: Option<Box<[u64; 64]>>,
}

impl<'a> Walk<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let size = maze.size();
        let mask = |square: usize| {
            let neighbours = if square < size { maze.around(square as u16) } else { [WALL; 4] };
            neighbours.into_iter().fold(0, |mask, next| mask | 1 << next)
        };
        let masks = (size <= 64).then(|| Box::new(std::array::from_fn(mask)));
        Self { maze, distances: vec![UNREACHED; size.max(64)], queue: vec![WALL; size + 1], masks }
    }

    pub fn explore(&mut self, player: u16, boxes: &[u16]) {
        let distances = &mut self.distances[..];
        distances.fill(if player == ANYWHERE { 0 } else { UNREACHED });
        distances[usize::from(WALL)] = SOLID;
        for &square in boxes {
            distances[usize::from(square)] = BOX;
        }
        if player == ANYWHERE {
            return;
        }
        if let Some(masks) = &self.masks {
            let mut layer = 1_u64 << player;
            let mut unseen = !boxes.iter().fold(layer | 1 << WALL, |seen, &at| seen | 1 << at);
            let mut distance = 0;
            while layer != 0 {
                let mut next = 0;
                while layer != 0 {
                    let square = layer.trailing_zeros() as usize;
                    distances[square] = distance;
                    next |= masks[square];
                    layer &= layer - 1;
                }
                (layer, unseen, distance) = (next & unseen, unseen & !next, distance + 1);
            }
            return;
        }
        let queue = &mut self.queue[..];
        (distances[usize::from(player)], queue[0]) = (0, player);
        let (mut done, mut queued) = (0, 1);
        while done < queued {
            let square = queue[done];
            let further = distances[usize::from(square)] + 1;
            // Without branches, which no processor could predict.
            for next in self.maze.around(square) {
                let known = distances[usize::from(next)];
                let is_new = known == UNREACHED;
                distances[usize::from(next)] =
                    std::hint::select_unpredictable(is_new, further, known);
                queue[queued] = next;
                queued += usize::from(is_new);
            }
            done += 1;
        }
    }

    pub fn has_box(&self, square: u16) -> bool {
        self.distances[usize::from(square)] == BOX
    }

    pub fn is_free(&self, square: u16) -> bool {
        !matches!(self.distances[usize::from(square)], BOX | SOLID)
    }

    pub fn distance(&self, square: u16) -> Option<u32> {
        let distance = self.distances[usize::from(square)];
        (distance < SOLID).then_some(distance.into())
    }

    /// A shortest walk to a square that was reached.
    pub fn path_to(&self, mut square: u16) -> Vec<Direction> {
        let mut path = Vec::new();
        while let Some(distance @ 1..) = self.distance(square) {
            let is_closer = |back: &Direction| {
                self.distance(self.maze.next(square, *back)) == Some(distance - 1)
            };
            let back =
                Direction::ALL.into_iter().find(is_closer).expect("a walk has a step before");
            path.push(back.opposite());
            square = self.maze.next(square, back);
        }
        path.reverse();
        path
    }
}
