//! The rules: a position that checks and counts every move made on it.

use std::collections::VecDeque;

use super::Metric;
use super::board::{Board, EMPTY, WALL};
use crate::grid::{Direction, Grid, Point};
use crate::variant::Illegal;

/// For each direction, the fewest slides so far if the last step went that way.
/// A place leaves its path open, so there can be several.
type SlidesByHeading = [u64; 4];

const NEVER: u64 = u64::MAX / 2;

/// A board in play. Consecutive travels of one tile count as one move.
#[derive(Clone, Debug)]
pub struct Game<'a> {
    board: &'a Board,
    squares: Grid<u8>,
    places: Vec<Point>,
    last_tile: Option<usize>,
    moves: u64,
    steps: u64,
    slides: u64,
    slides_by_heading: SlidesByHeading,
}

impl<'a> Game<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            squares: board.squares().clone(),
            places: board.tiles().iter().map(|tile| tile.place).collect(),
            last_tile: None,
            moves: 0,
            steps: 0,
            slides: 0,
            slides_by_heading: [NEVER; 4],
        }
    }

    pub fn board(&self) -> &'a Board {
        self.board
    }

    pub fn places(&self) -> &[Point] {
        &self.places
    }

    /// The index of the tile whose move can still go on.
    pub fn last_tile(&self) -> Option<usize> {
        self.last_tile
    }

    pub fn is_solved(&self) -> bool {
        self.places[self.board.goal_tile()] == self.board.goal()
    }

    pub fn cost(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Moves => self.moves,
            Metric::Slides => self.slides,
            Metric::Steps => self.steps,
        }
    }

    pub fn draw(&self) -> String {
        self.squares.draw(|point| self.squares[point] as char)
    }

    /// The position as a board of its own, with the same goal.
    pub fn position(&self) -> Board {
        let name = self.board.tiles()[self.board.goal_tile()].name;
        let board = Board::new(self.squares.clone(), name, self.board.goal());
        board.ok().expect("legal moves keep a board valid")
    }

    /// Moves the named tile by one square.
    pub fn step(&mut self, name: u8, direction: Direction) -> Result<(), Illegal> {
        let tile = self.tile(name)?;
        let (from, to) = (self.places[tile], self.places[tile].step(direction));
        if let Some(obstacle) = self.obstacle(tile, to) {
            let why = format!("cannot go {direction} from {from}: {}", describe(obstacle));
            return Err(self.illegal(
                tile,
                [obstacle.0.step(direction.opposite()), obstacle.0],
                why,
            ));
        }
        let mut slides = [NEVER; 4];
        slides[direction as usize] = self.slides_setting_off(tile)[direction as usize];
        self.arrive(tile, to, 1, slides);
        Ok(())
    }

    /// Moves the named tile to a place, by the cheapest path in each metric.
    pub fn travel(&mut self, name: u8, to: Point) -> Result<(), Illegal> {
        let tile = self.tile(name)?;
        let from = self.places[tile];
        if to == from {
            let why = format!("already lies at {to}, and must not stay put");
            return Err(self.illegal(tile, [from, to], why));
        }
        if let Some(obstacle) = self.obstacle(tile, to) {
            let why = format!("cannot lie at {to}: {}", describe(obstacle));
            return Err(self.illegal(tile, [from, obstacle.0], why));
        }
        let distances = self.distances(tile);
        let Some(steps) = distances[to] else {
            let why = format!("has no free path from {from} to {to}");
            return Err(self.illegal(tile, [from, to], why));
        };
        let slides = self.fewest_slides(tile, &distances)[to];
        self.arrive(tile, to, steps, slides);
        Ok(())
    }

    /// The places on a shortest way to one that the tile can reach, without the one it lies at.
    pub(super) fn route(&self, tile: usize, to: Point) -> Vec<Point> {
        let distances = self.distances(tile);
        let nearer = |place: &Point| {
            let wanted = distances[*place].filter(|&distance| distance > 1)? - 1;
            let neighbours = Direction::ALL.map(|direction| place.step(direction));
            neighbours.into_iter().find(|&next| distances.get(next) == Some(Some(wanted)))
        };
        let mut route: Vec<Point> = std::iter::successors(Some(to), nearer).collect();
        route.reverse();
        route
    }

    fn tile(&self, name: u8) -> Result<usize, Illegal> {
        self.board.tile_named(name).ok_or_else(|| Illegal {
            step: self.moves + 1,
            reason: format!("there is no tile {} on the board", name as char),
            collision: None,
        })
    }

    fn illegal(&self, tile: usize, collision: [Point; 2], predicate: String) -> Illegal {
        let name = self.board.tiles()[tile].name as char;
        let step = self.moves + u64::from(self.last_tile != Some(tile));
        Illegal { step, reason: format!("tile {name} {predicate}"), collision: Some(collision) }
    }

    /// The first square that keeps the tile from lying at `place`, with its symbol if it has one.
    fn obstacle(&self, tile: usize, place: Point) -> Option<(Point, Option<u8>)> {
        let tile = &self.board.tiles()[tile];
        let mut covered =
            tile.shape.iter().map(|&offset| (place + offset, self.squares.get(place + offset)));
        covered.find(|(_, symbol)| *symbol != Some(EMPTY) && *symbol != Some(tile.name))
    }

    /// The fewest steps to each place that the tile can reach alone.
    fn distances(&self, tile: usize) -> Grid<Option<u64>> {
        let mut distances = Grid::filled(self.squares.width(), self.squares.height(), None);
        distances[self.places[tile]] = Some(0);
        let mut queue = VecDeque::from([(self.places[tile], 0)]);
        while let Some((place, distance)) = queue.pop_front() {
            for next in Direction::ALL.map(|direction| place.step(direction)) {
                if distances.get(next) == Some(None) && self.obstacle(tile, next).is_none() {
                    distances[next] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        distances
    }

    /// The slides counted once the tile has taken one step in each direction.
    fn slides_setting_off(&self, tile: usize) -> SlidesByHeading {
        let headings =
            if self.last_tile == Some(tile) { self.slides_by_heading } else { [NEVER; 4] };
        headings.map(|straight_on| straight_on.min(self.slides + 1))
    }

    fn fewest_slides(&self, tile: usize, reachable: &Grid<Option<u64>>) -> Grid<SlidesByHeading> {
        let mut fewest = Grid::filled(self.squares.width(), self.squares.height(), [NEVER; 4]);
        let mut queue = VecDeque::from([(self.places[tile], self.slides_setting_off(tile))]);
        while let Some((place, setting_off)) = queue.pop_front() {
            for direction in Direction::ALL {
                let (next, slides) = (place.step(direction), setting_off[direction as usize]);
                if reachable.get(next).flatten().is_some()
                    && slides < fewest[next][direction as usize]
                {
                    fewest[next][direction as usize] = slides;
                    let mut onward = [slides + 1; 4];
                    onward[direction as usize] = slides;
                    queue.push_back((next, onward));
                }
            }
        }
        fewest
    }

    fn arrive(&mut self, tile: usize, to: Point, steps: u64, slides: SlidesByHeading) {
        let moved = &self.board.tiles()[tile];
        for (place, symbol) in [(self.places[tile], EMPTY), (to, moved.name)] {
            for &offset in &moved.shape {
                self.squares[place + offset] = symbol;
            }
        }
        self.places[tile] = to;
        self.moves += u64::from(self.last_tile != Some(tile));
        self.last_tile = Some(tile);
        self.steps += steps;
        self.slides = slides.into_iter().fold(NEVER, u64::min);
        self.slides_by_heading = slides;
    }
}

fn describe((square, symbol): (Point, Option<u8>)) -> String {
    match symbol {
        None => "it would leave the field".to_owned(),
        Some(WALL) => format!("blocked by the wall at {square}"),
        Some(name) => format!("blocked by tile {} at {square}", name as char),
    }
}
