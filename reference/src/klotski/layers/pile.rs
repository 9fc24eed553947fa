//! A list of keys that grows by blocks, so that it never holds two copies of itself.

use crate::Limit;
use crate::klotski::memory::{Buffer, Ledger};
use crate::klotski::space::Key;

pub struct Pile<'a, const N: usize> {
    ledger: &'a Ledger,
    blocks: Vec<Buffer<'a, Key<N>>>,
    /// How much of the last block is unused.
    spare: usize,
    len: usize,
}

impl<'a, const N: usize> Pile<'a, N> {
    pub fn new(ledger: &'a Ledger) -> Self {
        Self { ledger, blocks: Vec::new(), spare: 0, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn extend(&mut self, keys: &[Key<N>]) -> Result<(), Limit> {
        let (fitting, rest) = keys.split_at(keys.len().min(self.spare));
        self.fill(fitting);
        if !rest.is_empty() {
            let length = rest.len().max(self.len / 4);
            self.blocks.push(Buffer::zeroed(self.ledger, length)?);
            self.spare = length;
            self.fill(rest);
        }
        Ok(())
    }

    fn fill(&mut self, keys: &[Key<N>]) {
        if let Some(block) = self.blocks.last_mut() {
            let used = block.len() - self.spare;
            block[used..][..keys.len()].copy_from_slice(keys);
            self.spare -= keys.len();
            self.len += keys.len();
        }
    }

    /// All keys, in slices of at most `size`.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = &[Key<N>]> + Send {
        self.blocks.iter().enumerate().flat_map(move |(index, block)| {
            let spare = if index + 1 == self.blocks.len() { self.spare } else { 0 };
            block[..block.len() - spare].chunks(size)
        })
    }
}

/// The positions at one distance from the start: a pile for each shard.
pub struct Layer<'a, const N: usize> {
    pub piles: Vec<Pile<'a, N>>,
}

impl<'a, const N: usize> Layer<'a, N> {
    pub fn new(ledger: &'a Ledger, shards: usize) -> Self {
        Self { piles: (0..shards).map(|_| Pile::new(ledger)).collect() }
    }

    pub fn len(&self) -> usize {
        self.piles.iter().map(Pile::len).sum()
    }

    /// All keys, in slices of at most `size`.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = &[Key<N>]> + Send {
        self.piles.iter().flat_map(move |pile| pile.chunks(size))
    }
}
