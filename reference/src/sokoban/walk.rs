//! Where the player can walk without pushing, and how far it is.

use gridjudge_puzzles::grid::Direction;

use super::maze::{Maze, WALL};

const UNREACHED: u32 = u32::MAX;
const BOX: u32 = u32::MAX - 1;

/// The walking distances in one position. Its buffers are reused from one position to the next.
pub(super) struct Walk<'a> {
    maze: &'a Maze,
    distances: Vec<u32>,
    reached: Vec<u16>,
}

impl<'a> Walk<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, distances: vec![UNREACHED; maze.size()], reached: Vec::new() }
    }

    /// Explores a position: the player's square, then the boxes'.
    pub fn explore(&mut self, position: &[u16]) {
        self.distances.fill(UNREACHED);
        for &square in &position[1..] {
            self.distances[usize::from(square)] = BOX;
        }
        self.distances[usize::from(position[0])] = 0;
        self.reached.clear();
        self.reached.push(position[0]);
        let mut index = 0;
        while let Some(&square) = self.reached.get(index) {
            for next in Direction::ALL.map(|direction| self.maze.next(square, direction)) {
                if next != WALL && self.distances[usize::from(next)] == UNREACHED {
                    self.distances[usize::from(next)] = self.distances[usize::from(square)] + 1;
                    self.reached.push(next);
                }
            }
            index += 1;
        }
    }

    pub fn has_box(&self, square: u16) -> bool {
        self.distances[usize::from(square)] == BOX
    }

    pub fn distance(&self, square: u16) -> Option<u32> {
        Some(self.distances[usize::from(square)]).filter(|&distance| distance < BOX)
    }

    /// The same square for every position of the player within one region.
    pub fn first_square(&self) -> u16 {
        self.reached.iter().copied().fold(u16::MAX, u16::min)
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
