//! A program whose global arrays are far too large dies before its first instruction, like any
//! crash. Its headers show the cause.

use std::path::Path;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSegment, ReadCache};

/// The memory that a 64-bit ELF executable asks for at its start.
pub(super) fn static_bytes(executable: &Path) -> Option<u64> {
    let file = ReadCache::new(std::fs::File::open(executable).ok()?);
    let elf = ElfFile64::<Endianness, _>::parse(&file).ok()?;
    Some(elf.segments().map(|segment| segment.size()).fold(0, u64::saturating_add))
}
