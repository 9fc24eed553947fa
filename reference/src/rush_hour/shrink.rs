//! Small Rush Hour inputs, and the ways to make one smaller.

use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::rush_hour::{Board, EMPTY, Metric, Replay, WALL};

use super::generate::Recipe;
use super::solver::solve;
use crate::shrink::{made, pick};
use crate::{Budget, Defect};

/// The most cars, and the number of walls.
const KINDS: [(usize, usize); 7] = [(3, 0), (4, 0), (5, 1), (7, 0), (9, 1), (11, 0), (13, 2)];
const MAX_BOARDS: usize = 3;

pub fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Board>>, Defect> {
    let (cars, walls) = KINDS[number % KINDS.len()];
    let recipe = Recipe { cars, walls, metric: Metric::Moves };
    let Some(mut boards) = made(&recipe, seed, 1 + number % MAX_BOARDS, 2..=cars as u32)? else {
        return Ok(None);
    };
    // The generator makes no board that starts solved or has no solution, but one more wall may.
    for (index, board) in (0..).zip(&mut boards) {
        let free = board.squares().points().filter(|&point| board.squares()[point] == EMPTY);
        let changed = match pick(Vec::from_iter(0..8), seed, 2 * index) {
            Some(0) => {
                let outcome = solve(board, Metric::Moves, &Budget::default())?.outcome;
                outcome.solution().map(|moves| Replay::of_moves(board, moves).game.position())
            }
            Some(1 | 2) => pick(free.collect(), seed, 2 * index + 1)
                .and_then(|at| with(board, WALL, |point| point == at)),
            _ => None,
        };
        if let Some(changed) = changed {
            *board = changed;
        }
    }
    Ok(Some(boards))
}

/// The board without each car, and then without each wall and each end of a long car.
pub fn smaller(board: &Board) -> Vec<Board> {
    let squares = board.squares();
    let cars =
        board.cars().iter().map(|car| with(board, EMPTY, |point| squares[point] == car.name));
    let filled = squares.points().filter(|&point| squares[point] != EMPTY);
    cars.chain(filled.map(|gone| with(board, EMPTY, |point| point == gone))).flatten().collect()
}

/// The board with a symbol on some squares, if that obeys the rules.
fn with(board: &Board, symbol: u8, is_chosen: impl Fn(Point) -> bool) -> Option<Board> {
    Board::new(board.squares().map(|point, old| if is_chosen(point) { symbol } else { old })).ok()
}
