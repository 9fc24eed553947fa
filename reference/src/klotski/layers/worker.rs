//! One thread's two jobs in a round: making children, and sifting out those that are new.

use std::ops::Range;

use super::boxes::Boxes;
use super::layer::{Layer, Run, Shard};
use super::table::Table;
use crate::Limit;
use crate::klotski::account::Account;
use crate::klotski::space::{Key, Sightings, Space};
use crate::memory::{Buffer, Claim};

/// New keys are gathered up to about this size before they are stored.
const RUN_BYTES: usize = 2 << 20;

/// What building a layer came across.
#[derive(Default)]
pub struct Tally {
    pub sightings: Sightings,
    /// Duplicates included.
    pub children: u64,
}

pub struct Expander<'a, S, const N: usize> {
    account: &'a Account<'a>,
    space: S,
    /// Those that did not fit into the boxes wait here for the next round.
    children: Vec<Key<N>>,
    claim: Claim<'a>,
    pub boxes: Boxes<'a, N>,
    pub tally: Tally,
}

impl<'a, S: Space<N>, const N: usize> Expander<'a, S, N> {
    pub fn new(space: &S, account: &'a Account<'a>) -> Self {
        Self {
            account,
            space: space.clone(),
            children: Vec::new(),
            claim: account.ledger.claim(),
            boxes: Boxes::new(&account.ledger),
            tally: Tally::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.children.is_empty()
    }

    /// Takes batches of parents until there are none, a box is full, or a child is solved.
    pub fn expand<'k>(
        &mut self,
        take: impl Fn() -> Option<&'k [Key<N>]>,
        allowance: Option<u32>,
    ) -> Result<(), Limit> {
        loop {
            self.children.drain(..self.boxes.fill(&self.children));
            if !self.is_done() || self.tally.sightings.goal {
                return Ok(());
            }
            let Some(parents) = take() else { return Ok(()) };
            self.tally.sightings |= self.space.expand(parents, allowance, &mut self.children);
            self.tally.children += self.children.len() as u64;
            self.claim.raise_to(self.children.capacity() * size_of::<Key<N>>())?;
            self.account.check(0)?;
        }
    }
}

pub struct Sieve<'a, const N: usize> {
    account: &'a Account<'a>,
    table: Table<'a, N>,
    /// The keys of the run in the making, and room for more.
    fresh: Buffer<'a, Key<N>>,
    /// The part of the next layer that it has found in this round.
    pub runs: Vec<Run<'a, N>>,
}

impl<'a, const N: usize> Sieve<'a, N> {
    pub fn new(account: &'a Account<'a>) -> Self {
        let (table, fresh) = (Table::new(&account.ledger), Buffer::empty(&account.ledger));
        Self { account, table, fresh, runs: Vec::new() }
    }

    /// Keeps the children of some of the `count` shards that are in none of the layers.
    pub fn sift(
        &mut self,
        mut shards: Range<usize>,
        count: usize,
        boxes: &[&Boxes<'_, N>],
        layers: [&Layer<'_, N>; 3],
    ) -> Result<(), Limit> {
        while !shards.is_empty() {
            let (first, mut bounds) = (Shard { index: shards.start, count }, vec![0]);
            let mut len = 0;
            while len * size_of::<Key<N>>() < RUN_BYTES
                && let Some(index) = shards.next()
            {
                len = self.sift_one(Shard { index, count }, boxes, layers, len)?;
                bounds.push(len);
            }
            self.runs.push(Run::new(&self.account.ledger, &self.fresh[..len], first, &bounds)?);
        }
        Ok(())
    }

    /// Writes a shard's new keys after the first `len` of `fresh`, and gives the length with them.
    fn sift_one(
        &mut self,
        shard: Shard,
        boxes: &[&Boxes<'_, N>],
        layers: [&Layer<'_, N>; 3],
        mut len: usize,
    ) -> Result<usize, Limit> {
        let known = || layers.into_iter().flat_map(|layer| layer.covering(shard));
        let children = || boxes.iter().map(|boxes| boxes.of_shard(shard.index));
        self.table.reset(known().chain(children()).map(<[_]>::len).sum())?;
        known().for_each(|keys| self.table.insert_distinct(keys));
        for keys in children() {
            let new = self.table.insert(keys);
            self.fresh.make_room(len + new.len())?;
            self.fresh[len..][..new.len()].copy_from_slice(new);
            len += new.len();
        }
        self.account.check(0).map(|()| len)
    }
}
