//! A level as the site shows it before any step.

use serde_json::{Value, json};

use super::Level;
use crate::grid::{Grid, Point};
use crate::picture::thumbnail::{Paint, Sketch};

/// The symbol of a square that is not drawn.
const OUTSIDE: char = '_';

pub(super) fn for_game(level: &Level) -> Value {
    let symbols = symbols(level);
    json!({"rows": symbols.draw(|point| symbols[point]).lines().collect::<Vec<_>>()})
}

pub(super) fn thumbnail(level: &Level) -> String {
    let symbols = symbols(level);
    let those = |wanted: &str| -> Vec<Point> {
        symbols.points().filter(|&point| wanted.contains(symbols[point])).collect()
    };
    let mut sketch = Sketch::new(symbols.width(), symbols.height());
    sketch.blocks(Paint::Floor, &those(" .$*@+"), 0, |_, _| true);
    sketch.blocks(Paint::Wall, &those("#"), 1, |_, _| true);
    sketch.blocks(Paint::Hero, &those("$*"), 4, |_, _| false);
    sketch.dots(Paint::Player, &those("@+"), 7);
    sketch.dots(Paint::Goal, &those(".*+"), 3);
    sketch.finish()
}

/// The level's XSB symbols, without its margins and the walls that only pad it.
fn symbols(level: &Level) -> Grid<char> {
    let (squares, interior) = (level.squares(), level.interior());
    let is_in_play = |point| {
        squares.get(point).is_some_and(|square| interior[point] || square.boxed || square.goal)
    };
    let is_shown = |&point: &Point| {
        let mut around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| point + Point { x, y }));
        is_in_play(point) || (squares[point].wall && around.any(is_in_play))
    };
    let shown: Vec<Point> = squares.points().filter(is_shown).collect();
    let left = shown.iter().map(|point| point.x).min().unwrap_or(0);
    let corner = Point { x: left, y: shown[0].y };
    let width = shown.iter().map(|point| point.x - left + 1).max().unwrap_or(0);
    let height = shown[shown.len() - 1].y - corner.y + 1;
    let mut symbols = Grid::filled(width as usize, height as usize, OUTSIDE);
    for point in shown {
        symbols[point - corner] = squares[point].xsb(point == level.player());
    }
    symbols
}
