//! Many bitboards at once, in forms that compile to vector instructions and to no branches.

use std::ops::{BitAnd, BitOr, BitXor};

pub const LANES: usize = 8;

/// One bitboard in each lane.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; LANES]);

// SAFETY: integers only, for which zeros are valid.
unsafe impl bytemuck::Zeroable for Lanes {}
// SAFETY: integers only, for which any bits are valid, and the assertion rules out padding.
unsafe impl bytemuck::Pod for Lanes {}
const _: () = assert!(size_of::<Lanes>() == size_of::<[u64; LANES]>());

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(self.0[lane]);
        }
        self
    }

    /// Moves every square's bit on by an offset.
    #[inline(always)]
    pub fn advanced(self, offset: usize) -> Self {
        self.map(|bits| bits << (offset % 64))
    }

    /// Moves every square's bit back by an offset.
    #[inline(always)]
    pub fn withdrawn(self, offset: usize) -> Self {
        self.map(|bits| bits >> (offset % 64))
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
