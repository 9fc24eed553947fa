//! Bitboards that wait to be taken apart bit by bit, in columns that vector instructions can read.
//!
//! A loop over each bitboard's bits would end at a point that the processor cannot predict. Here
//! what is left of a bitboard joins the end of the queue, which grows only if something is left.

use super::filter::{Block, Filter, ROWS};
use super::lanes::{LANES, Lanes};

/// Rows of three words. The first is a bitboard, and the others go wherever it goes.
#[derive(Clone)]
pub struct Queue {
    columns: [Vec<Lanes>; 3],
    len: usize,
}

impl Queue {
    pub fn new(most_rows: usize) -> Self {
        // A whole block is written even if none of it is kept.
        let groups = (most_rows + ROWS).div_ceil(LANES);
        Self { columns: std::array::from_fn(|_| vec![Lanes::ZERO; groups]), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Replaces the rows by those of the first `count` of some others whose bitboard is not empty.
    #[inline(always)]
    pub fn refill(&mut self, filter: impl Filter, columns: [&[Lanes]; 3], count: usize) {
        let [a, b, c] = columns.map(|column| words(column).as_chunks::<ROWS>().0);
        let (mut queue, mut len) = (self.words_mut(), 0);
        for (first, ((a, b), c)) in (0..count).step_by(ROWS).zip(a.iter().zip(b).zip(c)) {
            len += append(filter, &mut queue, len, [*a, *b, *c], count - first);
        }
        self.len = len;
    }

    /// Adds rows until each bit of each bitboard is the lowest of one row.
    #[inline(always)]
    pub fn split(&mut self, filter: impl Filter) {
        let (mut done, mut len) = (0, self.len);
        let mut queue = self.words_mut();
        while done < len {
            let end = len;
            while done < end {
                let block =
                    |column: usize| *queue[column][done..].first_chunk().expect("spare rows");
                let rest = block(0).map(|bits| bits & bits.wrapping_sub(1));
                let rows = [rest, block(1), block(2)];
                len += append(filter, &mut queue, len, rows, end - done);
                done += ROWS;
            }
            done = end;
        }
        self.len = len;
    }

    /// Changes each row's bitboard, and drops the row if that leaves it empty.
    #[inline(always)]
    pub fn narrow(&mut self, mut narrowed: impl FnMut([u64; 3]) -> u64) {
        let (len, mut kept) = (self.len, 0);
        let [a, b, c] = self.words_mut();
        for row in 0..len {
            (a[kept], b[kept], c[kept]) = (narrowed([a[row], b[row], c[row]]), b[row], c[row]);
            kept += usize::from(a[kept] != 0);
        }
        self.len = kept;
    }

    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = [u64; 3]> {
        let [a, b, c] = self.columns.each_ref().map(|column| &words(column)[..self.len]);
        a.iter().zip(b).zip(c).map(|((&a, &b), &c)| [a, b, c])
    }

    /// The first two columns. The last group may end in lanes that mean nothing.
    #[inline(always)]
    pub fn groups(&mut self) -> impl Iterator<Item = (&mut Lanes, &mut Lanes)> {
        let [a, b, _] = &mut self.columns;
        a[..self.len.div_ceil(LANES)].iter_mut().zip(b)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> [&mut [u64]; 3] {
        // With one length for all three, one bounds check serves for all.
        let groups = self.columns[0].len();
        let [a, b, c] = &mut self.columns;
        [words_mut(a), words_mut(&mut b[..groups]), words_mut(&mut c[..groups])]
    }
}

#[inline(always)]
fn words(lanes: &[Lanes]) -> &[u64] {
    bytemuck::cast_slice(lanes)
}

#[inline(always)]
fn words_mut(lanes: &mut [Lanes]) -> &mut [u64] {
    bytemuck::cast_slice_mut(lanes)
}

#[inline(always)]
fn append(
    filter: impl Filter,
    queue: &mut [&mut [u64]; 3],
    len: usize,
    block: Block,
    count: usize,
) -> usize {
    let (block, kept) = filter.keep(block, count.min(ROWS));
    for column in 0..3 {
        queue[column][len..len + ROWS].copy_from_slice(&block[column]);
    }
    kept
}
