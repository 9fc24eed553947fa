//! A flat hash set of keys that takes them in batches, with no branch on what it finds.

use crate::Limit;
use crate::klotski::account::Account;
use crate::klotski::memory::Buffer;
use crate::klotski::space::Key;

/// The most keys for one call of [`Table::insert`].
pub const BATCH: usize = 1024;

/// How many keys ahead their slots are fetched from memory.
const LOOKAHEAD: usize = 64;

pub struct Table<'a, const N: usize> {
    account: &'a Account<'a>,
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
    pub fn new(account: &'a Account<'a>) -> Self {
        let slots = Buffer::empty(&account.ledger);
        Self { account, slots, len: 0, capacity: 0, probes: Vec::new(), fresh: Vec::new() }
    }

    /// How many more keys it takes.
    pub fn room(&self) -> usize {
        self.capacity - self.len
    }

    /// Empties the table, and makes room for at least `count` keys.
    pub fn reset(&mut self, count: usize) -> Result<(), Limit> {
        // Sparse tables are faster, and cost nothing that matters while they are small.
        let is_small = count * size_of::<Key<N>>() < 256 << 10;
        let percent_filled = if is_small { 40 } else { 80 };
        let needed = (count / percent_filled + 1) * 100;
        if !(needed..=needed * 4).contains(&self.slots.len()) {
            let ledger = &self.account.ledger;
            self.slots = Buffer::empty(ledger);
            self.slots = Buffer::zeroed(ledger, if is_small { needed * 2 } else { needed })?;
        }
        // Fresh pages too: one that is read before it is written faults twice, and the second
        // fault interrupts every other thread.
        for slots in self.slots.chunks_mut(1 << 20) {
            slots.fill(Key::VACANT);
            self.account.check_time()?;
        }
        (self.len, self.capacity) = (0, self.slots.len() / 100 * percent_filled);
        Ok(())
    }

    /// Adds keys, for all of which there must be room, and gives those that were new.
    pub fn insert(&mut self, keys: &[Key<N>]) -> &[Key<N>] {
        assert!(keys.len() <= self.room(), "a full table would be probed for ever");
        let slots = &mut self.slots[..];
        let size = slots.len();
        self.probes.clear();
        self.probes.extend(keys.iter().map(|&key| Probe { key, slot: key.slot(size) }));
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
                let collided = usize::from(!resident.matches(key));
                unsettled += collided;
                // A key that goes on may soon cross into the next cache line.
                prefetch(slots, slot + 2 * collided);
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
