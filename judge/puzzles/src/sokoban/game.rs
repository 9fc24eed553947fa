//! The rules: a position that checks and counts every step made on it.

use super::{Level, Metric, Square};
use crate::grid::{Direction, Grid, Point};
use crate::variant::Illegal;

#[derive(Clone, Debug)]
pub struct Game {
    squares: Grid<Square>,
    player: Point,
    moves: u64,
    pushes: u64,
}

impl Game {
    pub fn new(level: &Level) -> Self {
        Self { squares: level.squares().clone(), player: level.player(), moves: 0, pushes: 0 }
    }

    /// A position that was reached under other rules, to be shown.
    pub(super) fn resumed(squares: Grid<Square>, player: Point, moves: u64, pushes: u64) -> Self {
        Self { squares, player, moves, pushes }
    }

    /// Takes one step, and tells whether it pushed a box.
    #[inline]
    pub fn step(&mut self, direction: Direction) -> Result<bool, Illegal> {
        // The level is walled in, so no square that is looked at lies off the grid.
        let next = self.player.step(direction);
        if self.squares[next].wall {
            return Err(self.blocked("walks", direction, next, "into a wall"));
        }
        let pushes = self.squares[next].boxed;
        if pushes {
            let beyond = next.step(direction);
            if self.squares[beyond].wall {
                return Err(self.blocked("pushes a box", direction, beyond, "into a wall"));
            }
            if self.squares[beyond].boxed {
                return Err(self.blocked("pushes a box", direction, beyond, "into another box"));
            }
            self.squares[next].boxed = false;
            self.squares[beyond].boxed = true;
            self.pushes += 1;
        }
        self.player = next;
        self.moves += 1;
        Ok(pushes)
    }

    pub fn squares(&self) -> &Grid<Square> {
        &self.squares
    }

    pub fn player(&self) -> Point {
        self.player
    }

    pub fn position(&self) -> Level {
        Level::of_position(self.squares.clone(), self.player)
    }

    /// The legal steps so far, pushing or not.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The steps so far that moved a box.
    pub fn pushes(&self) -> u64 {
        self.pushes
    }

    pub fn cost(&self, metric: Metric) -> u64 {
        metric.cost(self.moves, self.pushes)
    }

    pub fn boxes_off_goal(&self) -> usize {
        let squares = self.squares.points().map(|point| self.squares[point]);
        squares.filter(|square| square.boxed && !square.goal).count()
    }

    pub fn is_solved(&self) -> bool {
        self.boxes_off_goal() == 0
    }

    pub fn draw(&self) -> String {
        self.squares.draw(|point| self.squares[point].xsb(point == self.player))
    }

    #[cold]
    fn blocked(&self, action: &str, direction: Direction, at: Point, obstacle: &str) -> Illegal {
        let (row, column) = (self.player.y + 1, self.player.x + 1);
        let reason =
            format!("the player at row {row}, column {column} {action} {direction} {obstacle}");
        Illegal { step: self.moves + 1, reason, collision: Some([self.player, at]) }
    }
}
