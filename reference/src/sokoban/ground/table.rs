//! A map from hashes that grows in small steps, so that it never stalls a search.

use hashbrown::HashTable;

const SHARDS: usize = 64;

pub struct Table<T> {
    shards: [HashTable<(u64, T)>; SHARDS],
    bytes: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { shards: std::array::from_fn(|_| HashTable::new()), bytes: 0 }
    }
}

/// Uses bits that the shards themselves do not.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl<T: Copy> Table<T> {
    pub fn get(&self, hash: u64) -> Option<T> {
        self.shards[shard_of(hash)].find(hash, |entry| entry.0 == hash).map(|entry| entry.1)
    }

    pub fn insert(&mut self, hash: u64, value: T) {
        let shard = &mut self.shards[shard_of(hash)];
        self.bytes -= shard.allocation_size();
        shard.entry(hash, |entry| entry.0 == hash, |entry| entry.0).insert((hash, value));
        self.bytes += shard.allocation_size();
    }

    /// With what the allocator may keep of the smaller tables that the shards have outgrown.
    pub fn bytes(&self) -> usize {
        self.bytes + self.bytes / 2
    }
}
