//! Reads a program's files within the limit: sources as editors save them, and the rest as it is.

use std::io::Read;

use gridjudge_base::Content;
use gridjudge_base::text::{self, CaseReader};

use crate::language::Language;

const MAX_BYTES: u64 = 16 << 20;

/// What is left of the limit. It fails with the cause alone.
pub(super) struct SizeLimit(u64);

impl SizeLimit {
    pub fn new() -> Self {
        Self(MAX_BYTES)
    }

    pub fn data(&mut self, name: &str, content: &Content) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = content.open().and_then(|file| file.take(self.0 + 1).read_to_end(&mut bytes));
        let size = read.map_err(|cause| format!("{name}: {cause}"))? as u64;
        self.0 = self.0.checked_sub(size).ok_or_else(|| {
            format!("{name}: the source is larger than the limit of {} MiB", MAX_BYTES >> 20)
        })?;
        Ok(bytes)
    }

    pub fn source(
        &mut self,
        name: &str,
        content: &Content,
        language: &Language,
    ) -> Result<Vec<u8>, String> {
        Ok(for_compiler(&self.data(name, content)?, language))
    }
}

/// A source as a case file is read. Decoding it would change what its literals hold, so that is
/// done only where the language would refuse it as it is.
pub(super) fn for_compiler(file: &[u8], language: &Language) -> Vec<u8> {
    let mut bytes = Vec::new();
    CaseReader::new(file).read_to_end(&mut bytes).expect("memory can be read");
    // Python may name its encoding in a comment at the top, and then does its own decoding.
    let names_encoding = |line: &[u8]| {
        line.trim_ascii_start().starts_with(b"#")
            && line.windows(7).any(|word| word == b"coding:" || word == b"coding=")
    };
    let is_refused = language.definition.needs_utf8
        && str::from_utf8(&bytes).is_err()
        && !bytes.split(|&byte| byte == b'\n').take(2).any(names_encoding);
    if is_refused { text::decode(&bytes).into_bytes() } else { bytes }
}
