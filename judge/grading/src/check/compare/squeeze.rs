//! Tests two streams for equal tokens at memory speed. Each is squeezed, so that every token is
//! followed by one space, and the results are compared as bytes.

use std::io::{self, Read};

use super::stream::is_space;

const BLOCK: usize = 32 << 10;
/// Squeezing writes a little past what it keeps.
const SLACK: usize = 32;

pub(super) fn same_tokens(
    answer: impl Read,
    output: impl Read,
    fold_case: bool,
) -> io::Result<bool> {
    let (mut answer, mut output) =
        (Squeezed::new(answer, fold_case), Squeezed::new(output, fold_case));
    loop {
        let (expected, found) = (answer.ahead()?, output.ahead()?);
        let length = expected.len().min(found.len());
        if length == 0 || expected[..length] != found[..length] {
            return Ok(expected.is_empty() && found.is_empty());
        }
        answer.unread.start += length;
        output.unread.start += length;
    }
}

struct Squeezed<R> {
    source: R,
    state: State,
    raw: Vec<u8>,
    squeezed: Vec<u8>,
    unread: std::ops::Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct State {
    after_space: bool,
    /// What is added to a capital letter.
    fold: u8,
}

impl<R: Read> Squeezed<R> {
    fn new(source: R, fold_case: bool) -> Self {
        let state = State { after_space: true, fold: if fold_case { 0x20 } else { 0 } };
        Self { source, state, raw: vec![0; BLOCK], squeezed: vec![0; BLOCK + SLACK], unread: 0..0 }
    }

    fn ahead(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() {
            let raw = match self.source.read(&mut self.raw)? {
                0 if self.state.after_space => break,
                0 => b" ",
                count => &self.raw[..count],
            };
            self.unread = 0..squeeze(raw, &mut self.squeezed, &mut self.state);
        }
        Ok(&self.squeezed[self.unread.clone()])
    }
}

/// Gives the length written. `out` is [`SLACK`] longer than `raw`.
fn squeeze(raw: &[u8], out: &mut [u8], state: &mut State) -> usize {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        let (blocks, rest) = raw.as_chunks();
        // SAFETY: the processor has the features that the function is compiled for.
        let length = unsafe { avx2::squeeze(blocks, out, state) };
        return length + squeeze_bytewise(rest, &mut out[length..], state);
    }
    squeeze_bytewise(raw, out, state)
}

fn squeeze_bytewise(raw: &[u8], out: &mut [u8], state: &mut State) -> usize {
    let mut length = 0;
    for &byte in raw {
        let space = is_space(byte);
        out[length] =
            if space { b' ' } else { byte + u8::from(byte.is_ascii_uppercase()) * state.fold };
        length += usize::from(!(space && state.after_space));
        state.after_space = space;
    }
    length
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::State;

    /// For each set of 8 bytes to keep, the shuffle that moves them to the front.
    static PACK: [u64; 256] = {
        let mut table = [0; 256];
        let mut index = 0;
        while index < 256 * 8 {
            let (kept, byte) = (index / 8, 7 - index % 8);
            if kept >> byte & 1 == 1 {
                table[kept] = table[kept] << 8 | byte as u64;
            }
            index += 1;
        }
        table
    };

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn squeeze(blocks: &[[u8; 32]], out: &mut [u8], state: &mut State) -> usize {
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let between = |bytes, low: u8, high: u8| {
            let above_low = _mm256_sub_epi8(bytes, splat(low));
            _mm256_cmpeq_epi8(_mm256_min_epu8(above_low, splat(high - low)), above_low)
        };
        let (mut length, mut after_space) = (0, u32::from(state.after_space));
        for block in blocks {
            // SAFETY: both types are 32 bytes, and any bits are valid for either.
            let bytes = unsafe { std::mem::transmute::<[u8; 32], __m256i>(*block) };
            let spaces = _mm256_or_si256(
                _mm256_cmpeq_epi8(bytes, splat(b' ')),
                between(bytes, b'\t', b'\r'),
            );
            let folded = _mm256_add_epi8(
                bytes,
                _mm256_and_si256(between(bytes, b'A', b'Z'), splat(state.fold)),
            );
            let space_bits = _mm256_movemask_epi8(spaces) as u32;
            let kept = (!(space_bits & (space_bits << 1 | after_space))).to_le_bytes();
            after_space = space_bits >> 31;
            let [first, second, third, fourth] = kept.map(|bits| PACK[usize::from(bits)] as i64);
            let upper = 0x0808_0808_0808_0808;
            let shuffle = _mm256_set_epi64x(fourth + upper, third, second + upper, first);
            let packed =
                _mm256_shuffle_epi8(_mm256_blendv_epi8(folded, splat(b' '), spaces), shuffle);
            // SAFETY: as above.
            let groups = unsafe { std::mem::transmute::<__m256i, [[u8; 8]; 4]>(packed) };
            let window = &mut out[length..length + 32];
            let mut written = 0;
            for (group, bits) in groups.iter().zip(kept) {
                window[written..written + 8].copy_from_slice(group);
                written += bits.count_ones() as usize;
            }
            length += written;
        }
        state.after_space = after_space == 1;
        length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_code_agrees_with_the_plain_code() {
        let mut seed = 1_u64;
        let mut next = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize
        };
        for round in 0..2000 {
            let mut byte =
                || if next() % 2 == 0 { b" \t\n\x0b\x0c\r"[next() % 6] } else { next() as u8 };
            let raw: Vec<u8> = (0..round % 200).map(|_| byte()).collect();
            let start =
                State { after_space: round % 2 == 0, fold: if round % 3 == 0 { 0x20 } else { 0 } };
            let [fast, plain] = [squeeze, squeeze_bytewise].map(|code| {
                let (mut out, mut state) = (vec![0; raw.len() + SLACK], start);
                let length = code(&raw, &mut out, &mut state);
                (out[..length].to_vec(), state)
            });
            assert_eq!(fast, plain, "{raw:?}");
        }
    }
}
