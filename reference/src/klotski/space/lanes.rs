//! Many bitboards at once, in forms that compile to vector instructions and to no branches.

use std::ops::{BitAnd, BitOr, BitXor};

pub const LANES: usize = 16;

/// One bitboard in each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [u64; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(self.0[lane]);
        }
        self
    }

    /// Moves every square's bit on by an offset. Shifts vectorise where a rotation would not.
    #[inline(always)]
    pub fn advanced(self, offset: isize) -> Self {
        let (up, down) = (offset.max(0) as u32 % 64, (-offset).max(0) as u32 % 64);
        self.map(|bits| bits << up >> down)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.iter().fold(0, |all, bits| all | bits) == 0
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }

        impl $operator<u64> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: u64) -> Self {
                self.map(|bits| bits.$method(other))
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// A bitboard, and a note of where it came from.
#[derive(Clone, Copy, Default)]
pub struct Tagged {
    pub bits: u64,
    pub tag: u32,
}

/// Visits every set bit of the first `count` bitboards, with its tag. The rest of the slice is
/// scratch, and the whole must be longer than the number of bits.
///
/// A loop over each bitboard's bits would end at a point that the processor cannot predict. Here
/// what is left of a bitboard joins the end of the queue, which grows only if something is left.
#[inline(always)]
pub fn for_each_bit(queue: &mut [Tagged], mut count: usize, mut visit: impl FnMut(u32, usize)) {
    let mut index = 0;
    while index < count {
        let Tagged { bits, tag } = queue[index];
        let rest = bits & bits.wrapping_sub(1);
        queue[count] = Tagged { bits: rest, tag };
        count += usize::from(rest != 0);
        visit(tag, bits.trailing_zeros() as usize % 64);
        index += 1;
    }
}
