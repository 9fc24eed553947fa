//! A position in a few machine words.

use std::hint::select_unpredictable;
use std::ops::BitXor;

/// A whole position, without loss: equal keys are equal positions, never a collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Key<const N: usize>(pub [u64; N]);

// SAFETY: a transparent wrapper of integers, for which zeros are valid.
unsafe impl<const N: usize> bytemuck::Zeroable for Key<N> {}
// SAFETY: a transparent wrapper of integers: it has no padding, and any bits are valid.
unsafe impl<const N: usize> bytemuck::Pod for Key<N> {}

impl<const N: usize> Key<N> {
    /// No position. Fresh memory is full of these.
    pub const VACANT: Self = Self([0; N]);

    /// The key before any tile is written in. Its top bit tells every position from `VACANT`.
    pub const BLANK: Self = {
        let mut words = [0; N];
        words[0] = 1 << 63;
        Self(words)
    };

    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.0[0] == 0
    }

    /// Equality, without a branch.
    #[inline(always)]
    pub fn matches(self, other: Self) -> bool {
        (self ^ other).0.into_iter().fold(0, |bits, word| bits | word) == 0
    }

    /// One of two keys, without a branch.
    #[inline(always)]
    pub fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self(std::array::from_fn(|word| select_unpredictable(condition, yes.0[word], no.0[word])))
    }

    /// The same one of two keys, whichever comes first, without a branch.
    #[inline(always)]
    pub fn lesser(self, other: Self) -> Self {
        let borrow = |borrow, word: usize| self.0[word].borrowing_sub(other.0[word], borrow).1;
        Self::select((0..N).fold(false, borrow), self, other)
    }

    /// A hash below `slots`.
    #[inline(always)]
    pub fn slot(self, slots: usize) -> usize {
        self.scrambled().carrying_mul(slots as u64, 0).1 as usize
    }

    /// A hash below `shards`, from other bits than [`Self::slot`] uses.
    #[inline(always)]
    pub fn shard(self, shards: usize) -> usize {
        ((u64::from(self.scrambled() as u32) * shards as u64) >> 32) as usize
    }

    #[inline(always)]
    fn scrambled(self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u64| {
            let (low, high) = (hash ^ word).carrying_mul(ODD, 0);
            low ^ high
        };
        self.0.into_iter().fold(0, mix).wrapping_mul(ODD)
    }
}

impl<const N: usize> BitXor for Key<N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

/// Some neighbouring bits of one of a key's words.
#[derive(Clone, Copy)]
pub struct Bits {
    pub word: usize,
    pub shift: u32,
    /// As many low bits as there are.
    pub mask: u64,
}

impl Bits {
    pub fn count(self) -> u32 {
        self.mask.count_ones()
    }

    pub fn read<const N: usize>(self, key: Key<N>) -> u64 {
        key.0[self.word] >> self.shift & self.mask
    }

    pub fn write<const N: usize>(self, key: &mut Key<N>, value: u64) {
        let word = &mut key.0[self.word];
        *word = *word & !(self.mask << self.shift) | value << self.shift;
    }
}

/// Hands out a key's bits, each time from the first word with room.
pub struct Packer {
    /// How many bits of each word are still free. They are handed out from the top.
    free: Vec<u32>,
}

impl Packer {
    pub fn new() -> Self {
        Self { free: vec![u64::BITS - 1] }
    }

    pub fn take(&mut self, count: u32) -> Bits {
        let word = self.free.iter().position(|&free| free >= count).unwrap_or_else(|| {
            self.free.push(u64::BITS);
            self.free.len() - 1
        });
        self.free[word] -= count;
        Bits { word, shift: self.free[word], mask: u64::MAX >> (u64::BITS - count) }
    }

    /// Takes fewer bits if that uses up the last word.
    pub fn take_up_to(&mut self, count: u32) -> Bits {
        self.take(self.free.last().filter(|&&free| free > 0).map_or(count, |&free| free.min(count)))
    }

    pub fn words(&self) -> usize {
        self.free.len()
    }
}
