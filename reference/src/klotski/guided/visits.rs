//! A number for each position, in memory that is on the ledger and goes back to the system.

use crate::Limit;
use crate::klotski::space::Key;
use crate::memory::{Buffer, Ledger};

pub struct Visits<'a, const N: usize> {
    ledger: &'a Ledger,
    keys: Buffer<'a, Key<N>>,
    values: Buffer<'a, u16>,
    len: usize,
}

impl<'a, const N: usize> Visits<'a, N> {
    pub fn new(ledger: &'a Ledger) -> Self {
        Self { ledger, keys: Buffer::empty(ledger), values: Buffer::empty(ledger), len: 0 }
    }

    /// A position's number, which starts as 0.
    pub fn entry(&mut self, key: Key<N>) -> Result<&mut u16, Limit> {
        if 2 * self.len >= self.keys.len() {
            self.grow()?;
        }
        let size = self.keys.len();
        let mut slot = key.slot(size);
        while !self.keys[slot].is_vacant() && self.keys[slot] != key {
            slot = (slot + 1) % size;
        }
        self.len += usize::from(self.keys[slot].is_vacant());
        self.keys[slot] = key;
        Ok(&mut self.values[slot])
    }

    fn grow(&mut self) -> Result<(), Limit> {
        let (ledger, size) = (self.ledger, (2 * self.keys.len()).max(256));
        let (keys, values) = (Buffer::zeroed(ledger, size)?, Buffer::zeroed(ledger, size)?);
        let old = std::mem::replace(self, Self { ledger, keys, values, len: 0 });
        for (&key, &value) in old.keys.iter().zip(&*old.values).filter(|(key, _)| !key.is_vacant())
        {
            *self.entry(key)? = value;
        }
        Ok(())
    }
}
