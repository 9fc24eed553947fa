//! Builds the next layer, on one thread or many.
//!
//! Work goes in rounds. First each worker expands parents, and sorts the children into a box for
//! each shard of the hash range. Then each shard takes its boxes, and keeps the children that are
//! new. No two threads ever write to the same table.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::pile::{Layer, Pile};
use super::table::{BATCH, Table};
use crate::Limit;
use crate::klotski::account::Account;
use crate::klotski::memory::Claim;
use crate::klotski::space::{Key, Sightings, Space};

/// Smaller layers are not worth waking other threads for.
const PARALLEL_LAYER: usize = 4096;
/// The bytes of children that one worker makes in a round, alone and among others.
const SOLO_ROUND: usize = 32 << 10;
const SHARED_ROUND: usize = 1 << 20;
/// Ends a round in which nearly every child is cut, so that the clock is still read.
const BATCHES_IN_A_ROUND: usize = 128;
/// Keeps the workers' boxes from eating a small memory limit.
const MEMORY_FOR_A_THREAD: usize = 16 << 20;
const MAX_THREADS: usize = 128;

pub struct Crew<'a, S, const N: usize> {
    account: &'a Account<'a>,
    threads: usize,
    /// Started when a layer is first large enough.
    pool: Option<ThreadPool>,
    workers: Vec<Worker<'a, S, N>>,
    tables: Vec<Table<'a, N>>,
    _scratch: Claim<'a>,
}

struct Worker<'a, S, const N: usize> {
    space: S,
    children: Vec<Key<N>>,
    boxes: Vec<Vec<Key<N>>>,
    claim: Claim<'a>,
    sightings: Sightings,
}

/// The layers that a child can be in, since every move can be undone.
pub struct Window<'a, const N: usize> {
    pub previous: Layer<'a, N>,
    pub current: Layer<'a, N>,
    pub next: Layer<'a, N>,
}

/// What building a layer came across.
#[derive(Default)]
pub struct Tally {
    pub sightings: Sightings,
    /// Duplicates included.
    pub children: u64,
}

impl<'a, S: Space<N>, const N: usize> Crew<'a, S, N> {
    /// A crew, and its window with the start as the current layer.
    pub fn new(
        space: &S,
        start: Key<N>,
        account: &'a Account<'a>,
    ) -> Result<(Self, Window<'a, N>), Limit> {
        let ledger = &account.ledger;
        let affordable = (ledger.available() / MEMORY_FOR_A_THREAD).clamp(1, MAX_THREADS);
        let threads = account.threads.min(affordable);
        let shards = if threads == 1 { 1 } else { 2 * threads };
        let mut scratch = ledger.claim();
        scratch.raise_to(shards * Table::<N>::SCRATCH_BYTES)?;
        let [previous, mut current, next] = [(); 3].map(|()| Layer::new(ledger, shards));
        current.piles[start.shard(shards)].extend(&[start])?;
        let crew = Self {
            account,
            threads,
            pool: None,
            workers: vec![Worker::new(space, shards, account)],
            tables: (0..shards).map(|_| Table::new(account)).collect(),
            _scratch: scratch,
        };
        Ok((crew, Window { previous, current, next }))
    }

    /// Fills the window's next layer. It stops early at a solved child.
    pub fn advance(
        &mut self,
        window: &mut Window<'a, N>,
        allowance: Option<u32>,
    ) -> Result<Tally, Limit> {
        let is_large = window.current.len() >= PARALLEL_LAYER;
        if is_large && self.workers.len() < self.threads {
            self.hire();
        }
        let Self { account, pool, workers, tables, .. } = self;
        match pool.as_ref().filter(|_| is_large) {
            Some(pool) => pool.install(|| rounds(workers, tables, window, allowance, account)),
            None => rounds(&mut workers[..1], tables, window, allowance, account),
        }
    }

    /// If the system has no threads to give, the first worker carries on alone.
    fn hire(&mut self) {
        self.pool = ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        let space = self.workers[0].space.clone();
        let (shards, account) = (self.tables.len(), self.account);
        self.workers.resize_with(self.threads, || Worker::new(&space, shards, account));
    }
}

