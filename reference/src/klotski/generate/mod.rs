//! Klotski boards: lay tiles, explore all that they can reach, and measure back from a goal.

pub(super) mod arguments;
mod component;
mod field;
mod tiling;

use std::ops::RangeInclusive;

use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::klotski::{self, Board, MAX_SIDE, MAX_SQUARES, Metric, parse_boards};

use self::component::Component;
use self::tiling::{GOAL_TILE, Tiling};
use crate::generate::Made;
use crate::generate::attempt::{Generator, Survey};
use crate::generate::deadline::{Deadline, Stopped};
use crate::generate::random::Random;
use crate::klotski::Solution;
use crate::{Budget, Defect, Report};

const NAMES: &[u8; 62] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/// How many of the goal tile's places are tried as the goal.
const GOALS_TRIED: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub width: usize,
    pub height: usize,
    pub polyominoes: bool,
    pub walls: usize,
    pub metric: Metric,
}

impl Recipe {
    /// Names what keeps the recipe from giving any board, whatever the cost.
    pub fn check(&self) -> Result<(), String> {
        let Self { width, height, polyominoes, walls, .. } = *self;
        if width.max(height) > MAX_SIDE || width * height > MAX_SQUARES {
            Err(format!("the limit is {MAX_SIDE} a side and {MAX_SQUARES} squares"))
        } else if (width * height).saturating_sub(walls) < 2 {
            Err("a tile and an empty square need 2 squares that are not walls".to_owned())
        } else if polyominoes && (width.min(height) < 2 || width * height - walls < 6) {
            Err("a polyomino needs 2 by 3 free squares to move".to_owned())
        } else {
            Ok(())
        }
    }

    /// Costs that a field of this size readily gives.
    pub fn usual_costs(&self) -> RangeInclusive<u32> {
        let squares = self.width * self.height - self.walls;
        let low = if self.width.min(self.height) < 3 { 1 } else { squares * squares / 20 };
        low.clamp(1, 20) as u32..=100
    }
}

impl Generator for Recipe {
    type Draft = Tiling;
    type Board = Board;
    type Solution = Solution;

    const SKETCHES: u32 = 40;
    const POLISH: usize = 0;

    fn least_cost(&self) -> u32 {
        1
    }

    fn sketch(&self, random: &mut Random) -> Option<Tiling> {
        Tiling::random(self, random)
    }

    fn vary(&self, tiling: &Tiling, random: &mut Random) -> Option<Tiling> {
        tiling.varied(self, random)
    }

    fn survey(
        &self,
        tiling: &Tiling,
        wanted: RangeInclusive<u32>,
        random: &mut Random,
        deadline: &Deadline,
    ) -> Result<Survey<Board>, Stopped> {
        let Some(component) = Component::explore(tiling, self.metric, deadline)? else {
            return Ok(Survey::fruitless(0));
        };
        let mut depth = 0;
        for goal in random.shuffled(component.goal_places()).into_iter().take(GOALS_TRIED) {
            let layers = component.layers_from(goal);
            depth = depth.max(layers.depth());
            if layers.depth() >= *wanted.start() {
                let cost = layers.depth().min(*wanted.end());
                let start = random.pick(layers.at(cost)).expect("no layer is empty");
                let choice = Some(Made { board: board(&component.squares(start), goal), cost });
                return Ok(Survey { choice, ..Survey::fruitless(depth) });
            }
        }
        Ok(Survey::fruitless(depth))
    }

    fn solve(&self, board: &Board, budget: &Budget<'_>) -> Result<Report<Solution>, Defect> {
        crate::klotski::solve(board, self.metric, budget)
    }

    /// Another goal for the same tiles does not make a new board.
    fn likeness(board: &Board) -> Grid<u8> {
        board.squares().clone()
    }

    fn spell(squares: &Grid<u8>) -> String {
        let named = in_reading_order(squares);
        named.draw(|point| named[point].into())
    }
}

fn board(squares: &Grid<u8>, goal: Point) -> Board {
    let symbols = squares.map(|_, tile| match tile {
        tiling::EMPTY => klotski::EMPTY,
        tiling::WALL => klotski::WALL,
        tile => NAMES[usize::from(tile)],
    });
    let place = squares.points().find(|&point| squares[point] == GOAL_TILE);
    let name = char::from(in_reading_order(&symbols)[place.expect("every tiling has a goal tile")]);
    let (width, height, rows) = (squares.width(), squares.height(), Recipe::spell(&symbols));
    let text = format!("field {width} by {height} ; move {name} to {goal}\n{rows}");
    parse_boards(&text).expect("a tiling obeys the rules").remove(0)
}

/// Names the tiles anew, so that the names say nothing of how the board was made.
fn in_reading_order(symbols: &Grid<u8>) -> Grid<u8> {
    let mut order = Vec::new();
    for symbol in symbols.points().map(|point| symbols[point]) {
        if symbol.is_ascii_alphanumeric() && !order.contains(&symbol) {
            order.push(symbol);
        }
    }
    symbols.map(|_, symbol| {
        order.iter().position(|&known| known == symbol).map_or(symbol, |index| NAMES[index])
    })
}
