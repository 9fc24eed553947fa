//! Turns people's files into text, and text into something safe to show.

mod carried;
mod case_reader;
mod error;
mod scanner;
mod visible;

pub use carried::{carried_bytes, carry};
pub use case_reader::CaseReader;
pub use error::ParseError;
pub use scanner::Scanner;
pub use visible::{clipped, counted, printable, shortened, spreadsheet_cell, visible};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The largest file of boards or levels that is read.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Decodes a file as editors save it: UTF-8, UTF-16 or Latin-1, with any line ends.
///
/// ```
/// use gridjudge_puzzles::text::decode;
/// assert_eq!(decode(b"\xff\xfeA\0\r\0\n\0"), "A\n");
/// assert_eq!(decode(b"caf\xe9\r"), "café\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let decoded = match (marked.or_else(|| unmarked_utf16(bytes)), str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0,
    };
    let mut text = String::with_capacity(decoded.len());
    let mut returns = 0;
    for character in decoded.trim_end_matches('\x1a').chars() {
        if character == '\r' {
            returns += 1;
            continue;
        }
        // CRs before an LF belong to it (CR CR LF comes of converting twice); others end lines.
        if character != '\n' {
            text.extend(std::iter::repeat_n('\n', returns));
        }
        returns = 0;
        match character {
            // Joined files carry marks in the middle; web pages leave the other two.
            '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' => text.push(' '),
            other => text.push(other),
        }
    }
    text.extend(std::iter::repeat_n('\n', returns));
    text
}

fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// A line of a text, which knows its place for error messages.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without trailing white space.
    pub text: &'a str,
}

impl Line<'_> {
    /// An error about this line as a whole.
    pub fn error(&self, cause: impl Into<String>) -> ParseError {
        ParseError::new(self.number, None, self.text, cause)
    }

    /// An error about the character that starts `offset` bytes into this line.
    pub fn error_at(&self, offset: usize, cause: impl Into<String>) -> ParseError {
        let column = self.text.char_indices().take_while(|(at, _)| *at < offset).count() + 1;
        ParseError::new(self.number, Some(column), self.text, cause)
    }
}

/// The numbered lines of a text.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines().zip(1..).map(|(text, number)| Line { number, text: text.trim_end() })
}

/// An error about a text that holds nothing of what was wanted.
pub fn nothing_found(text: &str, cause: &str) -> ParseError {
    match lines(text).find(|line| !line.text.is_empty()) {
        Some(line) => line.error(cause),
        None => ParseError::new(1, None, "", format!("the file is empty: {cause}")),
    }
}
