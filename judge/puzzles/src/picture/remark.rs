//! What a picture says about one moment: a few words, and marks on the board.

use super::shape::{Colour, Figure, SQUARE, Shape, centre};
use crate::grid::Point;
use crate::playback::Playback;
use crate::variant::Illegal;

/// A comment on the position after some number of moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub after: u64,
    pub text: String,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A line from the first square to a cross on the second.
    Collision([Point; 2]),
    /// An arrow through these squares, of which there are at least two.
    Advice(Vec<Point>),
    /// An exclamation mark on a box.
    Stuck(Point),
}

impl Remark {
    /// How a solution ends. `noun` is what the puzzle calls one move.
    pub(crate) fn ending(
        playback: &impl Playback,
        noun: &str,
        illegal: Option<&Illegal>,
        is_solved: bool,
    ) -> Self {
        let text = match illegal {
            Some(illegal) => format!("{noun} {} is illegal", illegal.step),
            None if is_solved => "solved".to_owned(),
            None if playback.length() == 0 => String::new(),
            None => "not solved".to_owned(),
        };
        let marks = illegal.and_then(|illegal| illegal.collision).map(Mark::Collision);
        Self { after: playback.length(), text, marks: marks.into_iter().collect() }
    }
}

impl Mark {
    /// The square that it is about, and a character that stands for it in text.
    pub fn symbol(&self) -> (Point, char) {
        match self {
            Self::Collision([_, at]) => (*at, 'X'),
            Self::Advice(squares) => (squares[squares.len() - 1], '<'),
            Self::Stuck(at) => (*at, '!'),
        }
    }

    /// A collision outside the `corners` of the board is drawn on its rim.
    pub(super) fn shapes(&self, corners: [Point; 2]) -> Vec<Shape> {
        match self {
            Self::Collision([from, at]) => {
                let rim = Point { x: 32, y: 32 };
                let (low, high) = (centre(corners[0]) - rim, centre(corners[1]) + rim);
                let Point { x, y } = off_centre(*at, centre(*from), SQUARE / 2 - 4);
                let at = Point { x: x.clamp(low.x, high.x), y: y.clamp(low.y, high.y) };
                let stroke = |x, y| vec![at - Point { x, y }, at + Point { x, y }];
                let mut shapes = haloed(&[vec![off_centre(*from, at, 20), at]], Colour::Alarm);
                shapes.extend(badge(at, 13));
                shapes
                    .push(Figure::lines(&[stroke(5, 5), stroke(5, -5)]).stroked(Colour::White, 4));
                shapes
            }
            Self::Advice(squares) => {
                let mut shaft: Vec<Point> = squares.iter().copied().map(centre).collect();
                shaft[0] = off_centre(squares[0], shaft[1], 20);
                let tip = shaft[shaft.len() - 1];
                let Point { x, y } = squares[squares.len() - 2] - squares[squares.len() - 1];
                let barb =
                    |side: i32| tip + Point { x: 11 * (x + side * y), y: 11 * (y + side * x) };
                haloed(&[shaft, vec![barb(1), tip, barb(-1)]], Colour::Ink)
            }
            Self::Stuck(square) => {
                let at = |y| centre(*square) + Point { x: 17, y: y - 17 };
                let mut shapes = vec![Figure::around(&[*square], 3, 7).stroked(Colour::Alarm, 5)];
                shapes.extend(badge(at(0), 11));
                shapes.push(Figure::lines(&[vec![at(-6), at(1)]]).stroked(Colour::White, 3));
                shapes.push(Figure::Circle(at(6), 2).filled(Colour::White));
                shapes
            }
        }
    }
}

/// Marks keep off the middle of a square, where a letter or a face is.
fn off_centre(square: Point, towards: Point, distance: i32) -> Point {
    let Point { x, y } = towards - centre(square);
    let length = x.abs().max(y.abs()).max(1);
    centre(square) + Point { x: distance * x / length, y: distance * y / length }
}

/// Lines that show on light and dark squares alike.
fn haloed(lines: &[Vec<Point>], colour: Colour) -> Vec<Shape> {
    vec![Figure::lines(lines).stroked(Colour::White, 9), Figure::lines(lines).stroked(colour, 5)]
}

fn badge(at: Point, radius: i32) -> [Shape; 2] {
    [
        Figure::Circle(at, radius + 2).filled(Colour::White),
        Figure::Circle(at, radius).filled(Colour::Alarm),
    ]
}
