//! The positions that one search has yet to expand, by priority. Among equals the newest goes
//! first, being furthest along.

use std::collections::BTreeMap;

use super::table::{Visit, copy};
use crate::Limit;
use crate::memory::{Buffer, Quota};

pub struct Queue<'a> {
    quota: &'a Quota,
    /// Each stack holds keys, each followed by its visit, and the number of words in use.
    stacks: BTreeMap<i64, (Buffer<'a, u64>, usize)>,
    pub len: usize,
}

impl<'a> Queue<'a> {
    pub fn new(quota: &'a Quota) -> Self {
        Self { quota, stacks: BTreeMap::new(), len: 0 }
    }

    pub fn lowest(&self) -> Option<i64> {
        self.stacks.first_key_value().map(|(&priority, _)| priority)
    }

    pub fn push(&mut self, priority: i64, key: &[u64], visit: Visit) -> Result<(), Limit> {
        let (words, used) =
            self.stacks.entry(priority).or_insert_with(|| (Buffer::empty(self.quota), 0));
        let end = *used + key.len();
        words.make_room((end + 1).max(16))?;
        copy(&mut words[*used..end], key);
        words[end] = visit.pack();
        (*used, self.len) = (end + 1, self.len + 1);
        Ok(())
    }

    /// Writes the key, and shows the one that would come next.
    pub fn pop(&mut self, key: &mut [u64], foresee: impl FnOnce(&[u64])) -> Option<Visit> {
        let mut lowest = self.stacks.first_entry()?;
        let (words, used) = lowest.get_mut();
        (*used, self.len) = (*used - key.len() - 1, self.len - 1);
        copy(key, &words[*used..][..key.len()]);
        let visit = Visit::unpack(words[*used + key.len()]);
        match *used {
            0 => drop(lowest.remove()),
            end => foresee(&words[end - 1 - key.len()..end - 1]),
        }
        Some(visit)
    }
}
