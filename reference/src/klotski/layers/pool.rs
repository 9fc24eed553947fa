//! Builds the next layer, on one thread or many.
//!
//! Work goes in rounds. First each worker expands parents, and sorts the children into a bucket for
//! each shard of the hash range. Then the shards are sifted one by one, each in a table that is
//! built for the purpose and stays in the cache. Main memory is only read and written in order.

use std::mem::take;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::layer::{Layer, Window};
use super::worker::{Expander, Expansion, Sieve};
use crate::Limit;
use crate::klotski::space::{Key, Space};
use crate::klotski::spending::Spending;

/// Fewer parents are not worth waking a thread for.
const PARENTS_FOR_A_THREAD: usize = 2048;
/// Keeps the workers' scratch memory from eating a small limit.
const MEMORY_FOR_A_THREAD: usize = 16 << 20;
const MAX_THREADS: usize = 128;
/// A round may always hold this many bytes of children, however small the window.
const SMALL_ROUND: usize = 4 << 20;
/// The bytes of a shard's old and new keys, which with their table fit into a core's own cache.
const SHARD_BYTES: usize = 256 << 10;
/// With more buckets than this, filling them costs more than small tables save.
const MAX_SHARDS: usize = 2048;
/// The pieces in which a thread takes its part of the shards, so that none waits long for another.
const TASKS_FOR_A_THREAD: usize = 8;

pub struct Pool<'a, S, const N: usize> {
    spending: &'a Spending<'a>,
    space: S,
    threads: usize,
    /// Started when a layer is first large enough.
    pool: Option<ThreadPool>,
    expanders: Vec<Expander<'a, S, N>>,
    sieves: Vec<Sieve<'a, N>>,
}

impl<'a, S: Space<N>, const N: usize> Pool<'a, S, N> {
    pub fn new(space: &S, spending: &'a Spending<'a>) -> Self {
        let affordable = (spending.quota.available() / MEMORY_FOR_A_THREAD).clamp(1, MAX_THREADS);
        let (space, threads) = (space.clone(), spending.threads.min(affordable));
        Self { spending, space, threads, pool: None, expanders: Vec::new(), sieves: Vec::new() }
    }

    /// Fills the window's next layer. It stops early at a solved child.
    /// `forecast` is a guess at the number of children.
    pub fn advance(
        &mut self,
        window: &mut Window<'a, N>,
        allowance: Option<u32>,
        forecast: usize,
    ) -> Result<Expansion, Limit> {
        self.hire(window.current.len() / PARENTS_FOR_A_THREAD);
        let Window { previous, current, next } = window;
        let parents = Mutex::new(current.chunks(self.space.batch_size()));
        let mut expansion = Expansion::default();
        loop {
            let awaited = forecast.saturating_sub(expansion.children as usize);
            let shards = self.reset_boxes(previous.len() + current.len(), next.len(), awaited)?;
            let batch = || parents.lock().unwrap_or_else(PoisonError::into_inner).next();
            for_each(&self.pool, &mut self.expanders, |worker| worker.expand(batch, allowance))?;
            for expander in &mut self.expanders {
                let Expansion { sightings, children } = take(&mut expander.expansion);
                expansion.sightings |= sightings;
                expansion.children += children;
            }
            if expansion.sightings.goal {
                return Ok(expansion);
            }
            self.sift(shards, [previous, current, next])?;
            self.sieves
                .iter_mut()
                .flat_map(|sieve| sieve.runs.drain(..))
                .for_each(|run| next.push(run));
            self.spending.check(next.len() as u64)?;
            if self.expanders.iter().all(Expander::is_done) {
                return Ok(expansion);
            }
        }
    }

    /// If the system has no threads to give, the caller's does all the work.
    fn hire(&mut self, workers: usize) {
        let workers = workers.clamp(1, self.threads);
        if workers > 1 && self.pool.is_none() {
            self.pool = ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        }
        self.expanders.resize_with(workers, || Expander::new(&self.space, self.spending));
        self.sieves.resize_with(workers, || Sieve::new(self.spending));
    }

    /// Sizes the next round, and gives its number of shards.
    ///
    /// Each round reads the window's `old` and `new` keys again, so a larger round is faster. It
    /// gets no more than half of the free memory, since all its children may be new.
    fn reset_boxes(&mut self, old: usize, new: usize, forecast: usize) -> Result<usize, Limit> {
        let held = old + new;
        let (workers, key_bytes) = (self.expanders.len(), size_of::<Key<N>>());
        let reusable: usize = self.expanders.iter().map(|worker| worker.buckets.room()).sum();
        let affordable = (self.spending.quota.available() / key_bytes + reusable) / 2;
        let ample = (2 * old).max(held + held / 4).max(SMALL_ROUND / key_bytes);
        let most = ample.min(affordable).max(held / 16);
        let wanted = (forecast + forecast / 4).max(held).min(most);
        let tasks = if workers > 1 { workers * TASKS_FOR_A_THREAD } else { 1 };
        let shards = ((held + wanted) * key_bytes / SHARD_BYTES).max(tasks);
        let shards = shards.next_power_of_two().min(MAX_SHARDS);
        for Expander { buckets, .. } in &mut self.expanders {
            buckets.reset(shards, wanted / workers, (2 * most).min(affordable) / workers)?;
        }
        Ok(shards)
    }

    fn sift(&mut self, shards: usize, known: [&Layer<'_, N>; 3]) -> Result<(), Limit> {
        let buckets: Vec<_> = self.expanders.iter().map(|expander| &expander.buckets).collect();
        let stride = shards.div_ceil(self.sieves.len() * TASKS_FOR_A_THREAD);
        let next_shard = AtomicUsize::new(0);
        for_each(&self.pool, &mut self.sieves, |sieve| {
            while let first = next_shard.fetch_add(stride, Relaxed)
                && first < shards
            {
                sieve.sift(first..shards.min(first + stride), shards, &buckets, known)?;
            }
            Ok(())
        })
    }
}

fn for_each<T: Send>(
    pool: &Option<ThreadPool>,
    workers: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Limit> + Send + Sync,
) -> Result<(), Limit> {
    match pool.as_ref().filter(|_| workers.len() > 1) {
        Some(pool) => pool.install(|| workers.par_iter_mut().with_max_len(1).try_for_each(work)),
        None => workers.iter_mut().try_for_each(work),
    }
}
