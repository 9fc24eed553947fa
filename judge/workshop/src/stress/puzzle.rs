//! What `stress` knows of a puzzle: how to make its inputs, and how to make one smaller.

use std::ops::RangeInclusive;
use std::time::Duration;

use gridjudge_grading::checker::Checker;
use gridjudge_grading::problem::generation::salted;
use gridjudge_puzzles::grid::{Grid, Point};
use gridjudge_reference::Defect;
use gridjudge_reference::generate::{Order, Patience};

use super::{klotski, sokoban};

static PUZZLES: [Puzzle; 2] = [
    Puzzle { name: "klotski", fresh: klotski::fresh, smaller: klotski::smaller },
    Puzzle { name: "sokoban", fresh: sokoban::fresh, smaller: sokoban::smaller },
];

pub struct Puzzle {
    name: &'static str,
    /// The input with this number and seed. The first ones are the smallest.
    pub fresh: fn(usize, u64, &Checker) -> Result<Option<String>, Defect>,
    /// Inputs that obey the rules and are one step smaller, the greatest steps first.
    pub smaller: fn(&str, &Checker) -> Vec<String>,
}

impl Puzzle {
    pub fn of(checker: &Checker) -> Option<&'static Self> {
        PUZZLES.iter().find(|puzzle| Some(puzzle.name) == checker.puzzle())
    }
}

pub fn order(seed: u64, count: usize, costs: RangeInclusive<u32>) -> Order {
    Order { seed, count, costs, threads: 1, patience: Patience::Each(Duration::from_secs(20)) }
}

/// One of the items. Each `draw` of a seed is independent of its others.
pub fn pick<T>(items: Vec<T>, seed: u64, draw: u64) -> Option<T> {
    let index = (salted(draw, seed) as usize).checked_rem(items.len())?;
    items.into_iter().nth(index)
}

/// The grid without each column and each row in turn, with the shift of what lay beyond that line.
pub fn without_each_line<T: Copy>(grid: &Grid<T>) -> impl Iterator<Item = (Grid<T>, Point)> {
    let (width, height) = (grid.width(), grid.height());
    let columns = (0..width as i32).map(move |gone| {
        let rest = Grid::filled(width - 1, height, ());
        let rest = rest.map(|Point { x, y }, ()| grid[Point { x: x + i32::from(x >= gone), y }]);
        (rest, Point { x: -1, y: 0 })
    });
    let rows = (0..height as i32).map(move |gone| {
        let rest = Grid::filled(width, height - 1, ());
        let rest = rest.map(|Point { x, y }, ()| grid[Point { x, y: y + i32::from(y >= gone) }]);
        (rest, Point { x: 0, y: -1 })
    });
    columns.chain(rows)
}

#[cfg(test)]
mod tests {
    use gridjudge_grading::Content;
    use gridjudge_grading::checker::PuzzleChecker;
    use gridjudge_reference::builtin::BUILTINS;

    use super::*;

    /// First the length, and then the squares that are in play.
    fn size(puzzle: &Puzzle, input: &str) -> (usize, usize) {
        let idle = if puzzle.name == "klotski" { "." } else { "#1" };
        let weight = |symbol| match symbol {
            '$' | '*' | '2' | '5' => 2,
            _ => usize::from(!idle.contains(symbol)),
        };
        (input.len(), input.chars().map(weight).sum())
    }

    #[test]
    fn fresh_and_shrunk_inputs_obey_the_rules_and_shrinking_ends() {
        for (builtin, seed) in BUILTINS.iter().flat_map(|builtin| (0..8).map(move |n| (builtin, n)))
        {
            let checker =
                Checker::Puzzle(PuzzleChecker { builtin, metric: 0, requires_optimal: true });
            let puzzle = Puzzle::of(&checker).unwrap();
            let first = (puzzle.fresh)(seed as usize, seed, &checker).unwrap().unwrap();
            let (mut input, mut steps) = (first.clone(), 0);
            loop {
                checker.validate_input(&Content::Bytes(input.clone().into())).unwrap();
                let mut smaller = (puzzle.smaller)(&input, &checker);
                smaller.retain(|other| *other != input);
                let Some(next) = pick(smaller, seed, steps) else { break };
                (input, steps) = (next, steps + 1);
                assert!(steps < 200, "{first} is still shrinking at\n{input}");
            }
            assert!(size(puzzle, &input) < size(puzzle, &first), "{first}{input}");
        }
    }
}
