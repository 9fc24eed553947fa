//! A board as the site shows it before any move.

use serde_json::{Value, json};

use super::{Board, EMPTY, Game, WALL};
use crate::grid::Point;
use crate::picture::thumbnail::{Paint, Sketch};

pub(super) fn for_game(board: &Board) -> Value {
    json!({
        "rows": Game::new(board).draw().lines().collect::<Vec<_>>(),
        "goal_tile": char::from(board.tiles()[board.goal_tile()].name),
        "goal": {"x": board.goal().x, "y": board.goal().y},
    })
}

pub(super) fn thumbnail(board: &Board) -> String {
    let (squares, hero) = (board.squares(), &board.tiles()[board.goal_tile()]);
    let joined = |a: Point, b: Point| squares.get(a) == squares.get(b);
    let those = |wanted: &dyn Fn(u8) -> bool| -> Vec<Point> {
        squares.points().filter(|&point| wanted(squares[point])).collect()
    };
    let mut sketch = Sketch::new(squares.width(), squares.height());
    sketch.blocks(Paint::Floor, &those(&|_| true), 0, |_, _| true);
    sketch.blocks(Paint::Wall, &those(&|symbol| symbol == WALL), 1, joined);
    let plain = those(&|symbol| ![EMPTY, WALL, hero.name].contains(&symbol));
    sketch.blocks(Paint::Tile, &plain, 3, joined);
    sketch.blocks(Paint::Hero, &those(&|symbol| symbol == hero.name), 3, joined);
    let goal: Vec<Point> = hero.shape.iter().map(|&offset| board.goal() + offset).collect();
    sketch.dots(Paint::Goal, &goal, 3);
    sketch.finish()
}
