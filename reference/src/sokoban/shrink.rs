//! Small Sokoban levels, and the ways to make one smaller.

use gridjudge_puzzles::grid::{Direction, Grid, Point};
use gridjudge_puzzles::sokoban::{Collection, Game, Level, Metric, Square};

use super::aim::Aim;
use super::generate::Recipe;
use super::solver::prove;
use crate::shrink::{made, pick, without_each_line};
use crate::{Budget, Defect, Outcome, Report};

/// Width, height and the number of boxes.
const KINDS: [(usize, usize, usize); 7] =
    [(6, 5, 1), (5, 6, 1), (6, 6, 2), (7, 5, 2), (6, 7, 2), (7, 6, 3), (7, 7, 2)];

const MAX_POSITIONS: u64 = 200_000;

/// A square, and whether the player stands on it.
type Cell = (Square, bool);

const WALL: Cell = (Square { wall: true, goal: false, boxed: false }, false);

pub fn small_input(number: usize, seed: u64) -> Result<Option<Level>, Defect> {
    let (width, height, boxes) = KINDS[number % KINDS.len()];
    let recipe = Recipe { width, height, boxes, metric: Metric::MovesAndPushes };
    let level = made(&recipe, seed, 1, 2..=60)?.and_then(|mut levels| levels.pop());
    Ok(level.and_then(|level| {
        // The generator seldom starts the player on a goal.
        let starts = free_squares(&level).filter(|&point| level.squares()[point].goal).collect();
        let moved = pick(starts, seed, 0).filter(|_| number % 3 == 2);
        read(&drawn(&cells(&level, moved.unwrap_or(level.player()))))
    }))
}

pub fn smaller(level: &Level) -> Vec<Level> {
    let (all, interior) = (cells(level, level.player()), level.interior());
    let those = |wanted: fn(Square) -> bool| {
        level.squares().points().filter(move |&point| wanted(level.squares()[point]))
    };
    let mut grids: Vec<Grid<Cell>> = without_each_line(&all).map(|(grid, _)| grid).collect();
    for boxed in those(|square| square.boxed) {
        for goal in those(|square| square.goal) {
            let mut grid = all.clone();
            grid[boxed].0.boxed = false;
            grid[goal].0.goal = false;
            grids.push(grid);
        }
    }
    // A square becomes a wall, and whatever is on it goes to a neighbour.
    for point in interior.points().filter(|&point| interior[point]) {
        let (square, has_player) = all[point];
        for next in Direction::ALL.map(|direction| point.step(direction)) {
            let mut grid = all.clone();
            grid[point] = WALL;
            grid[next].0.boxed |= square.boxed;
            grid[next].0.goal |= square.goal;
            grid[next].1 |= has_player;
            grids.push(grid);
        }
    }
    let drawings = grids.iter().map(drawn).chain(later_positions(level).into_iter().rev());
    drawings.filter_map(|text| read(&text)).collect()
}

/// The positions along a best solution. They are no smaller, but may need less room.
fn later_positions(level: &Level) -> Vec<String> {
    let budget = Budget { positions: Some(MAX_POSITIONS), ..Budget::default() };
    let Ok(Report { outcome: Outcome::Optimal(solution), .. }) =
        prove(level, Aim::Best(Metric::MovesAndPushes), &budget)
    else {
        return Vec::new();
    };
    let (mut game, mut positions) = (Game::new(level), Vec::new());
    for step in solution.steps() {
        if game.step(step).is_ok_and(|pushes| pushes) {
            positions.push(game.draw());
        }
    }
    positions
}

fn drawn(grid: &Grid<Cell>) -> String {
    grid.draw(|point| grid[point].0.xsb(grid[point].1))
}

fn cells(level: &Level, player: Point) -> Grid<Cell> {
    level.squares().map(|point, square| (square, point == player))
}

fn free_squares(level: &Level) -> impl Iterator<Item = Point> {
    let interior = level.interior();
    interior.points().filter(move |&point| interior[point] && !level.squares()[point].boxed)
}

/// The level of a drawing, if it is one that needs a push.
fn read(text: &str) -> Option<Level> {
    Collection::parse(text).ok()?.only_level().ok().filter(|_| text.contains('$')).cloned()
}
