//! Random layouts of tiles.

use gridjudge_puzzles::grid::{Direction, Grid, Point};

use super::Recipe;
use crate::generate::random::Random;

/// Tiles are numbered from here up to [`EMPTY`], so that a set of them fits in 64 bits.
pub const GOAL_TILE: u8 = 0;
pub const EMPTY: u8 = 62;
pub const WALL: u8 = 63;
/// A square that is yet to be covered.
const BARE: u8 = 64;

/// Widths and heights, each as often as it is to be drawn.
#[rustfmt::skip]
const SIZES: [(usize, usize); 16] = [
    (1, 1), (1, 1), (1, 1), (2, 1), (2, 1), (2, 1), (2, 1), (2, 1),
    (1, 2), (1, 2), (1, 2), (1, 2), (1, 2), (3, 1), (1, 3), (2, 2),
];

/// The number of the tile on each square.
#[derive(Clone)]
pub struct Tiling(pub Grid<u8>);

impl Tiling {
    /// Small tiles lie round the goal tile. Any further out are large, since a large field of small
    /// tiles has far too many positions to explore.
    pub fn random(recipe: &Recipe, random: &mut Random) -> Option<Self> {
        let mut tiling = Self(Grid::filled(recipe.width, recipe.height, BARE));
        let mut points = random.shuffled(tiling.0.points());
        points.drain(..recipe.walls).for_each(|point| tiling.0[point] = WALL);
        let centre = points[0];
        // The longest ways are those of a square tile with two gaps.
        let size =
            if points.len() < 12 || random.one_in(12) { random.pick(&SIZES)? } else { (2, 2) };
        tiling.lay(centre, size, recipe.polyominoes, random)?;

        points.sort_by_key(|&point| distance(point, centre));
        let (near, far) = points.split_at(random.within(20..=32).min(points.len()));
        let gaps = if random.one_in(12) { random.pick(&[1, 3, 3, 4])? } else { 2 };
        tiling.cover(near, gaps + usize::from(recipe.polyominoes), recipe, random)?;
        for &point in far {
            let side = |field: usize, random: &mut Random| random.within(2..=(field / 2).max(3));
            let size = (side(recipe.width, random), side(recipe.height, random));
            tiling.lay(point, size, false, random)?;
        }
        tiling.kept_by(recipe)
    }

    /// Takes up a few tiles near the goal tile, and covers the bare and empty squares anew.
    pub fn varied(&self, recipe: &Recipe, random: &mut Random) -> Option<Self> {
        let squares = &self.0;
        let centre = squares.points().find(|&point| squares[point] == GOAL_TILE)?;
        let near = Vec::from_iter(squares.points().filter(|&point| distance(point, centre) <= 4));
        let mut spot = random.pick(&near)?;
        let mut taken = vec![EMPTY];
        for _ in 0..random.within(2..=4) {
            taken.extend(squares.get(spot).filter(|tile| ![GOAL_TILE, WALL].contains(tile)));
            spot = spot.step(random.pick(&Direction::ALL)?);
        }
        let gaps = squares.points().filter(|&point| squares[point] == EMPTY).count();
        let gaps = if random.one_in(10) { random.within(gaps - 1..=gaps + 1) } else { gaps };
        let mut tiling =
            Self(squares.map(|_, tile| if taken.contains(&tile) { BARE } else { tile }));
        tiling.cover(&Vec::from_iter(squares.points()), gaps, recipe, random)?;
        tiling.kept_by(recipe)
    }

    /// The squares of each tile in reading order, the goal tile's first.
    pub fn tiles(&self) -> Vec<Vec<Point>> {
        let mut tiles = vec![Vec::new(); EMPTY.into()];
        for point in self.0.points().filter(|&point| self.0[point] < EMPTY) {
            tiles[usize::from(self.0[point])].push(point);
        }
        tiles.retain(|tile| !tile.is_empty());
        tiles
    }

    fn kept_by(self, recipe: &Recipe) -> Option<Self> {
        let is_rectangle = |tile: &Vec<Point>| {
            let (first, last) = (tile[0], tile[tile.len() - 1]);
            tile.iter().all(|point| (first.x..=last.x).contains(&point.x))
                && tile.len() as i32 == (last.x - first.x + 1) * (last.y - first.y + 1)
        };
        let tiles = self.tiles();
        let has_gap = self.0.points().any(|point| self.0[point] == EMPTY);
        let has_shapes = !recipe.polyominoes || !tiles.iter().all(is_rectangle);
        // Many single squares make many positions, and get in nobody's way.
        let singles = tiles.iter().filter(|tile| tile.len() == 1).count();
        (has_gap && has_shapes && singles <= (tiles.len() / 2).max(4)).then_some(self)
    }

    /// Leaves `gaps` of the bare squares among `points` empty, and lays small tiles on the others.
    fn cover(
        &mut self,
        points: &[Point],
        gaps: usize,
        recipe: &Recipe,
        random: &mut Random,
    ) -> Option<()> {
        let bare = random.shuffled(points.iter().copied().filter(|&point| self.is_bare(point)));
        bare.iter().take(gaps).for_each(|&point| self.0[point] = EMPTY);
        // In reading order, fewer single squares are left over between the tiles.
        for point in self.0.points().filter(|point| bare.contains(point)) {
            self.lay(point, random.pick(&SIZES)?, recipe.polyominoes, random)?;
        }
        Some(())
    }

    /// Lays a tile of at most this size on a square, if that is bare. `None` if the names run out.
    fn lay(
        &mut self,
        at: Point,
        size: (usize, usize),
        may_bend: bool,
        random: &mut Random,
    ) -> Option<()> {
        if !self.is_bare(at) {
            return Some(());
        }
        let squares = self.0.points().map(|point| self.0[point]);
        let used = squares.fold(0_u128, |used, tile| used | 1 << tile);
        let tile = Some(used.trailing_ones() as u8).filter(|&tile| tile < EMPTY)?;
        let shape = match may_bend && random.one_in(4) {
            true => self.polyomino(at, random.pick(&[3, 3, 3, 4])?, random),
            false => self.rectangle(at, size, random),
        };
        shape.into_iter().for_each(|point| self.0[point] = tile);
        Some(())
    }

    fn rectangle(
        &self,
        at: Point,
        (width, height): (usize, usize),
        random: &mut Random,
    ) -> Vec<Point> {
        let mut shape = vec![at];
        let mut room = [width - 1, height - 1];
        let mut open = Direction::ALL.to_vec();
        while let Some(direction) = random.pick(&open) {
            let axis = usize::from(matches!(direction, Direction::Up | Direction::Down));
            let moved = shape.iter().map(|point| point.step(direction));
            let front = Vec::from_iter(moved.filter(|point| !shape.contains(point)));
            if room[axis] > 0 && front.iter().all(|&point| self.is_bare(point)) {
                room[axis] -= 1;
                shape.extend(front);
            } else {
                open.retain(|&other| other != direction);
            }
        }
        shape
    }

    fn polyomino(&self, at: Point, size: usize, random: &mut Random) -> Vec<Point> {
        let mut shape = vec![at];
        for _ in 1..size {
            let around = shape.iter().flat_map(|point| Direction::ALL.map(|way| point.step(way)));
            let free = around.filter(|point| self.is_bare(*point) && !shape.contains(point));
            shape.extend(random.pick(&Vec::from_iter(free)));
        }
        shape
    }

    fn is_bare(&self, point: Point) -> bool {
        self.0.get(point) == Some(BARE)
    }
}

/// In king's moves.
fn distance(one: Point, other: Point) -> i32 {
    (one.x - other.x).abs().max((one.y - other.y).abs())
}
