//! Small pictures of boards. Each part has a colour of its own, and a class by which a page's
//! stylesheet can give it another.

use std::collections::HashSet;

use crate::grid::Point;

const SQUARE: i32 = 20;
/// Half the width of the stroke that rounds the corners of blocks.
const ROUNDING: i32 = 2;

#[derive(Clone, Copy)]
pub(crate) enum Paint {
    Floor,
    Wall,
    Tile,
    /// What must reach a goal.
    Hero,
    Goal,
    Player,
}

impl Paint {
    fn attributes(self) -> String {
        let (class, colour) = match self {
            Self::Floor => ("floor", "#ece7dc"),
            Self::Wall => ("wall", "#5b6577"),
            Self::Tile => ("tile", "#9cc3e4"),
            Self::Hero => ("hero", "#f0a93c"),
            Self::Goal => ("goal", "#12805c"),
            Self::Player => ("player", "#3f6fe0"),
        };
        format!(r#"class="thumbnail-{class}" color="{colour}" fill="currentColor""#)
    }
}

pub(crate) struct Sketch(String);

impl Sketch {
    pub fn new(columns: usize, rows: usize) -> Self {
        let [width, height] = [columns, rows].map(|side| side as i32 * SQUARE + 2 * ROUNDING);
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"thumbnail\" aria-hidden=\"true\" \
             viewBox=\"-{ROUNDING} -{ROUNDING} {width} {height}\" stroke-linejoin=\"round\" \
             stroke-width=\"{}\">",
            2 * ROUNDING
        ))
    }

    /// Squares drawn `inset` inside their edges, and merged with the neighbours that they join.
    pub fn blocks(
        &mut self,
        paint: Paint,
        squares: &[Point],
        inset: i32,
        joins: impl Fn(Point, Point) -> bool,
    ) {
        let all: HashSet<&Point> = squares.iter().collect();
        let mut path = String::new();
        for &square in squares {
            let reaches = |x, y| {
                let other = square + Point { x, y };
                all.contains(&other) && joins(square, other)
            };
            let spans = match (reaches(1, 0), reaches(0, 1), reaches(1, 1)) {
                (true, true, true) => &[(2, 2)][..],
                (true, true, false) => &[(2, 1), (1, 2)],
                (right, below, _) => &[(1 + i32::from(right), 1 + i32::from(below))],
            };
            for (columns, rows) in spans {
                let [x, y] = [square.x, square.y].map(|at| at * SQUARE + inset);
                let [width, height] = [columns, rows].map(|span| span * SQUARE - 2 * inset);
                path += &format!("M{x} {y}h{width}v{height}h-{width}z");
            }
        }
        if !path.is_empty() {
            self.0 +=
                &format!(r#"<path {} stroke="currentColor" d="{path}"/>"#, paint.attributes());
        }
    }

    pub fn dots(&mut self, paint: Paint, squares: &[Point], radius: i32) {
        self.0 += &format!("<g {}>", paint.attributes());
        for square in squares {
            let [x, y] = [square.x, square.y].map(|at| at * SQUARE + SQUARE / 2);
            self.0 += &format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#);
        }
        self.0 += "</g>";
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }
}
