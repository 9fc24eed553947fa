//! Seeded randomness. Recorded seeds must give the same puzzles for ever, which rules out a
//! library's sampling methods: none promises that across versions and word sizes.

use std::ops::RangeInclusive;

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(u64);

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// A bijection under which every bit of the input affects every bit of the output.
#[inline]
pub fn scramble(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// One step of SplitMix64, as a hash that is the same on every machine.
#[inline]
pub fn mix(value: u64) -> u64 {
    scramble(value.wrapping_add(GAMMA))
}

impl Random {
    /// Each attempt has its own stream, so that it does not matter which thread makes it.
    pub fn new(seed: u64, attempt: u64) -> Self {
        Self(scramble(mix(seed).wrapping_add(attempt)))
    }

    /// A number under `bound`, or 0 if there is none.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(GAMMA);
        ((u128::from(scramble(self.0)) * bound as u128) >> 64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}
