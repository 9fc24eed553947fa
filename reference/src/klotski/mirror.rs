//! Finds a reflection under which a puzzle is the same puzzle.
//!
//! It must map walls to walls, the goal tile at its goal to itself, and each other kind to a kind
//! with as many tiles. Then it maps moves to moves and solved positions to solved ones, so a
//! position and its image are equally far from the goal. The start need not be symmetric.

use gridjudge_puzzles::grid::Point;

use super::layout::{GOAL_TILE, Layout, Place};

/// A symmetry of the puzzle that is its own inverse.
pub struct Mirror {
    /// For each kind, the kind of its image.
    pub kinds: Vec<usize>,
    /// For each kind and each place where it fits, the place of its image.
    pub places: Vec<Vec<Place>>,
}

impl Mirror {
    pub fn find(layout: &Layout) -> Option<Self> {
        let last = layout.points().last()?;
        let reflections: [&dyn Fn(Point) -> Point; 5] = [
            &|Point { x, y }| Point { x: last.x - x, y },
            &|Point { x, y }| Point { x, y: last.y - y },
            &|Point { x, y }| Point { x: y, y: x },
            &|Point { x, y }| Point { x: last.y - y, y: last.x - x },
            &|point| last - point,
        ];
        reflections.into_iter().find_map(|reflect| Self::of(layout, reflect))
    }

    fn of(layout: &Layout, reflect: &dyn Fn(Point) -> Point) -> Option<Self> {
        let mut moves_a_square = false;
        for (square, point) in layout.points().enumerate() {
            let image = layout.place_at(reflect(point))?;
            if layout.floor[image] != layout.floor[square] {
                return None;
            }
            moves_a_square |= image != square;
        }
        let mut mirror = Self { kinds: Vec::new(), places: Vec::new() };
        for (number, kind) in layout.kinds.iter().enumerate() {
            let mut squares = kind.shape.clone();
            squares.sort_by_key(|&square| (reflect(square).y, reflect(square).x));
            let first = squares[0];
            let shape: Vec<Point> =
                squares.iter().map(|&square| reflect(square) - reflect(first)).collect();
            mirror.kinds.push(layout.kinds.iter().enumerate().position(|(other, image)| {
                (other == GOAL_TILE) == (number == GOAL_TILE)
                    && image.shape == shape
                    && image.tiles.len() == kind.tiles.len()
            })?);
            let image = |place| layout.place_at(reflect(place + first)).unwrap_or(0) as Place;
            mirror.places.push(layout.points().map(image).collect());
        }
        let keeps_goal = mirror.places[GOAL_TILE][usize::from(layout.goal)] == layout.goal;
        (moves_a_square && keeps_goal).then_some(mirror)
    }
}
