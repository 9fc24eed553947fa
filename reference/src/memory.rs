//! Counts the memory that a search holds, and refuses what would exceed its limit.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::Limit;

/// The usual unit in which the system hands out memory.
const PAGE: usize = 4 << 10;

/// The memory that one search may hold, shared by its threads.
pub struct Quota {
    limit: usize,
    held: AtomicUsize,
}

impl Quota {
    pub fn new(limit: Option<u64>) -> Self {
        let limit = limit.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX);
        Self { limit, held: AtomicUsize::new(0) }
    }

    pub fn available(&self) -> usize {
        self.limit.saturating_sub(self.held.load(Ordering::Relaxed))
    }

    /// Starts with no bytes.
    pub fn reserve(&self) -> Reservation<'_> {
        Reservation { quota: self, bytes: 0 }
    }
}

/// Bytes that count as held until this is dropped.
pub struct Reservation<'a> {
    quota: &'a Quota,
    bytes: usize,
}

impl Reservation<'_> {
    pub fn raise_to(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.bytes {
            let Quota { limit, held } = self.quota;
            let add = |held: usize| held.checked_add(bytes - self.bytes).filter(|sum| sum <= limit);
            held.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
                .map_err(|_| Limit::Memory)?;
            self.bytes = bytes;
        }
        Ok(())
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.quota.held.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// A zeroed slice that counts against a quota.
pub struct Buffer<'a, T> {
    pages: Pages<T>,
    reservation: Reservation<'a>,
}

/// Large buffers come straight from the system, because an allocator keeps some of what is freed,
/// and the quota would no longer describe the process.
enum Pages<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

impl<'a, T: Pod> Buffer<'a, T> {
    /// Fresh pages are slow, so a small search keeps even buffers of this size on the heap.
    const LARGE: usize = 256 << 10;
    const SMALL_SEARCH: usize = 3 << 20;
    /// Below this, whole pages would waste too much.
    const TINY: usize = 16 << 10;

    pub fn empty(quota: &'a Quota) -> Self {
        Self { pages: Pages::Heap(Vec::new()), reservation: quota.reserve() }
    }

    pub fn zeroed(quota: &'a Quota, length: usize) -> Result<Self, Limit> {
        let bytes = length.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        let mut reservation = quota.reserve();
        reservation.raise_to(bytes)?;
        let is_small_search = quota.held.load(Ordering::Relaxed) < Self::SMALL_SEARCH;
        if bytes < if is_small_search { Self::LARGE } else { Self::TINY } {
            return Ok(Self { pages: Pages::Heap(vec![T::zeroed(); length]), reservation });
        }
        reservation.raise_to(bytes.next_multiple_of(PAGE))?;
        let map = MmapMut::map_anon(bytes).map_err(|_| Limit::Memory)?;
        // Only a hint: without huge pages the search is slower, and no less right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { pages: Pages::Mapped(map), reservation })
    }

    pub fn copied(quota: &'a Quota, items: &[T]) -> Result<Self, Limit> {
        let mut buffer = Self::zeroed(quota, items.len())?;
        buffer.copy_from_slice(items);
        Ok(buffer)
    }

    /// Grows to at least this length, and keeps what it holds.
    pub fn make_room(&mut self, length: usize) -> Result<(), Limit> {
        if self.len() < length {
            let mut larger = Self::zeroed(self.reservation.quota, length + length / 2)?;
            larger[..self.len()].copy_from_slice(self);
            *self = larger;
        }
        Ok(())
    }

    /// Starts afresh with another length. The old memory is given back first.
    pub fn renew(&mut self, length: usize) -> Result<(), Limit> {
        let quota = self.reservation.quota;
        *self = Self::empty(quota);
        *self = Self::zeroed(quota, length)?;
        Ok(())
    }
}

impl<T: Pod> Deref for Buffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.pages {
            Pages::Heap(items) => items,
            Pages::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.pages {
            Pages::Heap(items) => items,
            Pages::Mapped(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}
