//! A set of equally long positions, numbered in the order of their arrival.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

pub(crate) struct Store {
    length: usize,
    squares: Vec<u16>,
    table: HashTable<u32>,
}

impl Store {
    pub fn new(length: usize) -> Self {
        Self { length, squares: Vec::new(), table: HashTable::new() }
    }

    pub fn get(&self, number: u32) -> &[u16] {
        &self.squares[number as usize * self.length..][..self.length]
    }

    /// The position's number, and whether it is new.
    pub fn insert(&mut self, position: &[u16]) -> (u32, bool) {
        let Self { length, squares, table } = self;
        let stored = |number: &u32| &squares[*number as usize * *length..][..*length];
        let hash = |position: &[u16]| FixedState::default().hash_one(position);
        let next = table.len() as u32;
        match table.entry(
            hash(position),
            |known| stored(known) == position,
            |known| hash(stored(known)),
        ) {
            Entry::Occupied(entry) => (*entry.get(), false),
            Entry::Vacant(entry) => {
                entry.insert(next);
                squares.extend_from_slice(position);
                (next, true)
            }
        }
    }
}
