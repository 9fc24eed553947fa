//! A hash set for one shard at a time, which is small enough to stay in the cache.

use std::mem::replace;

use crate::Limit;
use crate::klotski::space::Key;
use crate::memory::{Buffer, Quota};

/// How many keys try their first slot, with no branch to mispredict, before any tries a second.
const BATCH: usize = 256;
/// Slots are small, so many can stay empty, and nearly every key is in the first that it tries.
const SLOTS_FOR_A_KEY: usize = 5;

pub struct Table<'a, const N: usize> {
    /// The keys in the order of their arrival, after a vacant one at index 0.
    keys: Buffer<'a, Key<N>>,
    len: usize,
    /// Indexes of `keys`, by hash. Only the first `size` are in use.
    slots: Buffer<'a, u32>,
    size: usize,
    /// The keys of a batch that their first slot did not settle: an index and that slot.
    unsettled: [(u32, u32); BATCH],
}

impl<'a, const N: usize> Table<'a, N> {
    pub fn new(quota: &'a Quota) -> Self {
        Self {
            keys: Buffer::empty(quota),
            len: 0,
            slots: Buffer::empty(quota),
            size: 0,
            unsettled: [(0, 0); BATCH],
        }
    }

    /// Empties the table, and makes room for `count` keys.
    pub fn reset(&mut self, count: usize) -> Result<(), Limit> {
        u32::try_from(SLOTS_FOR_A_KEY * (count + 1)).map_err(|_| Limit::Memory)?;
        if self.keys.len() <= count {
            self.keys.renew(count + count / 2 + 1)?;
            self.slots.renew(SLOTS_FOR_A_KEY * self.keys.len())?;
        }
        (self.len, self.size) = (1, SLOTS_FOR_A_KEY * (count + 1));
        self.slots[..self.size].fill(0);
        Ok(())
    }

    /// Adds keys that differ from each other and from all in the table.
    pub fn insert_distinct(&mut self, keys: &[Key<N>]) {
        self.keys[self.len..][..keys.len()].copy_from_slice(keys);
        let slots = &mut self.slots[..self.size];
        for batch in keys.chunks(BATCH) {
            // Each key takes its first slot. Those that it displaces move on afterwards.
            let mut displaced = 0;
            for (index, key) in (self.len..).zip(batch) {
                let slot = key.slot(slots.len());
                let resident = replace(&mut slots[slot], index as u32);
                self.unsettled[displaced % BATCH] = (resident, slot as u32);
                displaced += usize::from(resident != 0);
            }
            for &(index, slot) in &self.unsettled[..displaced] {
                let mut slot = following(slot as usize, slots.len());
                while slots[slot] != 0 {
                    slot = following(slot, slots.len());
                }
                slots[slot] = index;
            }
            self.len += batch.len();
        }
    }

    /// Adds keys, and gives those that were new.
    pub fn insert(&mut self, keys: &[Key<N>]) -> &[Key<N>] {
        let (stored, slots) = (&mut self.keys[..], &mut self.slots[..self.size]);
        let mut len = self.len;
        for batch in keys.chunks(BATCH) {
            // Most keys are known, and this pass weeds those out.
            let mut missed = 0;
            for (index, key) in batch.iter().enumerate() {
                let slot = key.slot(slots.len());
                self.unsettled[missed % BATCH] = (index as u32, slot as u32);
                missed += usize::from(!stored[slots[slot] as usize].matches(*key));
            }
            for &(index, slot) in &self.unsettled[..missed] {
                let (key, mut slot) = (batch[index as usize], slot as usize);
                while slots[slot] != 0 && !stored[slots[slot] as usize].matches(key) {
                    slot = following(slot, slots.len());
                }
                if slots[slot] == 0 {
                    (stored[len], slots[slot]) = (key, len as u32);
                    len += 1;
                }
            }
        }
        &stored[replace(&mut self.len, len)..len]
    }
}

#[inline(always)]
fn following(slot: usize, size: usize) -> usize {
    if slot + 1 == size { 0 } else { slot + 1 }
}
