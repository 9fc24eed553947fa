use std::fmt;

use crate::grid::{Grid, Point};

pub const EMPTY: u8 = b'.';
pub const WALL: u8 = b'#';
pub const MAX_SIDE: usize = 64;
pub const MAX_SQUARES: usize = 1024;

/// A tile where it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    /// An ASCII letter or digit.
    pub name: u8,
    /// The leftmost square of its topmost row.
    pub place: Point,
    /// Its squares as offsets from `place`, in reading order.
    pub shape: Vec<Point>,
}

/// A board that obeys the rules: connected tiles, and a goal place where the goal tile can lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    squares: Grid<u8>,
    tiles: Vec<Tile>,
    goal_tile: usize,
    goal: Point,
}

pub(super) struct Invalid {
    /// The square at fault, or `None` if the header is.
    pub square: Option<Point>,
    pub cause: String,
}

impl Board {
    pub(super) fn new(squares: Grid<u8>, goal_name: u8, goal: Point) -> Result<Self, Invalid> {
        let tiles = find_tiles(&squares)?;
        let in_header = |cause| Invalid { square: None, cause };
        let goal_tile = tile_named(&tiles, goal_name).ok_or_else(|| {
            in_header(format!("the goal tile {} is not on the board", goal_name as char))
        })?;
        let tile = &tiles[goal_tile];
        for &offset in &tile.shape {
            let obstacle = match squares.get(goal + offset) {
                None => "it would stick out of the field".to_owned(),
                Some(WALL) => format!("there is a wall at {}", goal + offset),
                Some(_) => continue,
            };
            let name = tile.name as char;
            return Err(in_header(format!(
                "tile {name} cannot lie at the goal {goal}: {obstacle}"
            )));
        }
        Ok(Self { squares, tiles, goal_tile, goal })
    }

    /// The symbol on each square: a tile's name, [`EMPTY`] or [`WALL`].
    pub fn squares(&self) -> &Grid<u8> {
        &self.squares
    }

    /// The tiles, in the reading order of their places.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The index in [`Board::tiles`] of the tile that must reach the goal.
    pub fn goal_tile(&self) -> usize {
        self.goal_tile
    }

    /// The place that the goal tile must reach.
    pub fn goal(&self) -> Point {
        self.goal
    }

    /// The index of the tile with this name, or else of the one with its other case.
    pub fn tile_named(&self, name: u8) -> Option<usize> {
        tile_named(&self.tiles, name)
    }
}

/// Writes the header and the rows.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.squares.width(), self.squares.height());
        let name = self.tiles[self.goal_tile].name as char;
        writeln!(f, "field {width} by {height} ; move {name} to {}", self.goal)?;
        f.write_str(&self.squares.draw(|point| self.squares[point] as char))
    }
}

fn tile_named(tiles: &[Tile], name: u8) -> Option<usize> {
    let exact = tiles.iter().position(|tile| tile.name == name);
    exact.or_else(|| tiles.iter().position(|tile| tile.name.eq_ignore_ascii_case(&name)))
}

fn find_tiles(squares: &Grid<u8>) -> Result<Vec<Tile>, Invalid> {
    let mut tiles: Vec<Tile> = Vec::new();
    for place in squares.points() {
        let name = squares[place];
        if name == EMPTY || name == WALL || tiles.iter().any(|tile| tile.name == name) {
            continue;
        }
        let connected = squares.region(place, |symbol| symbol == name);
        let own = || squares.points().filter(|&point| squares[point] == name);
        if let Some(stray) = own().find(|&point| !connected[point]) {
            let cause = format!(
                "the squares of tile {} are not connected: {stray} does not join {place}",
                name as char
            );
            return Err(Invalid { square: Some(stray), cause });
        }
        tiles.push(Tile { name, place, shape: own().map(|point| point - place).collect() });
    }
    Ok(tiles)
}
