//! Content hashes.

use crate::{Content, Error};

/// Builds a content hash. Parts are framed, so that moving a byte between two changes it.
#[derive(Clone, Default)]
pub struct Digest(blake3::Hasher);

impl Digest {
    /// The BLAKE3 hash of an input or an answer, as a program sees it.
    pub fn of(content: &Content) -> Result<String, Error> {
        let mut hasher = blake3::Hasher::new();
        let read = content.open().and_then(|reader| hasher.update_reader(reader).map(drop));
        read.map_err(|cause| content.error(cause))?;
        Ok(hasher.finalize().to_hex().to_string())
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        self
    }

    pub fn add_value(&mut self, value: &impl serde::Serialize) -> &mut Self {
        self.add(serde_json::to_vec(value).expect("our values have only string keys"))
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}

/// A seed that looks unrelated to its neighbours, and that fits a C `int`. Problems depend on it for
/// their inputs, so it must not change.
pub fn salted(seed: u64, salt: u64) -> u64 {
    let hash = Digest::default().add(salt.to_le_bytes()).add(seed.to_le_bytes()).finish();
    u64::from_str_radix(&hash[..8], 16).expect("a digest is hexadecimal") >> 1
}
