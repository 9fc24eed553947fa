//! One thread's two jobs in a round: making children, and sifting out those that are new.

use std::ops::Range;

use super::buckets::Buckets;
use super::layer::{Layer, Run, Shard};
use super::table::Table;
use crate::Limit;
use crate::klotski::space::{Key, Sightings, Space};
use crate::klotski::spending::Spending;
use crate::memory::{Buffer, Reservation};

/// New keys are gathered up to about this size before they are stored.
const RUN_BYTES: usize = 2 << 20;

/// What building a layer came across.
#[derive(Default)]
pub struct Expansion {
    pub sightings: Sightings,
    /// Duplicates included.
    pub children: u64,
}

pub struct Expander<'a, S, const N: usize> {
    spending: &'a Spending<'a>,
    space: S,
    /// Those that did not fit into the buckets wait here for the next round.
    children: Vec<Key<N>>,
    reservation: Reservation<'a>,
    pub buckets: Buckets<'a, N>,
    pub expansion: Expansion,
}

impl<'a, S: Space<N>, const N: usize> Expander<'a, S, N> {
    pub fn new(space: &S, spending: &'a Spending<'a>) -> Self {
        Self {
            spending,
            space: space.clone(),
            children: Vec::new(),
            reservation: spending.quota.reserve(),
            buckets: Buckets::new(&spending.quota),
            expansion: Expansion::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.children.is_empty()
    }

    /// Takes batches of parents until there are none, a bucket is full, or a child is solved.
    pub fn expand<'k>(
        &mut self,
        take: impl Fn() -> Option<&'k [Key<N>]>,
        allowance: Option<u32>,
    ) -> Result<(), Limit> {
        loop {
            self.children.drain(..self.buckets.fill(&self.children));
            if !self.is_done() || self.expansion.sightings.goal {
                return Ok(());
            }
            let Some(parents) = take() else { return Ok(()) };
            self.expansion.sightings |= self.space.expand(parents, allowance, &mut self.children);
            self.expansion.children += self.children.len() as u64;
            self.reservation.raise_to(self.children.capacity() * size_of::<Key<N>>())?;
            self.spending.check(0)?;
        }
    }
}

pub struct Sieve<'a, const N: usize> {
    spending: &'a Spending<'a>,
    table: Table<'a, N>,
    /// The keys of the run in the making, and room for more.
    fresh: Buffer<'a, Key<N>>,
    /// The part of the next layer that it has found in this round.
    pub runs: Vec<Run<'a, N>>,
}

impl<'a, const N: usize> Sieve<'a, N> {
    pub fn new(spending: &'a Spending<'a>) -> Self {
        let (table, fresh) = (Table::new(&spending.quota), Buffer::empty(&spending.quota));
        Self { spending, table, fresh, runs: Vec::new() }
    }

    /// Keeps the children of some of the `count` shards that are in none of the layers.
    pub fn sift(
        &mut self,
        mut shards: Range<usize>,
        count: usize,
        buckets: &[&Buckets<'_, N>],
        layers: [&Layer<'_, N>; 3],
    ) -> Result<(), Limit> {
        while !shards.is_empty() {
            let (first, mut bounds) = (Shard { index: shards.start, count }, vec![0]);
            let mut len = 0;
            while len * size_of::<Key<N>>() < RUN_BYTES
                && let Some(index) = shards.next()
            {
                len = self.sift_one(Shard { index, count }, buckets, layers, len)?;
                bounds.push(len);
            }
            self.runs.push(Run::new(&self.spending.quota, &self.fresh[..len], first, &bounds)?);
        }
        Ok(())
    }

    /// Writes a shard's new keys after the first `len` of `fresh`, and gives the length with them.
    fn sift_one(
        &mut self,
        shard: Shard,
        buckets: &[&Buckets<'_, N>],
        layers: [&Layer<'_, N>; 3],
        mut len: usize,
    ) -> Result<usize, Limit> {
        let known = || layers.into_iter().flat_map(|layer| layer.covering(shard));
        let children = || buckets.iter().map(|buckets| buckets.of_shard(shard.index));
        self.table.reset(known().chain(children()).map(<[_]>::len).sum())?;
        known().for_each(|keys| self.table.insert_distinct(keys));
        for keys in children() {
            let new = self.table.insert(keys);
            self.fresh.make_room(len + new.len())?;
            self.fresh[len..][..new.len()].copy_from_slice(new);
            len += new.len();
        }
        self.spending.check(0).map(|()| len)
    }
}
