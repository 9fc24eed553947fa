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

    /// Adds one part.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        self
    }

    /// Adds a value in its serialised form.
    pub fn add_value(&mut self, value: &impl serde::Serialize) -> &mut Self {
        self.add(serde_json::to_vec(value).expect("our values have only string keys"))
    }

    /// The hash in hexadecimal.
    pub fn finish(&self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}
