//! The part of a level that the player can enter, with its squares numbered row by row.

use gridjudge_puzzles::grid::{Direction, Point};
use gridjudge_puzzles::sokoban::Level;

use super::bits::Bits;

/// The distance of a square that cannot be reached.
pub const FAR: u16 = u16::MAX;

/// A side or a heading is an index into [`Direction::ALL`].
pub fn opposite(side: usize) -> usize {
    side ^ 2
}

pub struct Board {
    /// One column of wall serves both ends of the rows. Never a multiple of 64.
    pub stride: usize,
    /// Less than [`FAR`]. All eight neighbours of a floor square are below it.
    pub size: usize,
    pub floor: Bits,
    pub goal_set: Bits,
    pub start_set: Bits,
    pub goals: Vec<u16>,
    pub starts: Vec<u16>,
    pub player: usize,
    offsets: [isize; 4],
}

impl Board {
    /// `None` if a box or a goal that the player can never get at lacks its partner.
    pub fn new(level: &Level) -> Option<Self> {
        let (squares, interior) = (level.squares(), level.interior());
        let (inside, outside): (Vec<Point>, Vec<Point>) =
            squares.points().partition(|&point| interior[point]);
        if outside.iter().any(|&point| squares[point].boxed != squares[point].goal) {
            return None;
        }
        let span = |coordinate: fn(&Point) -> i32| {
            let least = inside.iter().map(coordinate).fold(i32::MAX, i32::min);
            (least, (inside.iter().map(coordinate).fold(least, i32::max) - least + 1) as usize)
        };
        let ((left, width), (top, height)) = (span(|point| point.x), span(|point| point.y));
        let stride = width + 1 + usize::from(width % 64 == 63);
        let size = (height + 2) * stride + 2;
        let number =
            |point: Point| (point.y - top + 1) as usize * stride + (point.x - left + 1) as usize;
        let mut board = Self {
            stride,
            size,
            floor: Bits::new(size),
            goal_set: Bits::new(size),
            start_set: Bits::new(size),
            goals: Vec::new(),
            starts: Vec::new(),
            player: number(level.player()),
            offsets: [-1, -(stride as isize), 1, stride as isize],
        };
        for &point in &inside {
            board.floor.add(number(point));
            if squares[point].goal {
                board.goal_set.add(number(point));
                board.goals.push(number(point) as u16);
            }
            if squares[point].boxed {
                board.start_set.add(number(point));
                board.starts.push(number(point) as u16);
            }
        }
        Some(board)
    }

    #[inline]
    pub fn next(&self, square: usize, side: usize) -> usize {
        square.wrapping_add_signed(self.offsets[side & 3])
    }

    /// The eight neighbours, clockwise from the left. Side `s` is at `2 * s`.
    #[inline]
    pub fn ring(&self, square: usize) -> [usize; 8] {
        let (up, down) = (square - self.stride, square + self.stride);
        [square - 1, up - 1, up, up + 1, square + 1, down + 1, down, down - 1]
    }

    /// The sides of `square` that are in `set`, a bit for each.
    #[inline]
    pub fn sides_in(&self, square: usize, set: &Bits) -> u8 {
        (0..4).fold(0, |sides, side| sides | u8::from(set.has(self.next(square, side))) << side)
    }

    pub fn empty_set(&self) -> Bits {
        Bits::new(self.size)
    }

    pub fn set_of(&self, squares: &[u16]) -> Bits {
        let mut set = self.empty_set();
        squares.iter().for_each(|&square| set.add(square.into()));
        set
    }

    /// Where the player can walk from `player`, which must be free.
    pub fn reach(&self, boxes: &Bits, player: usize) -> Bits {
        let (mut open, mut reach) = (self.floor.clone(), self.empty_set());
        open.subtract(boxes);
        reach.flood(&open, player, self.stride);
        reach
    }

    /// A square of each region that `boxes` cut the floor into.
    pub fn regions(&self, boxes: &[u16]) -> Vec<usize> {
        let mut open = self.floor.clone();
        open.subtract(&self.set_of(boxes));
        let mut seen = self.empty_set();
        let is_new = |&square: &usize| {
            let new = !seen.has(square);
            if new {
                seen.flood(&open, square, self.stride);
            }
            new
        };
        open.iter().filter(is_new).collect()
    }

    /// The work of one flood or a few operations on sets.
    pub fn sweep(&self) -> usize {
        4 + 2 * self.floor.0.len()
    }

    /// The steps through `open` from the nearest of `sources` to each square.
    pub fn distances(&self, open: &Bits, sources: &[u16]) -> Vec<u16> {
        let mut distances = vec![FAR; self.size];
        let mut queue = sources.to_vec();
        sources.iter().for_each(|&source| distances[usize::from(source)] = 0);
        let mut done = 0;
        while let Some(square) = queue.get(done).map(|&square| usize::from(square)) {
            done += 1;
            for next in (0..4).map(|side| self.next(square, side)) {
                if distances[next] == FAR && open.has(next) {
                    distances[next] = distances[square] + 1;
                    queue.push(next as u16);
                }
            }
        }
        distances
    }
}

/// The box on `square` goes one square towards `heading`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    pub square: u16,
    pub heading: u8,
}

impl Push {
    pub fn new(square: usize, heading: usize) -> Self {
        Self { square: square as u16, heading: heading as u8 }
    }

    pub fn direction(self) -> Direction {
        Direction::ALL[usize::from(self.heading)]
    }

    /// Where the player stands before it.
    pub fn stand(self, board: &Board) -> usize {
        board.next(self.square.into(), opposite(self.heading.into()))
    }

    /// Where the box stands after it.
    pub fn target(self, board: &Board) -> usize {
        board.next(self.square.into(), self.heading.into())
    }
}
