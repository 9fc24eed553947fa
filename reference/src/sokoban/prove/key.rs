//! An arrangement of boxes in a few words, the same for all its symmetric images.

use super::floor::{Floor, Shift};

/// Holds the keys of one arrangement's images, and derives those of its neighbours.
pub struct Keys<'a> {
    floor: &'a Floor,
    /// A bit for each live square; otherwise the boxes' squares in order, where that is shorter.
    is_bits: bool,
    words: usize,
    /// One key for each symmetry.
    images: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a> Keys<'a> {
    pub fn new(floor: &'a Floor) -> Self {
        let (bits, list) = (floor.live.len().div_ceil(64), floor.goals.len().div_ceil(4));
        let words = bits.min(list).max(1);
        let images = vec![0; words * floor.symmetries.len()];
        Self { floor, is_bits: bits <= list, words, images, scratch: vec![0; words] }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// Writes a key's boxes, in order.
    pub fn unpack(&self, key: &[u64], boxes: &mut Vec<u16>) {
        boxes.clear();
        if !self.is_bits {
            return boxes.extend(&bytemuck::cast_slice::<_, u16>(key)[..self.floor.goals.len()]);
        }
        for (&(mut word), squares) in key.iter().zip(self.floor.live.chunks(64)) {
            while word != 0 {
                boxes.push(squares[word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }

    /// Takes up an arrangement of boxes on live squares.
    pub fn hold(&mut self, boxes: &[u16]) {
        self.images.fill(0);
        for (key, symmetry) in self.images.chunks_mut(self.words).zip(&self.floor.symmetries) {
            let squares = boxes.iter().map(|&square| symmetry.image(square));
            if self.is_bits {
                squares.for_each(|square| flip(key, self.floor.place(square)));
            } else {
                let list = &mut bytemuck::cast_slice_mut(key)[..boxes.len()];
                list.iter_mut().zip(squares).for_each(|(slot, square)| *slot = square);
                list.sort_unstable();
            }
        }
    }

    /// Writes the least image of the held arrangement, after a shift if one is given. Returns the
    /// symmetries that lead to it, as bits.
    #[inline]
    pub fn least(&mut self, shift: Option<Shift>, least: &mut [u64]) -> u8 {
        let (floor, mut leading) = (self.floor, 0);
        if let ([least], true, Some(Shift { from, to, .. })) = (&mut *least, self.is_bits, shift) {
            *least = u64::MAX;
            for (number, (image, symmetry)) in self.images.iter().zip(&floor.symmetries).enumerate()
            {
                let bit = |square| 1 << floor.place(symmetry.image(square));
                let key = image ^ bit(from) ^ bit(to);
                leading =
                    if key < *least { 0 } else { leading } | u8::from(key <= *least) << number;
                *least = key.min(*least);
            }
            return leading;
        }
        for (number, image) in self.images.chunks(self.words).enumerate() {
            let key = &mut self.scratch[..];
            key.copy_from_slice(image);
            if let Some(shift) = shift {
                let [from, to] =
                    [shift.from, shift.to].map(|at| floor.symmetries[number].image(at));
                if self.is_bits {
                    flip(key, floor.place(from));
                    flip(key, floor.place(to));
                } else {
                    move_box(&mut bytemuck::cast_slice_mut(key)[..floor.goals.len()], from, to);
                }
            }
            if number == 0 || *key < *least {
                least.copy_from_slice(key);
                leading = 1 << number;
            } else if key == least {
                leading |= 1 << number;
            }
        }
        leading
    }
}

fn flip(key: &mut [u64], place: usize) {
    key[place / 64] ^= 1 << (place % 64);
}

/// Moves one box of a list that is in order, and keeps it so.
pub fn move_box(boxes: &mut [u16], from: u16, to: u16) {
    let slot = boxes.binary_search(&from).expect("the box is there");
    boxes[slot] = to;
    boxes.sort_unstable();
}
