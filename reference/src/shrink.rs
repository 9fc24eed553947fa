//! What the puzzles share in making small inputs for `stress`, and in making them smaller.

use std::ops::RangeInclusive;
use std::time::Duration;

use gridjudge_base::salted;
use gridjudge_puzzles::grid::{Grid, Point};

use crate::Defect;
use crate::generate::{self, Generator, Order, TimeLimit};

/// So many boards with these costs, unless the generator gives up.
pub fn made<G: Generator>(
    generator: &G,
    seed: u64,
    count: usize,
    costs: RangeInclusive<u32>,
) -> Result<Option<Vec<G::Board>>, Defect> {
    let time_limit = TimeLimit::Each(Duration::from_secs(20));
    let mut boards = Vec::new();
    generate::run(generator, &Order { seed, count, costs, threads: 1, time_limit }, |made| {
        boards.push(made.board)
    })?;
    Ok((boards.len() == count).then_some(boards))
}

/// Each board alone, then the input without each, then with each board made `smaller`.
pub fn several<B: Clone>(boards: &[B], smaller: impl Fn(&B) -> Vec<B>) -> Vec<Vec<B>> {
    let with =
        |index: usize, others: &[B]| [&boards[..index], others, &boards[index + 1..]].concat();
    let mut inputs = Vec::new();
    if boards.len() > 1 {
        inputs.extend(boards.chunks(1).map(<[B]>::to_vec));
        inputs.extend((0..boards.len()).map(|index| with(index, &[])));
    }
    for (index, board) in boards.iter().enumerate() {
        inputs.extend(smaller(board).into_iter().map(|board| with(index, &[board])));
    }
    inputs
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
