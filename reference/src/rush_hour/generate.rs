//! Rush Hour boards: park cars, explore all that they can reach, and measure back from the exit.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use foldhash::fast::FixedState;
use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::rush_hour::{
    Board, Car, EMPTY, GOAL_CAR, Metric, Move, MoveLists, SIDE, WALL,
};

use super::layout::{Layout, Position};
use super::solver::solve;
use crate::engine::Generating;
use crate::generate::Made;
use crate::generate::arguments::{Request, metric};
use crate::generate::attempt::{Generator, Survey};
use crate::generate::deadline::{Deadline, Stopped};
use crate::generate::random::Random;
use crate::{Budget, Defect, Report};

/// The row of car `A`, as in the toy.
const EXIT_ROW: i32 = 2;
/// A layout with more positions is dropped. Where cars move that freely, few ways are long.
const MAX_POSITIONS: usize = 3_000;

/// Which boards to make.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    request: Request,
    /// The most cars on a board, A included
    #[arg(long, value_name = "N", default_value = "14", value_parser = clap::value_parser!(u8).range(1..=17), allow_negative_numbers = true)]
    cars: u8,
    /// How many squares are fixed walls
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u8).range(0..=12), allow_negative_numbers = true)]
    walls: u8,
    /// What --cost counts
    #[arg(long, default_value = "moves", value_parser = metric(Metric::NAMES))]
    metric: usize,
}

impl Arguments {
    /// What they ask for.
    pub fn plan(&self) -> Generating<Recipe> {
        let metric = Metric::ALL[self.metric];
        let recipe = Recipe { cars: self.cars.into(), walls: self.walls.into(), metric };
        let low = self.cars.saturating_sub(self.walls / 2).clamp(1, 10);
        let order = self.request.order(low.into()..=30);
        Generating { generator: recipe, order, metric: metric.name(), variant: &MoveLists }
    }
}

/// What kind of board is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The most cars, `A` included.
    pub cars: usize,
    /// The number of fixed squares.
    pub walls: usize,
    /// What the cost counts.
    pub metric: Metric,
}

impl Recipe {
    /// Adds the walls that are missing, and tries this often to add a car.
    fn fill(&self, mut squares: Grid<u8>, tries: usize, random: &mut Random) -> Option<Draft> {
        let those = |squares: &Grid<u8>, symbol| {
            Vec::from_iter(squares.points().filter(|&point| squares[point] == symbol))
        };
        for _ in those(&squares, WALL).len()..self.walls {
            let mut free = those(&squares, EMPTY);
            free.retain(|point| point.y != EXIT_ROW);
            squares[random.pick(&free)?] = WALL;
        }
        let mut names = Vec::from_iter((GOAL_CAR..).take(self.cars));
        squares.points().for_each(|point| names.retain(|&name| name != squares[point]));
        for _ in 0..tries {
            let (Some(&name), Some(place)) = (names.last(), random.pick(&those(&squares, EMPTY)))
            else {
                break;
            };
            let is_across = place.y != EXIT_ROW && random.one_in(2);
            let forward = if is_across { Direction::Right } else { Direction::Down };
            let car = Car { name, place, length: 2 + usize::from(random.one_in(3)), forward };
            if car.squares_at(place).all(|square| squares.get(square) == Some(EMPTY)) {
                car.squares_at(place).for_each(|square| squares[square] = name);
                names.pop();
            }
        }
        let layout = Layout::new(&Board::new(squares).ok()?);
        Some(Draft { hardest: Cell::new(layout.start), layout })
    }
}

/// Cars and walls.
pub struct Draft {
    layout: Layout,
    /// A position that is furthest from the exit, once the survey has found one.
    hardest: Cell<Position>,
}

impl Generator for Recipe {
    type Draft = Draft;
    type Board = Board;
    type Solution = Vec<Move>;

    const SKETCHES: u32 = 30;
    const STALE_DRAFTS: u32 = 1000;
    const POLISH: usize = 0;
    const SIZE_FLAG: &str = "--cars";

    fn least_cost(&self) -> u32 {
        1
    }

