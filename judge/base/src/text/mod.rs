//! Turns people's files into text, and text into something safe to show.

mod case_reader;
mod decode;
mod error;
mod file;
mod scanner;
mod suggest;
mod tail;
mod visible;

pub use case_reader::CaseReader;
pub use decode::{NotText, decode, decode_file};
pub use error::ParseError;
pub use file::{Stream, TextFile};
pub use scanner::Scanner;
pub use suggest::{misspelt, unknown};
pub use tail::last_lines;
pub use visible::*;

/// The largest file of boards or levels that is read.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// A line of a text, which knows its place for error messages.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without trailing white space.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(&self, cause: impl Into<String>) -> ParseError {
        ParseError::new(self.number, None, self.text, cause)
    }

    /// An error about the character that starts `offset` bytes into this line.
    pub fn error_at(&self, offset: usize, cause: impl Into<String>) -> ParseError {
        let column = self.text.char_indices().take_while(|(at, _)| *at < offset).count() + 1;
        ParseError::new(self.number, Some(column), self.text, cause)
    }
}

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
