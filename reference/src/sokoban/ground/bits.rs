//! Sets of squares.

/// One bit for each square of a board.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Bits(pub Vec<u64>);

impl Clone for Bits {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Bits {
    pub fn new(squares: usize) -> Self {
        Self(vec![0; squares.div_ceil(64)])
    }

    pub fn has(&self, square: usize) -> bool {
        self.0[square / 64] >> (square % 64) & 1 != 0
    }

    pub fn add(&mut self, square: usize) {
        self.0[square / 64] |= 1 << (square % 64);
    }

    pub fn remove(&mut self, square: usize) {
        self.0[square / 64] &= !(1 << (square % 64));
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit))
    }

    pub fn first(&self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(at * 64 + self.0[at].trailing_zeros() as usize)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }

    pub fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= b);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= !b);
    }

    /// Becomes the squares of `all` that are not in `without`.
    pub fn set_difference(&mut self, all: &Self, without: &Self) {
        self.0.iter_mut().zip(all.0.iter().zip(&without.0)).for_each(|(a, (b, c))| *a = b & !c);
    }

    /// Adds the squares `offset` before and after those of `other`. `offset` is no multiple of 64.
    pub fn unite_shifted(&mut self, other: &Self, offset: usize) {
        let (words, bits) = (offset / 64, offset % 64);
        let mut carry = 0;
        for (to, from) in self.0.iter_mut().skip(words).zip(&other.0) {
            *to |= from << bits | carry;
            carry = from >> (64 - bits);
        }
        carry = 0;
        for (to, from) in self.0.iter_mut().rev().skip(words).zip(other.0.iter().rev()) {
            *to |= from >> bits | carry;
            carry = from << (64 - bits);
        }
    }

    /// Adds what is connected to `start` through `open`, with rows `stride` apart.
    pub fn flood(&mut self, open: &Self, start: usize, stride: usize) {
        self.add(start);
        let (seen, open) = (&mut self.0[..], &open.0[..]);
        let (words, bits) = (stride / 64, stride % 64);
        let rows_within_word = if words == 0 { !0 } else { 0 };
        // Only the words from `at` to `last` have squares whose neighbours may be missing.
        let (mut at, mut last) = (start / 64, start / 64);
        while at <= last {
            let (mut word, free) = (seen[at], open[at]);
            loop {
                let vertical = (word << bits | word >> bits) & rows_within_word;
                // The carry of the addition runs along a whole row of free squares.
                let grown = word | (free.wrapping_add(word) ^ free | word >> 1 | vertical) & free;
                if grown == word {
                    break;
                }
                word = grown;
            }
            seen[at] = word;
            let mut next = at + 1;
            let mut spill = |to: usize, squares: u64| {
                if to < seen.len() && squares & open[to] & !seen[to] != 0 {
                    seen[to] |= squares & open[to];
                    (next, last) = (next.min(to), last.max(to));
                }
            };
            if words == 0 {
                spill(at + 1, word >> 63 | word >> (64 - bits));
                spill(at.wrapping_sub(1), word << 63 | word << (64 - bits));
            } else {
                spill(at + 1, word >> 63);
                spill(at + words, word << bits);
                spill(at + words + 1, word >> (64 - bits));
                spill(at.wrapping_sub(1), word << 63);
                spill(at.wrapping_sub(words), word >> bits);
                spill(at.wrapping_sub(words + 1), word << (64 - bits));
            }
            at = next;
        }
    }

    pub fn hash(&self, seed: u64) -> u64 {
        self.0.iter().fold(seed, |hash, &word| mix(hash ^ word))
    }
}

/// The places of a word's set bits, lowest first.
pub fn ones(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word: u64 = word.into();
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

pub use crate::generate::random::mix;

/// A repeatable stream of random choices.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = mix(self.0);
        (self.0 % limit as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
