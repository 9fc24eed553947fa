//! The positions that wait their turn, in cells of like ones.
//!
//! The cell with the best score goes first, but each turn counts against it. So a dead end that
//! looks good delays the rest, and cannot hold it up for ever.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::sokoban::ground::table::Table;

struct Cell {
    waiting: Vec<u32>,
    score: u32,
    turns: u32,
}

pub struct Cells {
    /// What doubling its turns adds to a cell's score.
    fatigue: u32,
    cells: Vec<Cell>,
    cell_of_key: Table<u32>,
    /// The cells in which a position waits.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    waiting: usize,
}

impl Cells {
    pub fn new(fatigue: u32) -> Self {
        let (cells, cell_of_key, queue) = Default::default();
        Self { fatigue, cells, cell_of_key, queue, waiting: 0 }
    }

    /// `key` is a hash that names the cell, and the first position in it gives it its score.
    pub fn push(&mut self, key: u64, score: u32, position: u32) {
        let number = self.cell_of_key.get(key).unwrap_or_else(|| {
            self.cell_of_key.insert(key, self.cells.len() as u32);
            self.cells.push(Cell { waiting: Vec::new(), score, turns: 0 });
            self.cells.len() as u32 - 1
        });
        if self.cells[number as usize].waiting.is_empty() {
            self.enqueue(number);
        }
        self.cells[number as usize].waiting.push(position);
        self.waiting += 1;
    }

    /// `pick` chooses among so many positions of a cell, of which the newest is the last.
    pub fn pop(&mut self, pick: impl FnOnce(usize) -> usize) -> Option<u32> {
        let Reverse((_, number)) = self.queue.pop()?;
        let cell = &mut self.cells[number as usize];
        let position = cell.waiting.swap_remove(pick(cell.waiting.len()));
        cell.turns += 1;
        if !cell.waiting.is_empty() {
            self.enqueue(number);
        }
        Some(position)
    }

    fn enqueue(&mut self, number: u32) {
        let Cell { score, turns, .. } = self.cells[number as usize];
        // The logarithm in 256ths, straight between powers of 2, and so the same on every machine.
        let whole = (turns + 1).ilog2();
        let doublings = 256 * whole + ((u64::from(turns + 1) << 8) >> whole) as u32 - 256;
        self.queue.push(Reverse((256 * score + self.fatigue * doublings, number)));
    }

    pub fn bytes(&self) -> usize {
        80 * self.cells.capacity() + self.cell_of_key.bytes() + 8 * self.waiting
    }
}
