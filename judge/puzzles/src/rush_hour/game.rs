//! The rules: a position that checks and counts every move made on it.

use std::fmt;

use super::Metric;
use super::board::{Board, Car, EMPTY, GOAL_CAR, WALL};
use crate::grid::{Direction, Grid, Point};
use crate::variant::Illegal;

/// One car's slide, such as `B-1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The car's name.
    pub car: u8,
    /// In squares to the right or down.
    pub distance: i16,
}

impl Move {
    /// Which way it takes a car.
    pub fn direction(self, car: Car) -> Direction {
        if self.distance < 0 { car.forward.opposite() } else { car.forward }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:+}", char::from(self.car), self.distance)
    }
}

/// A board in play.
#[derive(Clone, Debug)]
pub struct Game<'a> {
    board: &'a Board,
    squares: Grid<u8>,
    places: Vec<Point>,
    moves: u64,
    steps: u64,
}

impl<'a> Game<'a> {
    /// The starting position.
    pub fn new(board: &'a Board) -> Self {
        let places = board.cars().iter().map(|car| car.place).collect();
        Self { board, squares: board.squares().clone(), places, moves: 0, steps: 0 }
    }

    /// The board that is being played.
    pub fn board(&self) -> &'a Board {
        self.board
    }

    /// Where each of the board's cars is now.
    pub fn places(&self) -> &[Point] {
        &self.places
    }

    /// Whether car `A` touches the right edge.
    pub fn is_solved(&self) -> bool {
        self.places[0] == self.board.goal()
    }

    /// The cost of the legal moves so far.
    pub fn cost(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Moves => self.moves,
            Metric::Steps => self.steps,
        }
    }

    /// The position as six rows.
    pub fn draw(&self) -> String {
        self.squares.draw(|point| self.squares[point].into())
    }

    /// The position as a board of its own.
    pub fn position(&self) -> Board {
        Board::new(self.squares.clone()).expect("legal moves keep a board valid")
    }

    /// The squares that a car's leading end passes in a move, from the one where it is now.
    pub fn way(&self, index: usize, next: Move) -> impl Iterator<Item = Point> + use<> {
        let (car, place) = (self.board.cars()[index], self.places[index]);
        let end = if next.distance < 0 { Some(place) } else { car.squares_at(place).last() };
        let squares =
            std::iter::successors(end, move |square| Some(square.step(next.direction(car))));
        squares.take(usize::from(next.distance.unsigned_abs()) + 1)
    }

    /// Makes a move. An illegal one changes nothing.
    pub fn play(&mut self, next: Move) -> Result<(), Illegal> {
        let (name, step) = (char::from(next.car), self.moves + 1);
        let illegal = |reason, collision| Err(Illegal { step, reason, collision });
        let Some(index) = self.board.car_named(next.car) else {
            return illegal(format!("there is no car {name} on the board"), None);
        };
        let (car, from) = (self.board.cars()[index], self.places[index]);
        let (direction, distance) = (next.direction(car), next.distance.unsigned_abs());
        if distance == 0 {
            return illegal(format!("car {name} must not stay put"), Some([from; 2]));
        }
        if let Some(at) =
            self.way(index, next).skip(1).find(|&at| self.squares.get(at) != Some(EMPTY))
        {
            let place = format!("at row {}, column {}", at.y + 1, at.x + 1);
            let why = match self.squares.get(at) {
                None if (next.car, direction) == (GOAL_CAR, Direction::Right) => {
                    "it would leave the board, and need only reach the edge".to_owned()
                }
                None => "it would leave the board".to_owned(),
                Some(WALL) => format!("blocked by the wall {place}"),
                Some(other) => format!("blocked by car {} {place}", char::from(other)),
            };
            let reason = format!("car {name} cannot go {direction} {distance}: {why}");
            return illegal(reason, Some([at.step(direction.opposite()), at]));
        }
        let to = (0..distance).fold(from, |place, _| place.step(direction));
        car.squares_at(from).for_each(|square| self.squares[square] = EMPTY);
        car.squares_at(to).for_each(|square| self.squares[square] = car.name);
        self.places[index] = to;
        self.moves += 1;
        self.steps += u64::from(distance);
        Ok(())
    }
}
