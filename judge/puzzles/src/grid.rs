//! Squares and directions.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards smaller X.
    Left,
    /// Towards smaller Y.
    Up,
    /// Towards larger X.
    Right,
    /// Towards larger Y.
    Down,
}

impl Direction {
    /// All four, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    /// Reads `L`, `U`, `R` or `D`, in either case.
    pub fn from_letter(letter: u8) -> Option<Self> {
        match letter {
            b'l' | b'L' => Some(Self::Left),
            b'u' | b'U' => Some(Self::Up),
            b'r' | b'R' => Some(Self::Right),
            b'd' | b'D' => Some(Self::Down),
            _ => None,
        }
    }

    pub fn letter(self) -> char {
        ['L', 'U', 'R', 'D'][self as usize]
    }

    pub fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["left", "up", "right", "down"][*self as usize])
    }
}

/// A square, counted from 0 at the top left. It may lie off the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    /// The neighbouring square.
    pub fn step(self, direction: Direction) -> Self {
        let (x, y) = [(-1, 0), (0, -1), (1, 0), (0, 1)][direction as usize];
        self + Self { x, y }
    }
}

impl std::ops::Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl std::ops::Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : {}", self.x, self.y)
    }
}

/// A rectangle of values. Indexing with a point off the grid panics.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    width: usize,
    height: usize,
    squares: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, squares: vec![value; width * height] }
    }

    /// A grid as wide as the longest row, with shorter rows padded on the right.
    pub fn from_rows(rows: &[Vec<T>], padding: T) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut grid = Self::filled(width, rows.len(), padding);
        for (y, row) in rows.iter().enumerate() {
            grid.squares[y * width..][..row.len()].copy_from_slice(row);
        }
        grid
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The value at a point, or `None` off the grid.
    pub fn get(&self, point: Point) -> Option<T> {
        self.offset(point).map(|offset| self.squares[offset])
    }

    /// Every point, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<T> {
        let (width, height) = (self.width as i32, self.height as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
    }

    /// The points that orthogonal steps over `passable` values reach from `start`, itself included.
    pub fn region(&self, start: Point, passable: impl Fn(T) -> bool) -> Grid<bool> {
        let mut reached = Grid::filled(self.width, self.height, false);
        reached[start] = true;
        let mut pending = vec![start];
        while let Some(point) = pending.pop() {
            for next in Direction::ALL.map(|direction| point.step(direction)) {
                if self.get(next).is_some_and(&passable) && !reached[next] {
                    reached[next] = true;
                    pending.push(next);
                }
            }
        }
        reached
    }

    pub fn map<U>(&self, convert: impl Fn(Point, T) -> U) -> Grid<U> {
        let squares = self.points().map(|point| convert(point, self[point])).collect();
        Grid { width: self.width, height: self.height, squares }
    }

    /// The eight grids that turning and mirroring give, this one first.
    pub fn images(&self) -> impl Iterator<Item = Self> {
        let (right, bottom) = (self.width as i32 - 1, self.height as i32 - 1);
        (0..8).map(move |image| {
            let [mirror_x, mirror_y, swap] = [1, 2, 4].map(|bit| image & bit != 0);
            let (width, height) =
                if swap { (self.height, self.width) } else { (self.width, self.height) };
            Grid::filled(width, height, ()).map(|Point { x, y }, ()| {
                let (x, y) = if swap { (y, x) } else { (x, y) };
                let x = if mirror_x { right - x } else { x };
                self[Point { x, y: if mirror_y { bottom - y } else { y } }]
            })
        })
    }

    /// One line of text for each row, without trailing spaces.
    pub fn draw(&self, symbol: impl Fn(Point) -> char) -> String {
        let mut text = String::new();
        for y in 0..self.height as i32 {
            let row: String = (0..self.width as i32).map(|x| symbol(Point { x, y })).collect();
            text.push_str(row.trim_end());
            text.push('\n');
        }
        text
    }

    fn offset(&self, Point { x, y }: Point) -> Option<usize> {
        let (x, y) = (x as usize, y as usize);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}

impl<T: Copy> std::ops::Index<Point> for Grid<T> {
    type Output = T;
    fn index(&self, point: Point) -> &T {
        &self.squares[self.offset(point).expect("the point lies on the grid")]
    }
}

impl<T: Copy> std::ops::IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, point: Point) -> &mut T {
        let offset = self.offset(point).expect("the point lies on the grid");
        &mut self.squares[offset]
    }
}