    fn sketch(&self, random: &mut Random) -> Option<Draft> {
        let is_goal = |Point { x, y }| y == EXIT_ROW && x >= SIDE as i32 - 2;
        let squares = Grid::filled(SIDE, SIDE, ())
            .map(|point, ()| if is_goal(point) { GOAL_CAR } else { EMPTY });
        self.fill(squares, 2 * self.cars, random)
    }

    /// One more car never brings a position nearer to the exit, so changes start near the hardest.
    fn vary(&self, Draft { layout, hardest }: &Draft, random: &mut Random) -> Option<Draft> {
        let mut position = hardest.get();
        for _ in 0..random.below(3) {
            let mut others = Vec::new();
            layout.neighbours(position, Metric::Moves, |other| others.push(other));
            position = random.pick(&others)?;
        }
        let mut squares = layout.squares(position);
        for _ in 0..random.below(3) {
            let at = Point { x: random.below(SIDE) as i32, y: random.below(SIDE) as i32 };
            let gone = |point, symbol| {
                symbol == squares[at] && symbol != GOAL_CAR && (symbol != WALL || point == at)
            };
            squares = squares.map(|point, symbol| if gone(point, symbol) { EMPTY } else { symbol });
        }
        let tries = random.within(1..=3);
        let is_changed =
            |Draft { layout: new, .. }: &Draft| new.squares(new.start) != layout.squares(position);
        self.fill(squares, tries, random).filter(is_changed)
    }

    fn survey(
        &self,
        Draft { layout, hardest }: &Draft,
        wanted: RangeInclusive<u32>,
        random: &mut Random,
        _: &Deadline,
    ) -> Result<Survey<Board>, Stopped> {
        let mut solved = layers_from(layout, self.metric, vec![layout.start]).concat();
        solved.retain(|&position| layout.is_solved(position));
        // Every move can be undone, so the distance from the solved positions is the optimum.
        let layers = layers_from(layout, self.metric, solved);
        hardest.set(layers.last().map_or(layout.start, |last| last[0]));
        let depth = layers.len().saturating_sub(1) as u32;
        let cost = depth.min(*wanted.end());
        let starts = layers.get(cost as usize).filter(|_| cost >= *wanted.start());
        let choice = starts.and_then(|starts| random.pick(starts)).map(|start| {
            let squares = in_reading_order(&layout.squares(start));
            Made { board: Board::new(squares).expect("moves keep a board valid"), cost }
        });
        Ok(Survey { choice, ..Survey::fruitless(depth) })
    }

    fn solve(&self, board: &Board, budget: &Budget<'_>) -> Result<Report<Vec<Move>>, Defect> {
        solve(board, self.metric, budget)
    }

    fn likeness(board: &Board) -> Grid<u8> {
        board.squares().clone()
    }

    fn spell(squares: &Grid<u8>) -> String {
        let named = in_reading_order(squares);
        named.draw(|point| named[point].into())
    }
}

/// All that can be reached from `sources`, by distance. Nothing if that is too much.
fn layers_from(layout: &Layout, metric: Metric, sources: Vec<Position>) -> Vec<Vec<Position>> {
    let mut seen = HashSet::<_, FixedState>::from_iter(sources.iter().copied());
    let (mut layers, mut layer) = (Vec::new(), sources);
    while !layer.is_empty() {
        let mut next = Vec::new();
        for &position in &layer {
            layout.neighbours(position, metric, |other| {
                next.extend(seen.insert(other).then_some(other))
            });
        }
        if seen.len() > MAX_POSITIONS {
            return Vec::new();
        }
        layers.push(std::mem::replace(&mut layer, next));
    }
    layers
}

/// Names the cars but `A` anew, so that the names say nothing of how the board was made.
fn in_reading_order(squares: &Grid<u8>) -> Grid<u8> {
    let mut order = vec![GOAL_CAR];
    for symbol in squares.points().map(|point| squares[point]) {
        order.extend((symbol.is_ascii_uppercase() && !order.contains(&symbol)).then_some(symbol));
    }
    squares.map(|_, symbol| {
        order.iter().zip(GOAL_CAR..).find(|(old, _)| **old == symbol).map_or(symbol, |(_, new)| new)
    })
}
