//! Where the board, its numbers and the captions go.

use super::film::{Film, Frame, Stage};
use super::shape::{Colour, SQUARE, Shape, centre};
use crate::grid::Point;

const MARGIN: i32 = 32;
const TEXT_SIZE: i32 = 14;
/// The longest side of a picture, in pixels.
const MAX_PIXELS: f32 = 1000.0;
/// The width of a character, as a part of its size.
pub const CHARACTER_WIDTH: f32 = 0.6;

pub struct Layout {
    pub corner: Point,
    pub size: Point,
    /// The middle of the first line under the board.
    caption_at: Point,
    text_size: i32,
}

impl Layout {
    pub fn bare(stage: &Stage) -> Self {
        let margin = Point { x: SQUARE / 2 + MARGIN, y: SQUARE / 2 + MARGIN };
        let corner = centre(stage.corners[0]) - margin;
        let size = centre(stage.corners[1]) + margin - corner;
        let caption_at = corner + Point { x: size.x / 2, y: size.y };
        // A large board is scaled down, and its captions must stay legible.
        Self { corner, size, caption_at, text_size: TEXT_SIZE.max(size.x.max(size.y) / 60) }
    }

    /// With room for two lines of text.
    pub fn captioned(film: &Film) -> Self {
        let mut layout = Self::bare(&film.stage);
        let lengths = film.frames.iter().map(|frame| frame.caption().len().max(frame.note.len()));
        let characters = lengths.max().unwrap_or(0) + 4;
        let text_width = (characters as f32 * CHARACTER_WIDTH) as i32 * layout.text_size;
        let widening = (text_width - layout.size.x).max(0) / 2;
        layout.corner.x -= widening;
        layout.size = layout.size + Point { x: 2 * widening, y: 3 * layout.text_size };
        layout
    }

    /// Pixels for each unit.
    pub fn scale(&self) -> f32 {
        (MAX_PIXELS / self.size.x.max(self.size.y) as f32).min(1.0)
    }

    pub fn pixels(&self) -> [u16; 2] {
        [self.size.x, self.size.y].map(|side| (side as f32 * self.scale()).ceil() as u16)
    }

    pub fn caption(&self, frame: &Frame) -> Shape {
        self.line(0, Colour::Wall, frame.caption())
    }

    pub fn note(&self, frame: &Frame) -> Shape {
        self.line(1, Colour::Ink, frame.note.clone())
    }

    fn line(&self, number: i32, colour: Colour, text: String) -> Shape {
        let at = self.caption_at + Point { x: 0, y: number * self.text_size * 3 / 2 };
        Shape::Text { at, size: self.text_size, colour, text }
    }
}

/// What lies under the pieces: the board, and the numbers that messages use for rows and columns.
pub fn backdrop(stage: &Stage) -> Vec<Shape> {
    let [first, last] = stage.corners;
    let edge = centre(first) - Point { x: SQUARE / 2 + 19, y: SQUARE / 2 + 19 };
    let columns = (first.x..=last.x).map(|x| (x, Point { x: centre(Point { x, y: 0 }).x, ..edge }));
    let rows = (first.y..=last.y).map(|y| (y, Point { y: centre(Point { x: 0, y }).y, ..edge }));
    let numbers = columns.chain(rows).map(|(index, at)| {
        let text = (index + stage.first_number).to_string();
        Shape::Text { at, size: 12, colour: Colour::Faint, text }
    });
    stage.below.iter().cloned().chain(numbers).collect()
}
