//! One position of a tiling, and the moves that it allows.

use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_puzzles::klotski::Metric;

use super::tiling::{EMPTY, Tiling, WALL};
use crate::generate::random::scramble;

/// An index into the squares, which have a rim of wall.
pub type Place = u16;

#[derive(Clone)]
pub struct Field {
    metric: Metric,
    /// Neighbouring rows share the wall between them.
    stride: usize,
    squares: Vec<u8>,
    /// Each tile's squares, as offsets from its place.
    shapes: Vec<Vec<usize>>,
    /// The same for interchangeable tiles. The goal tile has none like it.
    kinds: Vec<u64>,
    places: Vec<Place>,
}

impl Field {
    pub fn new(tiling: &Tiling, metric: Metric) -> Self {
        let stride = tiling.0.width() + 1;
        let squares = vec![WALL; (tiling.0.height() + 2) * stride];
        let (shapes, kinds, places) = Default::default();
        let mut field = Self { metric, stride, squares, shapes, kinds, places };
        for point in tiling.0.points().filter(|&point| tiling.0[point] != WALL) {
            let place = field.place(point);
            field.squares[usize::from(place)] = EMPTY;
        }
        for (tile, points) in tiling.tiles().into_iter().enumerate() {
            let place = field.place(points[0]);
            let offsets = points.iter().map(|&point| usize::from(field.place(point) - place));
            field.shapes.push(offsets.collect());
            let twin = (1..tile).find(|&other| field.shapes[other] == field.shapes[tile]);
            field.kinds.push(twin.unwrap_or(tile) as u64);
            field.places.push(place);
            field.paint(tile, tile as u8);
        }
        field
    }

    pub fn size(&self) -> usize {
        self.squares.len()
    }

    pub fn place(&self, point: Point) -> Place {
        ((point.y as usize + 1) * self.stride + point.x as usize) as Place
    }

    pub fn point(&self, place: Place) -> Point {
        let (place, stride) = (i32::from(place), self.stride as i32);
        Point { x: place % stride, y: place / stride - 1 }
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn squares(&self) -> Grid<u8> {
        let grid = Grid::filled(self.stride - 1, self.size() / self.stride - 2, ());
        grid.map(|point, ()| self.squares[usize::from(self.place(point))])
    }

    /// Zobrist's hash, which stands for the position. Two of a component's positions share one
    /// less than once in a billion components, and the solver's second opinion would catch that.
    pub fn key(&self) -> u64 {
        let tiles = self.places.iter().enumerate();
        tiles.fold(0, |key, (tile, &place)| key ^ self.tile_key(tile, place))
    }

    pub fn key_after(&self, key: u64, tile: usize, to: Place) -> u64 {
        key ^ self.tile_key(tile, self.places[tile]) ^ self.tile_key(tile, to)
    }

    /// Puts the tiles at these places. Most are there already.
    pub fn arrange(&mut self, places: &[Place]) {
        let differing = self.places.iter().zip(places).map(|(old, new)| u64::from(old != new));
        let moved = differing.rev().fold(0, |moved, differs| moved << 1 | differs);
        members(moved).for_each(|tile| self.paint(tile, EMPTY));
        self.places.copy_from_slice(places);
        members(moved).for_each(|tile| self.paint(tile, tile as u8));
    }

    /// Replaces `moves` by each tile with each place that costs it 1 to reach.
    pub fn list_moves(&self, moves: &mut Vec<(usize, Place)>) {
        moves.clear();
        let steps = [-1, -(self.stride as i16), 1, self.stride as i16];
        // For each step, the set of tiles that have a gap on that side.
        let mut facing = [0_u64; 4];
        for gap in memchr::memchr_iter(EMPTY, &self.squares) {
            for (tiles, step) in facing.iter_mut().zip(steps) {
                *tiles |= 1 << self.squares[gap.wrapping_add_signed((-step).into())];
            }
        }
        for (tiles, step) in facing.into_iter().zip(steps) {
            for tile in members(tiles & !(1 << EMPTY | 1 << WALL)) {
                let mut to = self.places[tile].wrapping_add_signed(step);
                while self.fits(tile, to) {
                    moves.push((tile, to));
                    if self.metric != Metric::Slides {
                        break;
                    }
                    to = to.wrapping_add_signed(step);
                }
            }
        }
        let mut next = if self.metric == Metric::Moves { 0 } else { moves.len() };
        while let Some(&(tile, corner)) = moves.get(next) {
            for to in steps.map(|step| corner.wrapping_add_signed(step)) {
                if to != self.places[tile] && self.fits(tile, to) && !moves.contains(&(tile, to)) {
                    moves.push((tile, to));
                }
            }
            next += 1;
        }
    }

    fn fits(&self, tile: usize, place: Place) -> bool {
        let squares = &self.squares[usize::from(place)..];
        let covered =
            self.shapes[tile].iter().fold(0_u64, |set, &offset| set | 1 << squares[offset]);
        covered & !(1 << EMPTY | 1 << tile) == 0
    }

    fn paint(&mut self, tile: usize, value: u8) {
        let squares = &mut self.squares[usize::from(self.places[tile])..];
        self.shapes[tile].iter().for_each(|&offset| squares[offset] = value);
    }

    fn tile_key(&self, tile: usize, place: Place) -> u64 {
        scramble(self.kinds[tile] << Place::BITS | u64::from(place))
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
