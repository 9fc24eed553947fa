//! How Klotski looks.

use super::{Cursor, EMPTY, Metric, Tile, WALL};
use crate::grid::Point;
use crate::picture::{Colour, Figure, Piece, Pose, Remark, SQUARE, Scene, Shape, Stage, centre};

/// A move with more legs than this is shown as a jump.
const MAX_ROUTE: usize = 64;

impl Scene for Cursor<'_> {
    fn stage(&self) -> Stage {
        let board = self.game.board();
        let squares = board.squares();
        let field: Vec<Point> = squares.points().collect();
        let floor: Vec<Point> = squares.points().filter(|&point| squares[point] != WALL).collect();
        let goal_shape = &board.tiles()[board.goal_tile()].shape;
        let goal: Vec<Point> = goal_shape.iter().map(|&offset| board.goal() + offset).collect();
        let pieces = board.tiles().iter().enumerate();
        Stage {
            corners: [field[0], field[field.len() - 1]],
            first_number: 0,
            symbols: squares.map(|_, symbol| if symbol == WALL { WALL } else { EMPTY }.into()),
            below: vec![
                Figure::around(&field, -7, 12).filled(Colour::Wall),
                Figure::around(&floor, -1, 6).filled(Colour::Floor),
            ],
            pieces: pieces.map(|(index, tile)| piece(tile, index == board.goal_tile())).collect(),
            above: vec![Figure::around(&goal, 9, 6).dashed(Colour::Ink, 2)],
        }
    }

    fn poses(&self) -> Vec<Pose> {
        let arrived = self.game.is_solved().then(|| self.game.board().goal_tile());
        let places = self.game.places().iter().enumerate();
        places.map(|(tile, &place)| Pose { place, on_goal: Some(tile) == arrived }).collect()
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        Metric::ALL.iter().map(|&metric| (metric.name(), self.game.cost(metric))).collect()
    }

    fn next_route(&self) -> Option<(usize, Vec<Point>)> {
        self.route(MAX_ROUTE)
    }

    fn ending(&self) -> Remark {
        Remark::ending(self, "move", self.replay.illegal.as_ref(), self.replay.game.is_solved())
    }
}

/// The goal tile is told from the others by a heavy rim and a ring, not by its colour alone.
fn piece(tile: &Tile, is_goal_tile: bool) -> Piece {
    let name = char::from(tile.name);
    let at = centre(Point { x: 0, y: 0 });
    let look = |fill, ink| {
        let body = Figure::around(&tile.shape, 3, 8);
        let mut shapes = vec![
            body.clone().filled(fill),
            body.stroked(Colour::Ink, if is_goal_tile { 3 } else { 1 }),
        ];
        if is_goal_tile {
            shapes.push(Figure::Circle(at, SQUARE / 4).stroked(ink, 2));
        }
        shapes.push(Shape::Text { at, size: 20, colour: ink, text: name.into() });
        shapes
    };
    let looks = match is_goal_tile {
        true => vec![look(Colour::Amber, Colour::Ink), look(Colour::Blue, Colour::White)],
        false => vec![look(Colour::Sky, Colour::Ink)],
    };
    Piece { squares: tile.shape.clone(), symbols: [name; 2], looks }
}
