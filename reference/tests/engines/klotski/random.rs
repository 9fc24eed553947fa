//! Random boards that have few enough positions for the naive solver, on fields of any size.
//!
//! The tiles move in a small room in the middle. Round it lie walls, and buried in those are more
//! tiles, which make the keys long without adding many positions.

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::klotski::{Board, EMPTY, Metric, WALL, parse_boards};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::naive;

const NAMES: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const MOST_POSITIONS: usize = 1000;

/// The sizes to draw a board from.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub field: (i32, i32),
    /// Each side is as odd or even as the field's.
    pub room: (i32, i32),
    pub empty_squares: usize,
    pub buried_tiles: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    None,
    /// The walls, the set of shapes and the goal are symmetric, but seldom the start.
    Exact,
    /// One wall, one tile or the goal spoils it.
    Near,
}

/// The eight ways to turn and mirror a field, by number. 0 changes nothing.
pub fn reflect(way: usize, (width, height): (i32, i32), Point { x, y }: Point) -> Point {
    let x = if way & 1 != 0 { width - 1 - x } else { x };
    let y = if way & 2 != 0 { height - 1 - y } else { y };
    if way & 4 != 0 { Point { x: y, y: x } } else { Point { x, y } }
}

pub fn parsed(squares: &Grid<u8>, goal_tile: u8, goal: Point) -> Option<Board> {
    let (width, height, name) = (squares.width(), squares.height(), goal_tile as char);
    let rows = squares.draw(|point| squares[point] as char);
    let text = format!("field {width} by {height} ; move {name} to {goal}\n{rows}");
    parse_boards(&text).ok()?.pop()
}

pub struct Random(TestRng);

impl Random {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())])
    }

    pub fn board(&mut self, recipe: Recipe, symmetry: Symmetry) -> Board {
        std::iter::repeat_with(|| self.attempt(recipe, symmetry)).flatten().next().unwrap()
    }

    fn attempt(&mut self, recipe: Recipe, symmetry: Symmetry) -> Option<Board> {
        let is_square = recipe.field.0 == recipe.field.1 && recipe.room.0 == recipe.room.1;
        let way = match symmetry {
            Symmetry::None => 0,
            _ => self.pick(if is_square { &[1, 2, 3, 4, 7] } else { &[1, 2, 3] })?,
        };
        let mut sketch = Sketch::new(recipe, way);
        sketch.fill(self, recipe)?;
        let flaw = (symmetry == Symmetry::Near).then(|| self.below(3));
        let Sketch { mut squares, goal, .. } = sketch;
        match flaw {
            Some(0) => {
                let point = self.pick(&points_of(&squares, EMPTY))?;
                squares[point] = WALL;
            }
            Some(1) => {
                let name = NAMES[1 + self.below(4)];
                points_of(&squares, name).into_iter().for_each(|point| squares[point] = EMPTY);
            }
            _ => {}
        }
        let solved = parsed(&squares, NAMES[0], goal)?;
        let is_goal_free = symmetry == Symmetry::None || flaw == Some(2);
        self.scrambled(&solved, is_goal_free)
    }

    /// Takes a start from among the positions that the solved board leads to. A goal that is free
    /// is drawn afresh half of the time, and may be out of reach.
    fn scrambled(&mut self, solved: &Board, is_goal_free: bool) -> Option<Board> {
        let mut all: Vec<_> =
            naive::explore(solved, Metric::Steps).take(MOST_POSITIONS + 1).collect();
        if all.len() > MOST_POSITIONS {
            return None;
        }
        all.retain(|reached| reached.places[solved.goal_tile()] != solved.goal());
        let far = all.get(all.len() * (80 + self.below(20)) / 100).filter(|far| far.cost > 2)?;
        let mut squares = solved.squares().clone();
        for tile in solved.tiles() {
            tile.shape.iter().for_each(|&square| squares[tile.place + square] = EMPTY);
        }
        for (tile, &place) in solved.tiles().iter().zip(&far.places) {
            tile.shape.iter().for_each(|&square| squares[place + square] = tile.name);
        }
        let mut goal = solved.goal();
        if is_goal_free && self.below(2) == 0 {
            (0..3).for_each(|_| goal = goal.step(Direction::ALL[self.below(4)]));
        }
        parsed(&squares, NAMES[0], goal)
    }
}

fn points_of(squares: &Grid<u8>, symbol: u8) -> Vec<Point> {
    squares.points().filter(|&point| squares[point] == symbol).collect()
}

/// A solved board in the making, which stays symmetric under one reflection.
struct Sketch {
    squares: Grid<u8>,
    field: (i32, i32),
    way: usize,
    tiles: usize,
    goal: Point,
}

impl Sketch {
    fn new(Recipe { field, room, .. }: Recipe, way: usize) -> Self {
        let mut squares = Grid::filled(field.0 as usize, field.1 as usize, WALL);
        let corner = Point { x: (field.0 - room.0) / 2, y: (field.1 - room.1) / 2 };
        for point in Grid::filled(room.0 as usize, room.1 as usize, ()).points() {
            squares[corner + point] = EMPTY;
        }
        Self { squares, field, way, tiles: 0, goal: corner }
    }

    fn fill(&mut self, random: &mut Random, recipe: Recipe) -> Option<()> {
        let goal_tile = self.blob(random, EMPTY, 2)?;
        self.put(&[&goal_tile[..], &self.image(&goal_tile)].concat(), NAMES[0]);
        self.goal = points_of(&self.squares, NAMES[0])[0];
        self.tiles = 1;
        while points_of(&self.squares, EMPTY).len() > recipe.empty_squares {
            let blob = self.blob(random, EMPTY, 4)?;
            match random.below(10) {
                0 => self.put(&[blob[0], self.image(&blob)[0]], WALL),
                _ => self.add_with_image(&blob),
            }
        }
        let most = (self.tiles + recipe.buried_tiles).min(NAMES.len() - 1);
        while self.tiles < most {
            let blob = self.blob(random, WALL, 3)?;
            self.add_with_image(&blob);
        }
        Some(())
    }

    /// Up to `most` connected squares that all show a symbol.
    fn blob(&self, random: &mut Random, symbol: u8, most: usize) -> Option<Vec<Point>> {
        let mut blob = vec![random.pick(&points_of(&self.squares, symbol))?];
        for _ in 0..random.below(most + 1) {
            let next = random.pick(&blob)?.step(random.pick(&Direction::ALL)?);
            if self.squares.get(next) == Some(symbol) && !blob.contains(&next) {
                blob.push(next);
            }
        }
        Some(blob)
    }

    fn image(&self, blob: &[Point]) -> Vec<Point> {
        blob.iter().map(|&point| reflect(self.way, self.field, point)).collect()
    }

    /// A blob that overlaps its image becomes one tile with it.
    fn add_with_image(&mut self, blob: &[Point]) {
        let image = self.image(blob);
        self.put(blob, NAMES[self.tiles]);
        self.tiles += usize::from(!image.iter().any(|point| blob.contains(point)));
        self.put(&image, NAMES[self.tiles]);
        self.tiles += 1;
    }

    fn put(&mut self, points: &[Point], symbol: u8) {
        points.iter().for_each(|&point| self.squares[point] = symbol);
    }
}
