//! Where one worker's children wait, sorted by shard, until they are looked up.

use crate::Limit;
use crate::klotski::space::Key;
use crate::memory::{Buffer, Quota};

/// The fewest keys that a bucket holds.
const MIN_CAPACITY: usize = 64;

pub struct Buckets<'a, const N: usize> {
    keys: Buffer<'a, Key<N>>,
    /// The room in each bucket.
    capacity: usize,
    /// How much of each bucket is filled.
    lens: Vec<usize>,
}

impl<'a, const N: usize> Buckets<'a, N> {
    pub fn new(quota: &'a Quota) -> Self {
        Self { keys: Buffer::empty(quota), capacity: 0, lens: Vec::new() }
    }

    /// How many keys it has the memory for.
    pub fn room(&self) -> usize {
        self.keys.len()
    }

    /// Makes an empty bucket for each shard, with room for `wanted` keys in all. It keeps the memory
    /// that it has, up to `most` keys, because fresh pages are slow.
    pub fn reset(&mut self, shards: usize, wanted: usize, most: usize) -> Result<(), Limit> {
        // An odd size keeps the buckets' ends from competing for the same lines of the cache.
        self.capacity = (wanted / shards).max(MIN_CAPACITY) | 1;
        let needed = shards * self.capacity;
        if !(needed..=needed.max(most)).contains(&self.keys.len()) {
            self.keys.renew((needed + needed / 4).min(most).max(needed))?;
        }
        self.lens.clear();
        self.lens.resize(shards, 0);
        Ok(())
    }

    /// Puts keys into their buckets until one is full, and tells how many went in.
    pub fn fill(&mut self, keys: &[Key<N>]) -> usize {
        let (buckets, lens, capacity) = (&mut self.keys[..], &mut self.lens[..], self.capacity);
        if let [len] = lens {
            let count = keys.len().min(capacity - *len);
            buckets[*len..][..count].copy_from_slice(&keys[..count]);
            *len += count;
            return count;
        }
        for (count, &key) in keys.iter().enumerate() {
            let shard = key.shard(lens.len());
            let len = lens[shard];
            if len == capacity {
                return count;
            }
            let place = shard * capacity + len;
            buckets[place] = key;
            lens[shard] = len + 1;
            // There are more buckets than the processor follows by itself.
            prefetch(buckets, place + 128 / size_of::<Key<N>>());
        }
        keys.len()
    }

    pub fn of_shard(&self, index: usize) -> &[Key<N>] {
        &self.keys[index * self.capacity..][..self.lens[index]]
    }
}

#[inline(always)]
fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
