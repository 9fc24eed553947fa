//! A number for each position, in memory that counts against the quota and goes back to the system.

use crate::Limit;
use crate::klotski::space::Key;
use crate::memory::{Buffer, Quota};

pub struct Visits<'a, const N: usize> {
    quota: &'a Quota,
    keys: Buffer<'a, Key<N>>,
    values: Buffer<'a, u16>,
    len: usize,
}

impl<'a, const N: usize> Visits<'a, N> {
    pub fn new(quota: &'a Quota) -> Self {
        Self { quota, keys: Buffer::empty(quota), values: Buffer::empty(quota), len: 0 }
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
        let (quota, size) = (self.quota, (2 * self.keys.len()).max(256));
        let (keys, values) = (Buffer::zeroed(quota, size)?, Buffer::zeroed(quota, size)?);
        let old = std::mem::replace(self, Self { quota, keys, values, len: 0 });
        for (&key, &value) in old.keys.iter().zip(&*old.values).filter(|(key, _)| !key.is_vacant())
        {
            *self.entry(key)? = value;
        }
        Ok(())
    }
}
