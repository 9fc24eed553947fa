//! How Rush Hour looks.

use super::{Board, Car, Cursor, EMPTY, GOAL_CAR, Metric, SIDE, WALL};
use crate::grid::{Direction, Point};
use crate::picture::thumbnail::{Paint, Sketch};
use crate::picture::{Colour, Figure, Piece, Pose, Remark, SQUARE, Scene, Shape, Stage, centre};
use crate::playback::Playback;

const HERE: Point = Point { x: 0, y: 0 };

impl Scene for Cursor<'_> {
    fn stage(&self) -> Stage {
        let board = self.game.board();
        let goal = Vec::from_iter(board.cars()[0].squares_at(board.goal()));
        // The exit is a gap in the frame, with an arrowhead outside it.
        let exit = |x, y| centre(goal[goal.len() - 1]) + Point { x: SQUARE / 2 + x, y };
        Stage {
            corners: [HERE, Point { x: SIDE as i32 - 1, y: SIDE as i32 - 1 }],
            first_number: 1,
            symbols: board
                .squares()
                .map(|_, symbol| if symbol == WALL { WALL } else { EMPTY }.into()),
            below: vec![
                Figure::around(&those(board, |_| true), -7, 12).filled(Colour::Wall),
                Figure::around(&those(board, |symbol| symbol != WALL), -1, 6).filled(Colour::Floor),
                Figure::lines(&[vec![exit(4, -18), exit(4, 18)]]).stroked(Colour::Floor, 14),
                Figure::lines(&[vec![exit(12, -10), exit(22, 0), exit(12, 10)]])
                    .stroked(Colour::Ink, 4),
                Figure::around(&goal, 6, 10).dashed(Colour::Faint, 2),
            ],
            pieces: board.cars().iter().copied().map(piece).collect(),
            above: Vec::new(),
        }
    }

    fn poses(&self) -> Vec<Pose> {
        let places = self.game.places().iter().enumerate();
        places
            .map(|(car, &place)| Pose { place, on_goal: car == 0 && self.game.is_solved() })
            .collect()
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        Metric::ALL.iter().map(|&metric| (metric.name(), self.game.cost(metric))).collect()
    }

    fn next_route(&self) -> Option<(usize, Vec<Point>)> {
        let next = *self.replay.moves.get(self.played() as usize)?;
        let index = self.game.board().car_named(next.car)?;
        let way = Vec::from_iter(self.game.way(index, next));
        let places = way[1..].iter().map(|&square| self.game.places()[index] + (square - way[0]));
        Some((index, places.collect()))
    }

    fn ending(&self) -> Remark {
        Remark::ending(self, "move", self.replay.illegal.as_ref(), self.replay.game.is_solved())
    }
}

/// Car `A` is told from the others by a heavy rim and a ring, not by its colour alone.
fn piece(car: Car) -> Piece {
    let (squares, is_goal_car) = (Vec::from_iter(car.squares_at(HERE)), car.name == GOAL_CAR);
    let half = (car.length as i32 - 1) * SQUARE / 2;
    // From the car's middle, along its axis and across it.
    let at = |along: i32, across: i32| {
        centre(HERE)
            + match car.forward {
                Direction::Right => Point { x: half + along, y: across },
                _ => Point { x: across, y: half + along },
            }
    };
    let windows = [-half - 2, half + 2].map(|along| vec![at(along, -12), at(along, 12)]);
    let look = |fill, ink| {
        let body = Figure::around(&squares, 4, 14);
        let mut shapes = vec![
            body.clone().filled(fill),
            body.stroked(Colour::Ink, if is_goal_car { 3 } else { 1 }),
            Figure::lines(&windows).stroked(Colour::White, 9),
            Shape::Text { at: at(0, 0), size: 20, colour: ink, text: char::from(car.name).into() },
        ];
        shapes.extend(is_goal_car.then(|| Figure::Circle(at(0, 0), SQUARE / 4).stroked(ink, 2)));
        shapes
    };
    let looks = match is_goal_car {
        true => vec![look(Colour::Amber, Colour::Ink), look(Colour::Blue, Colour::White)],
        false => vec![look(Colour::Sky, Colour::Ink)],
    };
    Piece { squares, symbols: [car.name.into(); 2], looks }
}

pub(super) fn thumbnail(board: &Board) -> String {
    let joined = |a: Point, b: Point| board.squares()[a] == board.squares()[b];
    let mut sketch = Sketch::new(SIDE, SIDE);
    sketch.blocks(Paint::Floor, &those(board, |_| true), 0, |_, _| true);
    sketch.blocks(Paint::Wall, &those(board, |symbol| symbol == WALL), 1, joined);
    sketch.blocks(Paint::Tile, &those(board, |symbol| matches!(symbol, b'B'..=b'Z')), 3, joined);
    sketch.blocks(Paint::Hero, &those(board, |symbol| symbol == GOAL_CAR), 3, joined);
    sketch.dots(Paint::Goal, &Vec::from_iter(board.cars()[0].squares_at(board.goal())), 3);
    sketch.finish()
}

fn those(board: &Board, wanted: fn(u8) -> bool) -> Vec<Point> {
    board.squares().points().filter(|&point| wanted(board.squares()[point])).collect()
}
