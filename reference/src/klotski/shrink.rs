//! Small Klotski inputs, and the ways to make one smaller.

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::klotski::{Board, EMPTY, Metric, WALL, parse_boards};

use super::generate::Recipe;
use crate::Defect;
use crate::shrink::{made, pick, without_each_line};

/// Width, height, whether with polyominoes, and the number of walls.
const KINDS: [(usize, usize, bool, usize); 8] = [
    (3, 2, false, 0),
    (3, 3, false, 0),
    (3, 4, true, 0),
    (4, 3, false, 1),
    (4, 4, false, 0),
    (4, 4, true, 1),
    (5, 3, true, 0),
    (4, 5, false, 0),
];
const MAX_BOARDS: usize = 3;

pub fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Board>>, Defect> {
    let (width, height, polyominoes, walls) = KINDS[number % KINDS.len()];
    let recipe = Recipe { width, height, polyominoes, walls, metric: Metric::Moves };
    let Some(mut boards) = made(&recipe, seed, 1 + number % MAX_BOARDS, 1..=30)? else {
        return Ok(None);
    };
    // The generator makes no board that starts solved or has no solution, but another goal may.
    for (index, board) in (0..).zip(&mut boards) {
        let goals = board.squares().points();
        let others = goals.filter_map(|goal| rebuilt(board, board.squares(), goal)).collect();
        if pick(vec![true, false, false], seed, 2 * index) == Some(true) {
            *board = pick(others, seed, 2 * index + 1).expect("its own goal is among them");
        }
    }
    Ok(Some(boards))
}

/// None of them has a wall or a polyomino unless the board has, since a problem may rule those out.
pub fn smaller(board: &Board) -> Vec<Board> {
    let (squares, goal) = (board.squares(), board.goal());
    let cleared = |gone: &dyn Fn(Point, u8) -> bool| {
        let squares = squares.map(|point, symbol| if gone(point, symbol) { EMPTY } else { symbol });
        rebuilt(board, &squares, goal)
    };
    let mut boards = Vec::new();
    for (narrower, towards) in without_each_line(squares) {
        boards.extend([goal, goal + towards].map(|goal| rebuilt(board, &narrower, goal)));
    }
    boards.extend(board.tiles().iter().map(|tile| cleared(&|_, symbol| symbol == tile.name)));
    let filled = squares.points().filter(|&point| squares[point] != EMPTY);
    let (walls, others): (Vec<_>, Vec<_>) = filled.partition(|&point| squares[point] == WALL);
    boards.extend(walls.into_iter().chain(others).map(|gone| cleared(&|point, _| point == gone)));
    // Last, since they are many: a line may go only if the goal moves too.
    for (narrower, _) in without_each_line(squares) {
        boards.extend(Direction::ALL.map(|way| rebuilt(board, &narrower, goal.step(way))));
    }
    let is_no_stranger = |other: &Board| has_polyomino(board) || !has_polyomino(other);
    boards.into_iter().flatten().filter(is_no_stranger).collect()
}

fn has_polyomino(board: &Board) -> bool {
    board.tiles().iter().any(|tile| {
        let last = tile.shape[tile.shape.len() - 1];
        let is_inside = |point: &Point| (0..=last.x).contains(&point.x);
        !tile.shape.iter().all(is_inside) || tile.shape.len() as i32 != (last.x + 1) * (last.y + 1)
    })
}

/// The board with other squares and another goal, if that obeys the rules.
fn rebuilt(board: &Board, squares: &Grid<u8>, goal: Point) -> Option<Board> {
    let (width, height) = (squares.width(), squares.height());
    let name = char::from(board.tiles()[board.goal_tile()].name);
    let rows = squares.draw(|point| squares[point].into());
    parse_boards(&format!("field {width} by {height} ; move {name} to {goal}\n{rows}")).ok()?.pop()
}
