//! Sokoban levels: build a room, put the boxes on their goals, and pull them off.

pub(super) mod arguments;
mod backward;
mod room;

use std::ops::RangeInclusive;

use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::sokoban::{Level, Metric, Solution};

use self::room::Room;
use crate::generate::attempt::{Generator, Survey};
use crate::generate::deadline::{Deadline, Stopped};
use crate::generate::random::Random;
use crate::sokoban::Aim;
use crate::{Budget, Defect, Report};

const MAX_SIDE: usize = 32;
const MAX_BOXES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The number of columns, the outer wall included.
    pub width: usize,
    /// The number of rows, the outer wall included.
    pub height: usize,
    pub boxes: usize,
    pub metric: Metric,
}

impl Recipe {
    /// Names what keeps the recipe from giving any level, whatever the cost.
    pub fn check(&self) -> Result<(), String> {
        let Self { width, height, boxes, .. } = *self;
        if width.max(height) > MAX_SIDE {
            Err(format!("the limit is {MAX_SIDE} a side"))
        } else if width.min(height) < 3 || width.max(height) < 5 {
            Err("a push needs at least 5 by 3 squares, the outer wall included".to_owned())
        } else if !(1..=MAX_BOXES).contains(&boxes) {
            Err(format!("a level gets from 1 to {MAX_BOXES} boxes"))
        } else if boxes + 2 > self.inner_squares() {
            Err(format!("{boxes} boxes leave no room for a push"))
        } else {
            Ok(())
        }
    }

    /// Three, or fewer where the room or the cost is too small for three to be moved.
    pub fn usual_boxes(&self, costs: &RangeInclusive<u32>) -> usize {
        let one_box = self.metric.cost(4, 2) as u32;
        (self.inner_squares() / 6).min((costs.end() / one_box) as usize).clamp(1, 3)
    }

    /// Costs that a room of this size readily gives.
    pub fn usual_costs(&self) -> RangeInclusive<u32> {
        let scale = if self.width.min(self.height) < 5 { 0 } else { self.inner_squares().min(40) };
        let low = self.metric.cost(scale as u64 * 3 / 4, scale as u64 / 4) as u32;
        low.max(self.least_cost())..=self.metric.cost(120, 30) as u32
    }

    fn inner_squares(&self) -> usize {
        self.width.saturating_sub(2).saturating_mul(self.height.saturating_sub(2))
    }
}

impl Generator for Recipe {
    type Draft = Room;
    type Board = Level;
    type Solution = Solution;

    const SKETCHES: u32 = 8;
    const POLISH: usize = 2_000_000;

    fn least_cost(&self) -> u32 {
        self.metric.cost(1, 1) as u32
    }

    fn sketch(&self, random: &mut Random) -> Option<Room> {
        Room::random(self, random)
    }

    fn vary(&self, room: &Room, random: &mut Random) -> Option<Room> {
        room.varied(random)
    }

    fn survey(
        &self,
        room: &Room,
        wanted: RangeInclusive<u32>,
        _: &mut Random,
        deadline: &Deadline,
    ) -> Result<Survey<Level>, Stopped> {
        backward::survey(room, self.metric, wanted, deadline)
    }

    fn solve(&self, level: &Level, budget: &Budget<'_>) -> Result<Report<Solution>, Defect> {
        crate::sokoban::prove(level, Aim::Best(self.metric), budget)
    }

    /// Neither another square for the player nor thicker walls make a new level.
    fn likeness(level: &Level) -> Grid<u8> {
        let squares = level.squares();
        let floor = || squares.points().filter(|&point| !squares[point].wall);
        let rows = (0..squares.height() as i32).filter(|&y| floor().any(|point| point.y == y));
        let columns = (0..squares.width() as i32).filter(|&x| floor().any(|point| point.x == x));
        let row = |y| columns.clone().map(|x| squares[Point { x, y }].xsb(false) as u8).collect();
        Grid::from_rows(&Vec::from_iter(rows.map(row)), b'#')
    }

    fn spell(symbols: &Grid<u8>) -> String {
        symbols.draw(|point| symbols[point].into())
    }
}
