//! A program's file as a text from which its bytes come back. Decoding it would change what a
//! string literal holds, and so the program's verdict.

use std::io::Read;

use super::CaseReader;

/// A byte that is not UTF-8 stands as this private-use character plus its value.
const BASE: u32 = 0xf_0000;

/// The file as a case file is read, with a stand-in for each byte that is not UTF-8.
///
/// ```
/// use crate::text::{carried_bytes, carry};
/// assert_eq!(carried_bytes(&carry(b"caf\xe9 \xc3\xa9\r\n")), b"caf\xe9 \xc3\xa9\n");
/// assert_eq!(carry(b"\xff\xfe\xe9\0"), "é");
/// ```
pub fn carry(file: &[u8]) -> String {
    let mut bytes = Vec::new();
    CaseReader::new(file).read_to_end(&mut bytes).expect("memory can be read");
    let stand_in = |byte: &u8| char::from_u32(BASE + u32::from(*byte));
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(stand_in)))
        .collect()
}

/// The bytes of a text that may come from [`carry`].
pub fn carried_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for sign in text.chars() {
        match u32::from(sign).checked_sub(BASE) {
            Some(byte @ 0x80..=0xff) => bytes.push(byte as u8),
            _ => bytes.extend(sign.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}
