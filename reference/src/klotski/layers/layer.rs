//! The positions at one distance from the start, stored so that a shard's can be found again.

use std::mem::{replace, take};
use std::ops::Range;

use crate::Limit;
use crate::klotski::space::Key;
use crate::memory::{Buffer, Quota};

/// One of `count` equal parts of the hash range.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// The shards that share hashes with this one, when the range is cut into `count` instead.
    fn among(self, count: usize) -> Range<usize> {
        self.index * count / self.count..((self.index + 1) * count).div_ceil(self.count)
    }
}

/// Keys of neighbouring shards, in the order of those shards.
pub struct Run<'a, const N: usize> {
    keys: Buffer<'a, Key<N>>,
    first: Shard,
    /// Where each shard's keys start, and where the last one's end.
    bounds: Buffer<'a, usize>,
}

impl<'a, const N: usize> Run<'a, N> {
    pub fn new(
        quota: &'a Quota,
        keys: &[Key<N>],
        first: Shard,
        bounds: &[usize],
    ) -> Result<Self, Limit> {
        let (keys, bounds) = (Buffer::copied(quota, keys)?, Buffer::copied(quota, bounds)?);
        Ok(Self { keys, first, bounds })
    }

    fn covering(&self, shard: Shard) -> &[Key<N>] {
        let (Range { start, end }, bounds) = (shard.among(self.first.count), &*self.bounds);
        let bound =
            |index: usize| bounds[index.saturating_sub(self.first.index).min(bounds.len() - 1)];
        &self.keys[bound(start)..bound(end)]
    }
}

#[derive(Default)]
pub struct Layer<'a, const N: usize> {
    runs: Vec<Run<'a, N>>,
    len: usize,
}

impl<'a, const N: usize> Layer<'a, N> {
    pub fn of_one(quota: &'a Quota, key: Key<N>) -> Result<Self, Limit> {
        let run = Run::new(quota, &[key], Shard { index: 0, count: 1 }, &[0, 1])?;
        Ok(Self { runs: vec![run], len: 1 })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, run: Run<'a, N>) {
        self.len += run.keys.len();
        self.runs.push(run);
    }

    /// All keys, in slices of at most `size`.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = &[Key<N>]> + Send {
        self.runs.iter().flat_map(move |run| run.keys.chunks(size))
    }

    /// All keys of a shard, and perhaps some of its neighbours'.
    pub fn covering(&self, shard: Shard) -> impl Iterator<Item = &[Key<N>]> {
        self.runs.iter().map(move |run| run.covering(shard)).filter(|keys| !keys.is_empty())
    }
}

/// The layers that a child can be in, since every move can be undone.
#[derive(Default)]
pub struct Window<'a, const N: usize> {
    pub previous: Layer<'a, N>,
    pub current: Layer<'a, N>,
    pub next: Layer<'a, N>,
}

impl<'a, const N: usize> Window<'a, N> {
    /// Moves on by one layer, and gives up the oldest.
    pub fn slide(&mut self) -> Layer<'a, N> {
        replace(&mut self.previous, replace(&mut self.current, take(&mut self.next)))
    }
}
