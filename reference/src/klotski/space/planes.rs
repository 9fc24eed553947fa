//! Keys for fields of up to 64 squares, in which a move is two exclusive-ors.
//!
//! A tile without twins has its place written as a number. The other kinds are numbered from 1, and
//! a tile's number stands at its place in a stack of bitboards, one binary digit in each. Such a
//! key does not say which twin is which, so nothing has to be sorted.

use super::key::{Bits, Key, Packer};
use crate::klotski::layout::Layout;

/// Where each kind stands in a key.
pub struct Planes {
    pub planes: Vec<Plane>,
    pub kinds: Vec<Notation>,
    pub words: usize,
}

/// A bitboard in a key. Its two parts may be in different words.
#[derive(Clone, Copy)]
pub struct Plane {
    pub low: Bits,
    pub high: Option<Bits>,
}

/// How a key holds the places of one kind.
#[derive(Clone, Copy)]
pub enum Notation {
    /// The one tile's place, as a number.
    Place(Bits),
    /// This number, across the planes.
    Digits(usize),
}

impl Plane {
    fn new(packer: &mut Packer, squares: u32) -> Self {
        let low = packer.take_up_to(squares);
        Self { low, high: (low.count() < squares).then(|| packer.take(squares - low.count())) }
    }

    fn write<const N: usize>(self, key: &mut Key<N>, bitboard: u64) {
        self.low.write(key, bitboard & self.low.mask);
        self.high.inspect(|high| high.write(key, bitboard >> self.low.count()));
    }
}

impl Planes {
    /// The most planes that are tried. Their numbers tell 31 kinds apart.
    pub const MAX: usize = 5;

    /// The shortest keys, if the field is small enough.
    pub fn new(layout: &Layout) -> Option<Self> {
        let counts = (0..=Self::MAX).filter(|_| layout.area() <= u64::BITS as usize);
        counts.filter_map(|count| Self::with(layout, count)).min_by_key(|planes| planes.words)
    }

    fn with(layout: &Layout, count: usize) -> Option<Self> {
        let with_twins = layout.kinds.iter().filter(|kind| kind.tiles.len() > 1).count();
        let mut spare_numbers = ((1_usize << count) - 1).checked_sub(with_twins)?;
        let mut packer = Packer::new();
        let planes = (0..count).map(|_| Plane::new(&mut packer, layout.area() as u32)).collect();
        let mut number = 0;
        let kinds = layout.kinds.iter().map(|kind| {
            if kind.tiles.len() == 1 {
                if spare_numbers == 0 {
                    return Notation::Place(packer.take(layout.place_bits()));
                }
                spare_numbers -= 1;
            }
            number += 1;
            Notation::Digits(number)
        });
        let kinds = kinds.collect();
        Some(Self { planes, kinds, words: packer.words() })
    }

    /// The bits that a tile of a kind at a place sets in a key.
    pub fn code<const N: usize>(&self, kind: usize, place: usize) -> Key<N> {
        let mut code = Key::VACANT;
        match self.kinds[kind] {
            Notation::Place(bits) => bits.write(&mut code, place as u64),
            Notation::Digits(number) => {
                for (digit, plane) in self.planes.iter().enumerate() {
                    plane.write(&mut code, (number as u64 >> digit & 1) << place);
                }
            }
        }
        code
    }
}
