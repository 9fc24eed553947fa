//! A board as the searches see it: each car has a lane, and a position is how far along each is.

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::rush_hour::{Board, Car, EMPTY, Metric, SIDE, WALL};

/// Three bits for each car's offset in its lane. At most 18 cars fit on a board.
pub type Position = u64;

const BITS: usize = 3;

/// What stays the same in all positions. Sets of squares have a bit for each, in reading order.
pub struct Layout {
    cars: Vec<Car>,
    /// For each car and offset, the squares that it covers.
    lanes: Vec<Vec<u64>>,
    walls: u64,
    pub start: Position,
}

pub fn offset(position: Position, car: usize) -> usize {
    (position >> (BITS * car)) as usize & ((1 << BITS) - 1)
}

impl Layout {
    pub fn new(board: &Board) -> Self {
        let (cars, squares) = (board.cars().to_vec(), board.squares());
        let lane = |&car: &Car| {
            let offsets = 0..=SIDE - car.length;
            offsets.map(|offset| set_of(car.squares_at(place(car, offset)))).collect()
        };
        let start = cars.iter().rev().fold(0, |position, car| {
            let offset = if car.forward == Direction::Right { car.place.x } else { car.place.y };
            position << BITS | offset as u64
        });
        let walls = set_of(squares.points().filter(|&point| squares[point] == WALL));
        Self { lanes: cars.iter().map(lane).collect(), cars, walls, start }
    }

    pub fn is_solved(&self, position: Position) -> bool {
        offset(position, 0) + 1 == self.lanes[0].len()
    }

    /// Visits each position that costs 1 to reach from this one. Every such move can be undone.
    pub fn neighbours(&self, position: Position, metric: Metric, mut visit: impl FnMut(Position)) {
        let reach = if metric == Metric::Steps { 1 } else { SIDE };
        let lanes = self.lanes.iter().enumerate();
        let taken =
            lanes.clone().fold(self.walls, |all, (car, lane)| all | lane[offset(position, car)]);
        for (car, lane) in lanes {
            let from = offset(position, car);
            let is_free = |to: &usize| lane[*to] & taken & !lane[from] == 0;
            let back = (0..from).rev().take(reach).take_while(is_free);
            let on = (from + 1..lane.len()).take(reach).take_while(is_free);
            back.chain(on).for_each(|to| visit(position ^ ((from ^ to) as u64) << (BITS * car)));
        }
    }

    /// The position as symbols.
    pub fn squares(&self, position: Position) -> Grid<u8> {
        let mut squares = Grid::filled(SIDE, SIDE, ())
            .map(|point, ()| if set_of([point]) & self.walls == 0 { EMPTY } else { WALL });
        for (index, &car) in self.cars.iter().enumerate() {
            let covered = car.squares_at(place(car, offset(position, index)));
            covered.for_each(|square| squares[square] = car.name);
        }
        squares
    }
}

fn place(car: Car, offset: usize) -> Point {
    match car.forward {
        Direction::Right => Point { x: offset as i32, ..car.place },
        _ => Point { y: offset as i32, ..car.place },
    }
}

fn set_of(squares: impl IntoIterator<Item = Point>) -> u64 {
    squares.into_iter().fold(0, |set, Point { x, y }| set | 1 << (y * SIDE as i32 + x))
}
