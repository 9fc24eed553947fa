//! A flat hash set of keys that takes them in batches, with no branch on what it finds.

use crate::Limit;
use crate::klotski::memory::{Buffer, Ledger};
use crate::klotski::space::Key;

/// The most keys for one call of [`Table::insert`].
pub const BATCH: usize = 1024;

/// How many keys ahead their slots are fetched from memory.
const LOOKAHEAD: usize = 32;

pub struct Table<'a, const N: usize> {
    ledger: &'a Ledger,
    slots: Buffer<'a, Key<N>>,
    len: usize,
    /// How many keys it takes before it must be emptied.
    capacity: usize,
    probes: Vec<Probe<N>>,
    fresh: Vec<Key<N>>,
}

/// A key, and the next slot to try for it.
#[derive(Clone, Copy)]
struct Probe<const N: usize> {
    key: Key<N>,
    slot: usize,
}

impl<'a, const N: usize> Table<'a, N> {
    /// What a table holds besides its slots, at most.
    pub const SCRATCH_BYTES: usize = 2 * BATCH * (size_of::<Probe<N>>() + size_of::<Key<N>>());

    /// A table with room for nothing.
    pub fn new(ledger: &'a Ledger) -> Self {
        let slots = Buffer::empty(ledger);
        Self { ledger, slots, len: 0, capacity: 0, probes: Vec::new(), fresh: Vec::new() }
    }

    /// How many more keys it takes.
    pub fn room(&self) -> usize {
        self.capacity - self.len
    }

    /// Empties the table, and makes room for at least `count` keys.
    pub fn reset(&mut self, count: usize) -> Result<(), Limit> {
        // Sparse tables are faster, and cost nothing that matters while they are small.
        let is_small = count * size_of::<Key<N>>() < 1 << 20;
        let eighths_filled = if is_small { 3 } else { 6 };
        let needed = count * 8 / eighths_filled + 8;
        if (needed..=needed * 4).contains(&self.slots.len()) {
            self.slots.fill(Key::VACANT);
        } else {
            self.slots = Buffer::empty(self.ledger);
            let roomy = if is_small { needed * 2 } else { needed + needed / 8 };
            self.slots = Buffer::zeroed(self.ledger, roomy)
                .or_else(|_| Buffer::zeroed(self.ledger, needed))?;
        }
        (self.len, self.capacity) = (0, self.slots.len() * eighths_filled / 8);
        Ok(())
    }

    /// Adds keys, for all of which there must be room, and gives those that were new.
    pub fn insert(&mut self, keys: &[Key<N>]) -> &[Key<N>] {
        assert!(keys.len() <= self.room(), "a full table would be probed for ever");
        let slots = &mut self.slots[..];
        let size = slots.len();
        self.probes.clear();
        self.probes.extend(keys.iter().map(|&key| Probe {
            key,
            slot: key.scrambled().carrying_mul(size as u64, 0).1 as usize,
        }));
        if self.fresh.len() <= keys.len() {
            self.fresh.resize(keys.len() + 1, Key::VACANT);
        }
        let (mut probes, fresh) = (&mut self.probes[..], &mut self.fresh[..]);
        probes.iter().take(LOOKAHEAD).for_each(|probe| prefetch(slots, probe.slot));
        let mut added = 0;
        // Each pass tries one slot for each key, and keeps the keys that met another for the next.
        while !probes.is_empty() {
            let mut unsettled = 0;
            for index in 0..probes.len() {
                if let Some(later) = probes.get(index + LOOKAHEAD) {
                    prefetch(slots, later.slot);
                }
                let Probe { key, slot } = probes[index];
                let is_new = slots[slot].is_vacant();
                let resident = Key::select(is_new, key, slots[slot]);
                slots[slot] = resident;
                fresh[added] = key;
                added += usize::from(is_new);
                probes[unsettled] =
                    Probe { key, slot: if slot + 1 == size { 0 } else { slot + 1 } };
                unsettled += usize::from(!resident.matches(key));
            }
            probes = &mut probes[..unsettled];
        }
        self.len += added;
        &fresh[..added]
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
