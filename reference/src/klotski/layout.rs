//! A board as the searches see it: squares as numbers, and tiles grouped by shape.

use std::ops::Range;

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::klotski::{Board, Metric, Tile, WALL};

/// The number, in reading order, of the leftmost square of a tile's topmost row.
///
/// A position is a place for each tile, in the order of [`Layout::names`].
pub type Place = u16;

/// The goal tile's number, which is also the number of its kind.
pub const GOAL_TILE: usize = 0;

/// What stays the same throughout a search. Outer rows and columns of wall are cut off.
pub struct Layout {
    pub metric: Metric,
    pub width: usize,
    /// For each square, whether it is not a wall.
    pub floor: Vec<bool>,
    pub kinds: Vec<Kind>,
    /// For each tile, the number of its kind.
    pub kind_of: Vec<usize>,
    pub names: Vec<u8>,
    pub start: Vec<Place>,
    pub goal: Place,
}

/// Interchangeable tiles: all of one shape, except that the goal tile is a kind of its own.
pub struct Kind {
    pub tiles: Range<usize>,
    pub shape: Vec<Point>,
    /// The shape, as offsets from the place.
    pub squares: Vec<usize>,
    /// For each direction, the offsets of the squares that a step newly covers.
    pub fronts: [Vec<isize>; 4],
    /// For each place, whether the walls let a tile lie there.
    pub fits: Vec<bool>,
    /// For each place and direction, whether the walls let a tile take that step.
    pub exits: Vec<[bool; 4]>,
}

impl Layout {
    pub fn new(board: &Board, metric: Metric) -> Self {
        let squares = board.squares();
        let (corner, size) = bounds(squares.points().filter(|&point| squares[point] != WALL));
        let rows = (0..size.y).flat_map(|y| (0..size.x).map(move |x| Point { x, y }));
        let place = |point: Point| ((point.y - corner.y) * size.x + point.x - corner.x) as Place;
        let mut layout = Self {
            metric,
            width: size.x as usize,
            floor: rows.map(|point| squares[point + corner] != WALL).collect(),
            kinds: Vec::new(),
            kind_of: Vec::new(),
            names: Vec::new(),
            start: Vec::new(),
            goal: place(board.goal()),
        };
        for twins in grouped_by_kind(board) {
            let tiles = layout.names.len()..layout.names.len() + twins.len();
            layout.kind_of.resize(tiles.end, layout.kinds.len());
            layout.names.extend(twins.iter().map(|tile| tile.name));
            layout.start.extend(twins.iter().map(|tile| place(tile.place)));
            layout.kinds.push(layout.new_kind(tiles, &twins[0].shape));
        }
        layout
    }

    fn new_kind(&self, tiles: Range<usize>, shape: &[Point]) -> Kind {
        let offset = |point: Point| point.y as isize * self.width as isize + point.x as isize;
        let on_floor = |point| self.place_at(point).is_some_and(|square| self.floor[square]);
        let fits: Vec<bool> = (self.points())
            .map(|place| shape.iter().all(|&square| on_floor(place + square)))
            .collect();
        let fits_at = |point| self.place_at(point).is_some_and(|place| fits[place]);
        let exits = (self.points())
            .map(|place| Direction::ALL.map(|way| fits_at(place) && fits_at(place.step(way))))
            .collect();
        let fronts = Direction::ALL.map(|direction| {
            let moved = shape.iter().map(|square| square.step(direction));
            moved.filter(|square| !shape.contains(square)).map(offset).collect()
        });
        let squares = shape.iter().map(|&square| offset(square) as usize).collect();
        Kind { tiles, shape: shape.to_vec(), squares, fronts, fits, exits }
    }

    pub fn area(&self) -> usize {
        self.floor.len()
    }

    /// How many bits hold any place.
    pub fn place_bits(&self) -> u32 {
        self.area().next_power_of_two().ilog2().max(1)
    }

    /// The number of squares that neither a wall nor a tile covers.
    pub fn empty_squares(&self) -> usize {
        let covered: usize =
            self.kinds.iter().map(|kind| kind.tiles.len() * kind.squares.len()).sum();
        self.floor.iter().filter(|&&floor| floor).count() - covered
    }

    pub fn kind(&self, tile: usize) -> &Kind {
        &self.kinds[self.kind_of[tile]]
    }

    /// Every square, in the order of their numbers.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let (width, height) = (self.width as i32, (self.area() / self.width) as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
    }

    /// The number of a square, or `None` off the field.
    pub fn place_at(&self, Point { x, y }: Point) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        Some(y * self.width + x).filter(|&place| x < self.width && place < self.area())
    }

    /// Where a step leads, if the walls let a tile of this kind take it.
    pub fn step(&self, kind: &Kind, from: Place, direction: Direction) -> Option<Place> {
        let width = self.width as i16;
        let stride = [-1, -width, 1, width][direction as usize];
        kind.exits[usize::from(from)][direction as usize].then(|| from.wrapping_add_signed(stride))
    }
}

/// The top left corner and the size of the smallest rectangle round some points.
pub fn bounds(points: impl Iterator<Item = Point>) -> (Point, Point) {
    let (mut low, mut high) = (Point { x: i32::MAX, y: i32::MAX }, Point { x: 0, y: 0 });
    for Point { x, y } in points {
        low = Point { x: low.x.min(x), y: low.y.min(y) };
        high = Point { x: high.x.max(x + 1), y: high.y.max(y + 1) };
    }
    (low, high - low)
}

fn grouped_by_kind(board: &Board) -> Vec<Vec<&Tile>> {
    let goal_tile = &board.tiles()[board.goal_tile()];
    let mut groups = vec![vec![goal_tile]];
    for tile in board.tiles().iter().filter(|tile| tile.name != goal_tile.name) {
        match groups[1..].iter_mut().find(|twins| twins[0].shape == tile.shape) {
            Some(twins) => twins.push(tile),
            None => groups.push(vec![tile]),
        }
    }
    groups
}
