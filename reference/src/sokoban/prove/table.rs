//! Every position that either search has met.
//!
//! Only the boxes are hashed, and a slot has room for several visits to them; further visits and
//! collisions take the next free slot. So one look finds the player's other squares and the other
//! search. The table grows shard by shard, which keeps both the pauses and the spare memory small.

use super::floor::Sense;
use crate::Limit;
use crate::memory::{Buffer, Quota};

const SHARDS: usize = 16;
const FIRST_SLOTS: usize = 8;
/// A slot holds this many visits, then the arrangement's two bounds, then its key.
const VISITS: usize = 2;
const HEAD: usize = VISITS + 1;

/// The cheapest known way of one search to an arrangement and a square of the player.
#[derive(Clone, Copy)]
pub struct Visit {
    pub cost: u32,
    pub player: u16,
    pub sense: Sense,
    /// All that follows from it has been offered, at its cost or less.
    pub is_closed: bool,
    /// The size of the groups that it was tested against.
    pub tested: u8,
}

impl Visit {
    /// Never 0, which marks a free slot.
    pub fn pack(self) -> u64 {
        let flags = 4 | u64::from(self.is_closed) << 1 | self.sense as u64;
        u64::from(self.cost) << 32
            | u64::from(self.player) << 16
            | u64::from(self.tested) << 8
            | flags
    }

    pub fn unpack(word: u64) -> Self {
        Self {
            cost: (word >> 32) as u32,
            player: (word >> 16) as u16,
            tested: (word >> 8) as u8,
            is_closed: word & 2 != 0,
            sense: Sense::BOTH[word as usize & 1],
        }
    }
}

/// A visit in the table.
pub struct Entry<'a> {
    word: &'a mut u64,
    /// For each sense, the boxes' part of the bound.
    pub bounds: [u32; 2],
}

impl Entry<'_> {
    pub fn visit(&self) -> Visit {
        Visit::unpack(*self.word)
    }

    pub fn set(&mut self, visit: Visit) {
        *self.word = visit.pack();
    }
}

/// Where a key's next visit goes. It holds until the table changes.
pub struct Vacancy {
    shard: usize,
    word: usize,
    is_new_slot: bool,
}

struct Shard<'a> {
    words: Buffer<'a, u64>,
    slots: usize,
    used: usize,
}

pub struct Table<'a> {
    quota: &'a Quota,
    /// The words of one slot.
    width: usize,
    shards: [Shard<'a>; SHARDS],
}

impl<'a> Table<'a> {
    pub fn new(quota: &'a Quota, key_words: usize) -> Result<Self, Limit> {
        let shard = |_| Shard { words: Buffer::empty(quota), slots: FIRST_SLOTS, used: 0 };
        let mut table = Self { quota, width: HEAD + key_words, shards: std::array::from_fn(shard) };
        for shard in &mut table.shards {
            shard.words.renew(FIRST_SLOTS * table.width)?;
        }
        Ok(table)
    }

    /// Starts to fetch a key's slots from memory, so that several keys wait for it together.
    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        let hash = hash(key);
        let shard = &self.shards[hash as usize % SHARDS];
        let first = shard.words.as_ptr().wrapping_add(home(hash, shard.slots) * self.width);
        prefetch(first);
        prefetch(first.wrapping_add(8));
    }

    /// Shows every visit to an arrangement.
    #[inline]
    pub fn scan(&mut self, key: &[u64], mut show: impl FnMut(Entry<'_>)) -> Vacancy {
        let (hash, width) = (hash(key), self.width);
        let shard = hash as usize % SHARDS;
        let mut word = home(hash, self.shards[shard].slots) * width;
        let words = &mut self.shards[shard].words[..];
        while words[word] != 0 {
            let slot = &mut words[word..word + width];
            if slot[HEAD] == key[0] && slot[HEAD..].iter().zip(key).skip(1).all(|(a, b)| a == b) {
                let bounds = bytemuck::cast(slot[VISITS]);
                for (number, visit) in slot[..VISITS].iter_mut().enumerate() {
                    // Only a key's last slot has room.
                    if *visit == 0 {
                        return Vacancy { shard, word: word + number, is_new_slot: false };
                    }
                    show(Entry { word: visit, bounds });
                }
            }
            word = if word + width == words.len() { 0 } else { word + width };
        }
        Vacancy { shard, word, is_new_slot: true }
    }

    pub fn insert(
        &mut self,
        at: Vacancy,
        key: &[u64],
        visit: Visit,
        bounds: [u32; 2],
    ) -> Result<(), Limit> {
        let (shard, width) = (&mut self.shards[at.shard], self.width);
        shard.words[at.word] = visit.pack();
        if !at.is_new_slot {
            return Ok(());
        }
        let slot = &mut shard.words[at.word..at.word + width];
        slot[VISITS] = bytemuck::cast(bounds);
        copy(&mut slot[HEAD..], key);
        shard.used += 1;
        if 2 * shard.used > shard.slots {
            let slots = 2 * shard.slots;
            let mut larger = Buffer::zeroed(self.quota, slots * width)?;
            let words = &mut larger[..];
            // From a free slot on, so that a key's slots keep their order where they wrap around.
            let old = || shard.words.chunks_exact(width);
            let first = old().position(|slot| slot[0] == 0).unwrap_or(0);
            for slot in old().skip(first).chain(old().take(first)).filter(|slot| slot[0] != 0) {
                let mut free = home(hash(&slot[HEAD..]), slots);
                while words[free * width] != 0 {
                    free = (free + 1) & (slots - 1);
                }
                copy(&mut words[free * width..][..width], slot);
            }
            (shard.words, shard.slots) = (larger, slots);
        }
        Ok(())
    }
}

/// For a few words, a call to `memcpy` costs more than the copy.
#[inline(always)]
pub fn copy(to: &mut [u64], from: &[u64]) {
    match (to, from) {
        ([a], &[x]) => *a = x,
        ([a, b, c, d], &[w, x, y, z]) => (*a, *b, *c, *d) = (w, x, y, z),
        (to, from) => to.copy_from_slice(from),
    }
}

fn hash(key: &[u64]) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(key.iter().fold(0x2545_f491_4f6c_dd1d, |hash, word| mix(hash ^ word)))
}

fn home(hash: u64, slots: usize) -> usize {
    ((u128::from(hash) * slots as u128) >> 64) as usize
}

#[cfg(target_arch = "x86_64")]
fn prefetch(address: *const u64) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const u64) {}
