use std::fmt;

use gridjudge_base::text::{Line, ParseError, counted};

use crate::grid::{Direction, Grid, Point};

pub const MAX_SIDE: usize = 255;

/// What lies on a square, the player aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Square {
    /// A wall has neither goal nor box.
    pub wall: bool,
    pub goal: bool,
    pub boxed: bool,
}

impl Square {
    const WALL: Self = Self { wall: true, goal: false, boxed: false };

    fn from_xsb(symbol: u8) -> Self {
        Self {
            wall: symbol == b'#',
            goal: b".*+".contains(&symbol),
            boxed: b"$*".contains(&symbol),
        }
    }

    pub fn xsb(self, has_player: bool) -> char {
        match (self.wall, self.boxed, has_player, self.goal) {
            (true, ..) => '#',
            (_, true, _, true) => '*',
            (_, true, _, false) => '$',
            (_, _, true, true) => '+',
            (_, _, true, false) => '@',
            (_, _, false, true) => '.',
            (_, _, false, false) => ' ',
        }
    }
}

/// The XSB symbol of each Cody digit; 6 is unused.
pub(super) const DIGIT_SYMBOLS: &[u8; 8] = b" #$.@*?+";

/// A row of plain XSB symbols, with the line that it came from.
pub(super) struct Row<'a> {
    pub line: Line<'a>,
    pub symbols: Vec<u8>,
}

/// A playable level: one player who is walled in, and as many boxes as goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    squares: Grid<Square>,
    player: Point,
    /// A digit map keeps its size, since its vectors depend on it.
    is_digit_map: bool,
}

impl Level {
    /// Checks a non-empty list of rows against the rules.
    pub(super) fn new(rows: &[Row<'_>], is_digit_map: bool) -> Result<Self, ParseError> {
        let line_of = |point: Point| rows[point.y as usize].line;
        let too_wide = rows.iter().find(|row| row.symbols.len() > MAX_SIDE);
        if let Some(row) = too_wide.or(rows.get(MAX_SIDE)) {
            return Err(too_large(row.line));
        }
        let plain: Vec<Vec<u8>> = rows.iter().map(|row| row.symbols.clone()).collect();
        let symbols = Grid::from_rows(&plain, b' ');
        let mut squares = Grid::filled(symbols.width(), symbols.height(), Square::default());
        for point in symbols.points() {
            squares[point] = Square::from_xsb(symbols[point]);
        }

        let first = rows[0].line;
        let mut players = symbols.points().filter(|&point| b"@+".contains(&symbols[point]));
        let player = players.next().ok_or_else(|| first.error("this level has no player"))?;
        if let Some(second) = players.next() {
            return Err(line_of(second).error("this level has more than one player"));
        }
        let level = Self { squares, player, is_digit_map };
        let (boxes, goals) =
            (level.count(|square| square.boxed), level.count(|square| square.goal));
        if boxes == 0 {
            return Err(first.error("this level has no box"));
        }
        if boxes != goals {
            let (boxes, goals) = (counted(boxes, "box"), counted(goals, "goal"));
            return Err(first.error(format!("this level has {boxes} but {goals}")));
        }
        let interior = level.interior();
        let on_edge =
            |point: Point| Direction::ALL.iter().any(|&d| interior.get(point.step(d)).is_none());
        if let Some(gap) = interior.points().find(|&point| interior[point] && on_edge(point)) {
            let column = gap.x + 1;
            let cause =
                format!("the player can walk off the map: the wall is open at column {column}");
            return Err(line_of(gap).error(cause));
        }
        Ok(level)
    }

    /// For a position that legal steps have made of a level.
    pub(super) fn of_position(squares: Grid<Square>, player: Point) -> Self {
        Self { squares, player, is_digit_map: false }
    }

    pub fn squares(&self) -> &Grid<Square> {
        &self.squares
    }

    pub fn player(&self) -> Point {
        self.player
    }

    /// The squares that the player could reach if there were no boxes. None is on the edge.
    pub fn interior(&self) -> Grid<bool> {
        self.squares.region(self.player, |square| !square.wall)
    }

    pub fn is_digit_map(&self) -> bool {
        self.is_digit_map
    }

    /// The `nr` of Cody vectors for this level: the height of [`Level::to_digit_map`].
    pub fn cody_rows(&self) -> usize {
        self.as_matrix().squares.height()
    }

    /// The width of [`Level::to_digit_map`].
    pub fn cody_columns(&self) -> usize {
        self.as_matrix().squares.width()
    }

    /// Rows of Cody digits. An XSB level gets its outside filled and is padded to two rings of wall.
    pub fn to_digit_map(&self) -> String {
        let Self { squares, player, .. } = self.as_matrix();
        squares.draw(|point| {
            let symbol = squares[point].xsb(point == player) as u8;
            let digit = DIGIT_SYMBOLS.iter().position(|&known| known == symbol);
            (b'0' + digit.expect("every square has a digit") as u8) as char
        })
    }

    /// Whether both are the same game, whatever their margins and decoration.
    pub fn plays_like(&self, other: &Self) -> bool {
        let around_player = |level: &Self| -> Vec<(Point, Square)> {
            level
                .points_in_play()
                .map(|point| (point - level.player, level.squares[point]))
                .collect()
        };
        around_player(self) == around_player(other)
    }

    fn count(&self, wanted: impl Fn(Square) -> bool) -> usize {
        self.squares.points().filter(|&point| wanted(self.squares[point])).count()
    }

    /// The interior, and the boxes and goals outside it.
    fn points_in_play(&self) -> impl Iterator<Item = Point> {
        let interior = self.interior();
        self.squares.points().filter(move |&point| {
            interior[point] || self.squares[point].boxed || self.squares[point].goal
        })
    }

    fn as_matrix(&self) -> Self {
        if self.is_digit_map {
            return self.clone();
        }
        let kept: Vec<Point> = self.points_in_play().collect();
        let padding = |coordinate: fn(&Point) -> i32, size: usize| {
            let before = kept.iter().map(|point| 2 - coordinate(point)).fold(0, i32::max);
            let end = kept.iter().map(|point| coordinate(point) + 3).fold(size as i32, i32::max);
            (before, (before + end) as usize)
        };
        let (x, width) = padding(|point| point.x, self.squares.width());
        let (y, height) = padding(|point| point.y, self.squares.height());
        let mut squares = Grid::filled(width, height, Square::WALL);
        for point in kept {
            squares[point + Point { x, y }] = self.squares[point];
        }
        Self { squares, player: self.player + Point { x, y }, is_digit_map: true }
    }
}

/// Writes XSB.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.squares.draw(|point| self.squares[point].xsb(point == self.player));
        // A blank line would end the board.
        rows.lines().try_for_each(|row| writeln!(f, "{}", if row.is_empty() { "-" } else { row }))
    }
}

pub(super) fn too_large(line: Line<'_>) -> ParseError {
    line.error(format!("this level is too large: the limit is {MAX_SIDE} rows and columns"))
}
