//! The moves that wait their turn, filed in the cells of the feature space.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::position::Move;
use crate::sokoban::ground::bits::mix;
use crate::sokoban::ground::table::Table;

/// The order of the fields is the order in which a cell gives its entries out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// How many moves on the way here no advisor recommended.
    pub weight: u16,
    /// Of the position that the move leads to. Less is better.
    pub score: u64,
    pub parent: u32,
    pub step: Move,
    /// Into how many parts the boxes then cut the floor.
    pub regions: u16,
    pub waste: u16,
}

struct Cell {
    entries: BinaryHeap<Reverse<Entry>>,
    /// The best score of any position in it.
    score: u64,
}

#[derive(Default)]
pub struct Frontier {
    cells: Vec<Cell>,
    cell_of_features: Table<u32>,
    /// The cells that have entries.
    active: Vec<u32>,
    turn: usize,
    pops: u64,
    capacity: usize,
}

impl Frontier {
    /// The cell with these features, where a position with this score has been found.
    pub fn cell(&mut self, features: u64, score: u64) -> u32 {
        let number = self.cell_of_features.get(mix(features)).unwrap_or_else(|| {
            self.cell_of_features.insert(mix(features), self.cells.len() as u32);
            self.cells.push(Cell { entries: BinaryHeap::new(), score });
            self.cells.len() as u32 - 1
        });
        let cell = &mut self.cells[number as usize];
        cell.score = cell.score.min(score);
        number
    }

    pub fn push(&mut self, cell: u32, entry: Entry) {
        let entries = &mut self.cells[cell as usize].entries;
        if entries.is_empty() {
            self.active.push(cell);
        }
        self.capacity -= entries.capacity();
        entries.push(Reverse(entry));
        self.capacity += entries.capacity();
    }

    /// Alternates between the best cell and a round of all cells.
    pub fn pop(&mut self) -> Option<Entry> {
        self.pops += 1;
        let cell = |place: &usize| &self.cells[self.active[*place] as usize];
        let mut place = (0..self.active.len()).min_by_key(|place| cell(place).score)?;
        if self.pops.is_multiple_of(2) {
            self.turn = (self.turn + 1) % self.active.len();
            place = self.turn;
        }
        let cell = &mut self.cells[self.active[place] as usize];
        let Reverse(entry) = cell.entries.pop()?;
        if cell.entries.is_empty() {
            self.active.swap_remove(place);
        }
        Some(entry)
    }

    /// The work of one [`Self::pop`].
    pub fn work(&self) -> usize {
        8 + self.active.len() / 8
    }

    pub fn bytes(&self) -> usize {
        self.capacity * size_of::<Entry>() * 5 / 4 + self.cells.capacity() * 128
    }
}