fn rounds<'a, S: Space<N>, const N: usize>(
    workers: &mut [Worker<'a, S, N>],
    tables: &mut [Table<'a, N>],
    Window { previous, current, next }: &mut Window<'a, N>,
    allowance: Option<u32>,
    account: &Account<'_>,
) -> Result<Tally, Limit> {
    let shared = workers.len() > 1;
    let quota = if shared { SHARED_ROUND } else { SOLO_ROUND } / size_of::<Key<N>>();
    let mut parents = Mutex::new(current.chunks(workers[0].space.batch_size()).peekable());
    let mut tally = Tally::default();
    while parents.get_mut().unwrap_or_else(PoisonError::into_inner).peek().is_some() {
        let take = || parents.lock().unwrap_or_else(PoisonError::into_inner).next();
        for_each(shared, workers.iter_mut(), |worker| worker.expand(take, allowance, quota))?;
        workers.iter().for_each(|worker| tally.sightings |= worker.sightings);
        if tally.sightings.goal {
            break;
        }
        let boxes: Vec<&[Vec<Key<N>>]> = workers.iter().map(|worker| &worker.boxes[..]).collect();
        tally.children += boxes.iter().copied().flatten().map(Vec::len).sum::<usize>() as u64;
        let shards = tables.iter_mut().zip(&mut next.piles).enumerate();
        for_each(shared, shards, |(shard, (table, next))| {
            let known = [&previous.piles[shard], &current.piles[shard]];
            let mut batches = boxes.iter().flat_map(|boxes| boxes[shard].chunks(BATCH));
            batches.try_for_each(|children| admit(children, table, known, next, account))
        })?;
        account.check(next.len() as u64)?;
    }
    Ok(tally)
}

/// Adds to a shard's next layer those children that are in none of its three layers.
fn admit<const N: usize>(
    children: &[Key<N>],
    table: &mut Table<'_, N>,
    [previous, current]: [&Pile<'_, N>; 2],
    next: &mut Pile<'_, N>,
    account: &Account<'_>,
) -> Result<(), Limit> {
    // Older layers stay in the table, harmlessly, until their room is needed. The start of a layer
    // is the cheapest time to clear them out, so the room for all of it is made then.
    let held = previous.len() + current.len() + next.len();
    let wanted = if next.len() == 0 { forecast(previous.len(), current.len()) } else { 0 };
    if table.room() < wanted.max(children.len()) {
        table.reset(held + children.len() + wanted.max(held / 4))?;
        for keys in [previous, current, next].into_iter().flat_map(|pile| pile.chunks(BATCH)) {
            table.insert(keys);
            account.check_time()?;
        }
    }
    next.extend(table.insert(children))
}

/// A little more than the next layer's size, if the growth goes on as before.
fn forecast(previous: usize, current: usize) -> usize {
    let growth = (current as f64 / (previous + 1) as f64).min(3.0);
    (current as f64 * growth * 1.03) as usize
}

impl<'a, S: Space<N>, const N: usize> Worker<'a, S, N> {
    fn new(space: &S, shards: usize, account: &'a Account<'a>) -> Self {
        Self {
            space: space.clone(),
            children: Vec::new(),
            boxes: vec![Vec::new(); shards],
            claim: account.ledger.claim(),
            sightings: Sightings::default(),
        }
    }

    /// Takes batches of parents until the boxes hold `quota` children.
    fn expand<'k>(
        &mut self,
        take: impl Fn() -> Option<&'k [Key<N>]>,
        allowance: Option<u32>,
        quota: usize,
    ) -> Result<(), Limit> {
        let Self { space, children, boxes, claim, sightings } = self;
        boxes.iter_mut().for_each(Vec::clear);
        *sightings = Sightings::default();
        for parents in std::iter::from_fn(take).take(BATCHES_IN_A_ROUND) {
            if let [only] = &mut boxes[..] {
                *sightings |= space.expand(parents, allowance, only);
            } else {
                *sightings |= space.expand(parents, allowance, children);
                let shards = boxes.len();
                children.drain(..).for_each(|child| boxes[child.shard(shards)].push(child));
            }
            if boxes.iter().map(Vec::len).sum::<usize>() >= quota {
                break;
            }
        }
        let keys = children.capacity() + boxes.iter().map(Vec::capacity).sum::<usize>();
        claim.raise_to(keys * size_of::<Key<N>>())
    }
}

fn for_each<T: Send>(
    in_parallel: bool,
    mut items: impl Iterator<Item = T>,
    work: impl Fn(T) -> Result<(), Limit> + Send + Sync,
) -> Result<(), Limit> {
    match in_parallel {
        true => items.collect::<Vec<T>>().into_par_iter().with_max_len(1).try_for_each(work),
        false => items.try_for_each(work),
    }
}
