//! The few shapes that all art is made of, and that every format can draw.

use std::collections::HashSet;

use crate::grid::{Direction, Point};

/// The side of a square, in the units of all drawing.
pub const SQUARE: i32 = 56;

pub fn centre(square: Point) -> Point {
    Point { x: square.x * SQUARE + SQUARE / 2, y: square.y * SQUARE + SQUARE / 2 }
}

/// Colours that meet differ in lightness too, and no meaning rests on colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    White,
    Floor,
    Sky,
    Amber,
    Faint,
    Alarm,
    Blue,
    Wall,
    Ink,
}

impl Colour {
    /// In the order of the variants.
    pub const PALETTE: [u32; 9] =
        [0xffffff, 0xf1ede4, 0xbcdcf0, 0xf0b03c, 0x6f7784, 0xc8400a, 0x0a64a4, 0x48505e, 0x1b2029];

    pub fn rgb(self) -> u32 {
        Self::PALETTE[self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Segment {
    Move(Point),
    Line(Point),
    /// A control point and an end.
    Curve(Point, Point),
    Close,
}

#[derive(Clone, Debug)]
pub enum Figure {
    Path(Vec<Segment>),
    Circle(Point, i32),
}

#[derive(Clone, Debug)]
pub enum Shape {
    Fill(Figure, Colour),
    Stroke {
        figure: Figure,
        colour: Colour,
        width: i32,
        dashed: bool,
    },
    /// One line of ASCII in a font of fixed width, centred on a point.
    Text {
        at: Point,
        size: i32,
        colour: Colour,
        text: String,
    },
}

/// The lengths of a dash and of the gap after it.
pub const DASHES: [f32; 2] = [5.0, 6.0];

impl Figure {
    pub fn lines(lines: &[Vec<Point>]) -> Self {
        let segments = lines.iter().flat_map(|line| {
            let rest = line[1..].iter().map(|&point| Segment::Line(point));
            std::iter::once(Segment::Move(line[0])).chain(rest)
        });
        Self::Path(segments.collect())
    }

    /// The outline of these squares, holes included, drawn `inset` inside them with round corners.
    pub fn around(squares: &[Point], inset: i32, radius: i32) -> Self {
        let inside: HashSet<Point> = squares.iter().copied().collect();
        let mut traced = HashSet::new();
        let mut segments = Vec::new();
        let sides = squares.iter().flat_map(|&square| Direction::ALL.map(|side| (square, side)));
        for (mut square, mut side) in sides.filter(|(at, side)| !inside.contains(&at.step(*side))) {
            let ring_start = segments.len();
            // Follow the edge clockwise, with the squares on the right hand.
            while traced.insert((square, side)) {
                let heading = side.clockwise();
                let (ahead, diagonal) = (square.step(heading), square.step(heading).step(side));
                let edge = shifted(centre(square), side, SQUARE / 2 - inset);
                let (along, turn);
                (along, turn, square, side) = if !inside.contains(&ahead) {
                    (SQUARE / 2 - inset, heading.clockwise(), square, heading)
                } else if inside.contains(&diagonal) {
                    (SQUARE / 2 + inset, side, diagonal, heading.opposite())
                } else {
                    square = ahead;
                    continue;
                };
                let corner = shifted(edge, heading, along);
                let reach =
                    if segments.len() == ring_start { Segment::Move } else { Segment::Line };
                segments.push(reach(shifted(corner, heading, -radius)));
                segments.push(Segment::Curve(corner, shifted(corner, turn, radius)));
            }
            segments.extend((segments.len() > ring_start).then_some(Segment::Close));
        }
        Self::Path(segments)
    }

    pub fn filled(self, colour: Colour) -> Shape {
        Shape::Fill(self, colour)
    }

    pub fn stroked(self, colour: Colour, width: i32) -> Shape {
        Shape::Stroke { figure: self, colour, width, dashed: false }
    }

    pub fn dashed(self, colour: Colour, width: i32) -> Shape {
        Shape::Stroke { figure: self, colour, width, dashed: true }
    }
}

fn shifted(point: Point, direction: Direction, distance: i32) -> Point {
    let unit = Point { x: 0, y: 0 }.step(direction);
    point + Point { x: unit.x * distance, y: unit.y * distance }
}
