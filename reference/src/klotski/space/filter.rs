//! Drops the rows whose bitboard is empty, a few at a time and without a branch.

/// How many rows are filtered at a time: what one AVX2 register holds.
pub const ROWS: usize = 4;

/// Some rows, column by column.
pub type Block = [[u64; ROWS]; 3];

/// The one step that a compiler does not turn into vector instructions by itself.
pub trait Filter: Copy {
    /// Moves to the front those of the first `count` rows whose bitboard is not empty, and gives
    /// their number.
    fn keep(self, block: Block, count: usize) -> (Block, usize);
}

/// For any processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Filter for Portable {
    #[inline(always)]
    fn keep(self, block: Block, count: usize) -> (Block, usize) {
        let (mut front, mut kept) = (block, 0);
        for (row, &bitboard) in block[0].iter().enumerate() {
            (0..3).for_each(|column| front[column][kept % ROWS] = block[column][row]);
            kept += usize::from((bitboard != 0) & (row < count));
        }
        (front, kept)
    }
}

/// Proof that the processor has AVX2, and the instructions on single words that came with it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// For each set of rows, the order of half words that brings those rows to the front.
    const ORDERS: [[u32; 2 * ROWS]; 1 << ROWS] = {
        let mut orders = [[0; 2 * ROWS]; 1 << ROWS];
        let mut set = 0;
        while set < orders.len() {
            let (mut rest, mut half) = (set, 0);
            while rest != 0 {
                orders[set][half] = 2 * rest.trailing_zeros();
                orders[set][half + 1] = 2 * rest.trailing_zeros() + 1;
                (rest, half) = (rest & (rest - 1), half + 2);
            }
            set += 1;
        }
        orders
    };
}

#[cfg(target_arch = "x86_64")]
impl Filter for Avx2 {
    #[inline(always)]
    fn keep(self, block: Block, count: usize) -> (Block, usize) {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        // SAFETY: these only need AVX2, and `self` exists only where it has been detected.
        unsafe {
            let empty = _mm256_cmpeq_epi64(cast(block[0]), _mm256_setzero_si256());
            let set = !_mm256_movemask_pd(cast(empty)) as usize & ((1 << count) - 1);
            let order = cast(Self::ORDERS[set % (1 << ROWS)]);
            let front = [
                cast(_mm256_permutevar8x32_epi32(cast(block[0]), order)),
                cast(_mm256_permutevar8x32_epi32(cast(block[1]), order)),
                cast(_mm256_permutevar8x32_epi32(cast(block[2]), order)),
            ];
            (front, set.count_ones() as usize)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keeps_what_a_plain_loop_keeps(filter: impl Filter) {
        for (set, count) in (0..1 << ROWS).flat_map(|set| (0..=ROWS).map(move |count| (set, count)))
        {
            let bitboard = |row: usize| (set >> row & 1) << (21 * row);
            let row = |row: usize| [bitboard(row), !bitboard(row), row as u64];
            let block = std::array::from_fn(|column| std::array::from_fn(|at| row(at)[column]));
            let (front, kept) = filter.keep(block, count);
            let found: Vec<_> = (0..kept).map(|at| front.map(|column| column[at])).collect();
            assert_eq!(found, Vec::from_iter((0..count).map(row).filter(|row| row[0] != 0)));
        }
    }

    #[test]
    fn every_filter_of_this_processor_keeps_the_rows_that_are_not_empty() {
        keeps_what_a_plain_loop_keeps(Portable);
        #[cfg(target_arch = "x86_64")]
        Avx2::detect().into_iter().for_each(keeps_what_a_plain_loop_keeps);
    }
}
