//! How bytes become text.

use gridjudge_base::text::{NotText, decode_file};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "1\nfield 3 by 2 ; move A to 2 : 0\nAB.\n.B#\n".to_owned();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
    ] {
        assert_eq!(decode_file(&saved), Ok(clean.clone()), "{saved:?}");
    }
    assert_eq!(decode_file(&utf16(&clean, u16::to_le_bytes)), Err(NotText));
}
