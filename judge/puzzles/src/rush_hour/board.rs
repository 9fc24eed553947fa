//! A board, and the rules that it must obey.

use std::fmt;

use crate::grid::{Direction, Grid, Point};

/// The number of rows, and of columns.
pub const SIDE: usize = 6;
/// The symbol of an empty square.
pub const EMPTY: u8 = b'.';
/// The symbol of a fixed square.
pub const WALL: u8 = b'x';
/// The name of the car that must reach the right edge.
pub const GOAL_CAR: u8 = b'A';

/// A car where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Car {
    /// A capital letter.
    pub name: u8,
    /// Its leftmost or topmost square.
    pub place: Point,
    /// At least 2.
    pub length: usize,
    /// Right or down: where `+` takes it.
    pub forward: Direction,
}

impl Car {
    /// The squares that it covers at a place.
    pub fn squares_at(self, place: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(place), move |square| Some(square.step(self.forward)))
            .take(self.length)
    }
}

/// A board that obeys the rules: straight cars, of which `A` lies along a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    squares: Grid<u8>,
    cars: Vec<Car>,
}

/// Why squares do not make a board.
#[derive(Debug)]
pub struct Invalid {
    /// The square at fault.
    pub square: Point,
    /// A clause.
    pub cause: String,
}

impl Board {
    /// Checks a grid of [`SIDE`] by [`SIDE`] capital letters, [`EMPTY`] and [`WALL`].
    pub fn new(squares: Grid<u8>) -> Result<Self, Invalid> {
        let cars = (b'A'..=b'Z').filter_map(|name| find_car(&squares, name).transpose());
        let cars = cars.collect::<Result<Vec<_>, _>>()?;
        match cars.first() {
            Some(Car { name: GOAL_CAR, forward: Direction::Right, .. }) => {
                Ok(Self { squares, cars })
            }
            Some(&Car { name: GOAL_CAR, place, .. }) => Err(Invalid {
                square: place,
                cause: "car A must lie along a row, to reach the right edge".to_owned(),
            }),
            _ => Err(Invalid {
                square: Point { x: 0, y: 0 },
                cause: "this board has no car A, which must reach the right edge".to_owned(),
            }),
        }
    }

    /// The symbol on each square: a car's name, [`EMPTY`] or [`WALL`].
    pub fn squares(&self) -> &Grid<u8> {
        &self.squares
    }

    /// In the order of their names, so `A` is the first.
    pub fn cars(&self) -> &[Car] {
        &self.cars
    }

    /// The index in [`Board::cars`] of the car with this name.
    pub fn car_named(&self, name: u8) -> Option<usize> {
        self.cars.iter().position(|car| car.name == name)
    }

    /// The place that car `A` must reach.
    pub fn goal(&self) -> Point {
        Point { x: (SIDE - self.cars[0].length) as i32, ..self.cars[0].place }
    }
}

/// Writes one line of 36 characters.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbols = self.squares.points().map(|point| char::from(self.squares[point]));
        writeln!(f, "{}", String::from_iter(symbols).replace(char::from(EMPTY), "o"))
    }
}

fn find_car(squares: &Grid<u8>, name: u8) -> Result<Option<Car>, Invalid> {
    let own = Vec::from_iter(squares.points().filter(|&point| squares[point] == name));
    let invalid =
        |square, fault| Err(Invalid { square, cause: format!("car {} {fault}", char::from(name)) });
    let (place, second) = match own[..] {
        [] => return Ok(None),
        [only] => return invalid(only, "has one square, but needs at least two; a wall is `x`"),
        [first, second, ..] => (first, second),
    };
    let forward = if second.y == place.y { Direction::Right } else { Direction::Down };
    let car = Car { name, place, length: own.len(), forward };
    match car.squares_at(place).zip(own).find(|(due, found)| due != found) {
        Some((_, stray)) => invalid(stray, "must be one straight line, without a gap"),
        None => Ok(Some(car)),
    }
}
