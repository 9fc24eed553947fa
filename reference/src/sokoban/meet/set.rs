//! Sets of squares in a fixed number of words, which stay in registers.

use std::ops::{BitAnd, BitOr, Not};

use crate::sokoban::ground::bits::{Bits, mix, ones};

/// Its squares are numbered as the board's, whose rows must be less than 64 squares apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<const N: usize>([u64; N]);

impl<const N: usize> Set<N> {
    pub const EMPTY: Self = Self([0; N]);

    pub fn of(bits: &Bits) -> Self {
        Self::from_words(|at| bits.0.get(at).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut set = Self::EMPTY;
        for at in 0..N {
            set.0[at] = word(at);
        }
        set
    }

    #[inline(always)]
    pub fn flip(self, square: usize) -> Self {
        Self::from_words(|at| self.0[at] ^ u64::from(at == square / 64) << (square % 64))
    }

    #[inline(always)]
    pub fn has(&self, square: usize) -> bool {
        self.0[square / 64] >> (square % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at + self.0[at].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for at in 0..N {
            ones(self.0[at]).for_each(|bit| visit(64 * at + bit));
        }
    }

    #[inline(always)]
    pub fn hash(self, seed: u64) -> u64 {
        self.0.iter().fold(mix(seed), |hash, word| mix(hash ^ word))
    }

    /// The squares that have one of these on that side.
    #[inline(always)]
    pub fn on(self, side: usize, stride: usize) -> Self {
        let by = if side.is_multiple_of(2) { 1 } else { stride };
        let word = |at: usize| if at < N { self.0[at] } else { 0 };
        if side < 2 {
            Self::from_words(|at| word(at) << by | word(at.wrapping_sub(1)) >> (64 - by))
        } else {
            Self::from_words(|at| word(at) >> by | word(at + 1) << (64 - by))
        }
    }

    #[inline(always)]
    pub fn beside(self, stride: usize) -> Self {
        self.on(0, stride) | self.on(1, stride) | self.on(2, stride) | self.on(3, stride)
    }

    /// The squares of this set that are connected to `start`.
    #[inline(always)]
    pub fn flood(self, start: usize, stride: usize) -> Self {
        self.spread(Self::EMPTY.flip(start), stride).0
    }

    /// Those that are connected to some of its own, and the work done.
    #[inline(always)]
    pub fn spread(self, mut seen: Self, stride: usize) -> (Self, usize) {
        let mut work = 0;
        loop {
            work += N;
            let near = (seen | seen.beside(stride)) & self;
            // The carry of the addition runs along a whole row.
            let rows = Self::from_words(|at| self.0[at].wrapping_add(near.0[at]) ^ self.0[at]);
            let grown = near | rows & self;
            if !(grown & !seen).any() {
                return (seen, work / 4);
            }
            seen = grown;
        }
    }

    /// How many pieces it has, less the holes in them: Euler's number, which needs no flood.
    #[inline(always)]
    pub fn pieces(self, stride: usize) -> u32 {
        let (run_starts, stacked) = (self & !self.on(0, stride), self & self.on(1, stride));
        run_starts.len().saturating_sub((stacked & !stacked.on(0, stride)).len())
    }
}

impl<const N: usize> BitAnd for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|at| self.0[at] & other.0[at])
    }
}

impl<const N: usize> BitOr for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|at| self.0[at] | other.0[at])
    }
}

impl<const N: usize> Not for Set<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|at| !self.0[at])
    }
}
