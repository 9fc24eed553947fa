//! How Sokoban looks.

use super::{Cursor, Metric, Square};
use crate::grid::{Grid, Point};
use crate::picture::{Colour, Figure, Piece, Pose, Remark, Scene, Shape, Stage, centre};

const HERE: Point = Point { x: 0, y: 0 };

impl Scene for Cursor<'_> {
    fn stage(&self) -> Stage {
        let squares = self.game.squares();
        let interior = self.recording.level().interior();
        let those = |wanted: &dyn Fn(Point, Square) -> bool| -> Vec<Point> {
            squares.points().filter(|&point| wanted(point, squares[point])).collect()
        };
        let shown = those(&|point, square| match square.wall {
            true => borders_floor(squares, point),
            false => interior[point] || square.boxed || square.goal,
        });
        let (walls, floor): (Vec<Point>, _) = shown.iter().partition(|&&point| squares[point].wall);
        let corner = |pick: fn(i32, i32) -> i32| {
            shown.iter().fold(shown[0], |a, b| Point { x: pick(a.x, b.x), y: pick(a.y, b.y) })
        };
        let mut below = vec![
            Figure::around(&floor, -8, 0).filled(Colour::Floor),
            Figure::around(&walls, 0, 8).filled(Colour::Wall),
        ];
        below.extend(those(&|_, square| square.goal).into_iter().flat_map(goal));
        Stage {
            corners: [corner(i32::min), corner(i32::max)],
            first_number: 1,
            symbols: squares.map(|_, square| Square { boxed: false, ..square }.xsb(false)),
            below,
            pieces: self.boxes.iter().map(|_| crate_piece()).chain([player()]).collect(),
            above: Vec::new(),
        }
    }

    fn poses(&self) -> Vec<Pose> {
        let places = self.boxes.iter().copied().chain([self.game.player()]);
        places.map(|place| Pose { place, on_goal: self.game.squares()[place].goal }).collect()
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        let score = self.game.cost(Metric::MovesAndPushes);
        vec![
            ("moves", self.game.moves()),
            ("pushes", self.game.pushes()),
            ("moves + pushes", score),
        ]
    }

    fn ending(&self) -> Remark {
        let replay = &self.recording.replay;
        Remark::ending(self, "step", replay.illegal.as_ref(), replay.game.is_solved())
    }
}

/// Walls that only pad a map are not drawn.
fn borders_floor(squares: &Grid<Square>, wall: Point) -> bool {
    let mut around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| wall + Point { x, y }));
    around.any(|point| squares.get(point).is_some_and(|square| !square.wall))
}

/// Wider than the player, so that it shows under their feet.
fn goal(square: Point) -> [Shape; 2] {
    [
        Figure::around(&[square], 6, 6).dashed(Colour::Blue, 2),
        Figure::Circle(centre(square), 6).filled(Colour::Blue),
    ]
}

/// Light and slatted; on a goal, dark with a tick.
fn crate_piece() -> Piece {
    let body = Figure::around(&[HERE], 5, 6);
    let look = |fill, emblem: Shape| {
        vec![body.clone().filled(fill), body.clone().stroked(Colour::Ink, 2), emblem]
    };
    let slats = [19, 28, 37].map(|y| vec![Point { x: 15, y }, Point { x: 41, y }]);
    let tick = [(17, 29), (25, 37), (39, 20)].map(|(x, y)| Point { x, y });
    let looks = vec![
        look(Colour::Amber, Figure::lines(&slats).stroked(Colour::Ink, 2)),
        look(Colour::Blue, Figure::lines(&[tick.to_vec()]).stroked(Colour::White, 5)),
    ];
    Piece { squares: vec![HERE], symbols: ['$', '*'], looks }
}

fn player() -> Piece {
    let at = |x, y| centre(HERE) + Point { x, y };
    let smile = vec![at(-7, 5), at(-3, 8), at(3, 8), at(7, 5)];
    let face = vec![
        Figure::Circle(at(0, 0), 18).filled(Colour::White),
        Figure::Circle(at(0, 0), 18).stroked(Colour::Ink, 3),
        Figure::Circle(at(-6, -4), 3).filled(Colour::Ink),
        Figure::Circle(at(6, -4), 3).filled(Colour::Ink),
        Figure::lines(&[smile]).stroked(Colour::Ink, 2),
    ];
    Piece { squares: vec![HERE], symbols: ['@', '+'], looks: vec![face] }
}
