//! A program whose global arrays are far too large dies before its first instruction, like any
//! crash. Its headers show the cause.

use std::io::Read;
use std::path::Path;

const PT_LOAD: u64 = 1;

/// The memory that a 64-bit little-endian ELF executable asks for at its start.
pub(super) fn static_bytes(executable: &Path) -> Option<u64> {
    let mut head = Vec::new();
    std::fs::File::open(executable).ok()?.take(4096).read_to_end(&mut head).ok()?;
    let field = |offset: u64, size: usize| {
        let bytes = head.get(usize::try_from(offset).ok()?..)?.get(..size)?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    if !head.starts_with(b"\x7fELF\x02\x01") {
        return None;
    }
    let (table, entry_size, entries) = (field(0x20, 8)?, field(0x36, 2)?, field(0x38, 2)?);
    let headers = (0..entries).map(|index| table.saturating_add(index * entry_size));
    let loaded = headers.filter(|&header| field(header, 4) == Some(PT_LOAD));
    Some(loaded.filter_map(|header| field(header + 0x28, 8)).fold(0, u64::saturating_add))
}
