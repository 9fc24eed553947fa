//! The one place where bytes become text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Bytes that no encoding explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "it holds NUL bytes, so it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8"
)]
pub struct NotText;

/// Decodes bytes in any encoding that a browser reads, and gives every line a plain end.
///
/// ```
/// use gridjudge_base::text::decode;
/// assert_eq!(decode(b"\xff\xfeA\0\r\0\n\0"), "A\n");
/// assert_eq!(decode(b"\xa3ukasz \xafak, Zo\xb3nierz\r"), "Łukasz Żak, Zołnierz\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    tidied(&detector.guess(None, Utf8Detection::Allow).decode(bytes).0)
}

/// As [`decode`], for a file that must be text.
pub fn decode_file(bytes: &[u8]) -> Result<String, NotText> {
    Some(decode(bytes)).filter(|text| !text.contains('\0')).ok_or(NotText)
}

/// Takes out what editors and web pages leave in a text, and nobody sees.
fn tidied(decoded: &str) -> String {
    let mut text = String::with_capacity(decoded.len());
    let mut returns = 0;
    for character in decoded.trim_end_matches('\x1a').chars() {
        if character == '\r' {
            returns += 1;
            continue;
        }
        // CRs before an LF belong to it, since converting twice gives CR CR LF. Others end lines.
        if character != '\n' {
            text.extend(std::iter::repeat_n('\n', returns));
        }
        returns = 0;
        match character {
            '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' => text.push(' '),
            other => text.push(other),
        }
    }
    text.extend(std::iter::repeat_n('\n', returns));
    text
}
