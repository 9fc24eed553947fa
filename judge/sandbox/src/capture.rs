//! Keeps a bounded part of standard error.

/// Compilers say what matters first, and crashing programs say it last, so both ends are kept.
#[derive(Default)]
pub(crate) struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
}

const HALF: usize = 32 << 10;
const GAP: &[u8] = b"\n[...]\n";

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(HALF - self.head.len()));
        self.head.extend_from_slice(first);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(HALF)..]);
        self.tail.drain(..self.tail.len().saturating_sub(HALF));
    }

    #[cfg(target_os = "linux")]
    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.total > 2 * HALF as u64 {
            self.tail[..GAP.len()].copy_from_slice(GAP);
        }
        self.head.append(&mut self.tail);
        self.head
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_of_a_flood() {
        let mut capture = Capture::default();
        capture.push(b"first");
        (0..100).for_each(|_| capture.push(&[b'x'; 10_000]));
        capture.push(b"last");
        let kept = capture.into_bytes();
        assert_eq!(kept.len(), 64 << 10);
        assert!(kept.starts_with(b"first") && kept.ends_with(b"last"));
    }
}
