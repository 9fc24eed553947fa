use std::io::{self, Read};

use super::{MAX_TEXT_BYTES, ParseError, clipped, decode_file};

/// How far [`Scanner::ahead`] sees.
const LOOKAHEAD: usize = 4096;
/// How much of what was read stays at hand for error messages.
const LOOKBEHIND: usize = 80;
const CHUNK: u64 = 64 << 10;

/// Reads a solution of any length in constant memory, and knows its line and column.
///
/// A failed read looks like the end of the text, so call [`Scanner::finish`] before trusting a
/// result.
pub struct Scanner<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    position: usize,
    /// The offset in the stream of `buffer[0]`.
    buffer_start: usize,
    line: usize,
    /// The offset in the stream at which the current line starts.
    line_start: usize,
    exhausted: bool,
    failure: Option<io::Error>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            buffer: Vec::new(),
            position: 0,
            buffer_start: 0,
            line: 1,
            line_start: 0,
            exhausted: false,
            failure: None,
        }
    }

    /// Reports a read that failed on the way.
    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// The next byte, which stays unread.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        if self.position == self.buffer.len() {
            self.refill();
        }
        self.buffer.get(self.position).copied()
    }

    #[inline]
    pub fn bump(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.position += 1;
        if byte == b'\n' {
            self.line += 1;
            self.line_start = self.buffer_start + self.position;
        }
        Some(byte)
    }

    pub fn advance(&mut self, count: usize) {
        for _ in 0..count {
            self.bump();
        }
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&wanted) {
            self.bump();
        }
    }

    /// Reads white space, line ends included.
    pub fn skip_space(&mut self) {
        self.skip_while(|byte| byte.is_ascii_whitespace());
    }

    /// Reads white space within the line.
    pub fn skip_blanks(&mut self) {
        self.skip_while(|byte| byte != b'\n' && byte.is_ascii_whitespace());
    }

    /// Reads the rest of the line, but not its end.
    pub fn skip_line(&mut self) {
        self.skip_while(|byte| byte != b'\n');
    }

    /// Whether a comment or a Markdown fence starts at the next byte.
    pub fn at_comment(&mut self) -> bool {
        let ahead = self.ahead();
        [";", "%", "#", "//", "::", "```"].iter().any(|mark| ahead.starts_with(mark.as_bytes()))
    }

    /// Reads white space and lines that start as comments do.
    pub fn skip_comments(&mut self) {
        self.skip_space();
        while self.at_comment() {
            self.skip_line();
            self.skip_space();
        }
    }

    /// The next few thousand bytes, which stay unread.
    pub fn ahead(&mut self) -> &[u8] {
        if self.buffer.len() - self.position < LOOKAHEAD {
            self.refill();
        }
        let rest = &self.buffer[self.position..];
        &rest[..rest.len().min(LOOKAHEAD)]
    }

    /// As [`Scanner::ahead`], as far as the bytes satisfy `wanted`.
    pub fn ahead_while(&mut self, wanted: impl Fn(u8) -> bool) -> &[u8] {
        let ahead = self.ahead();
        &ahead[..ahead.iter().position(|&byte| !wanted(byte)).unwrap_or(ahead.len())]
    }

    /// The next word, which stays unread.
    pub fn word(&mut self) -> &[u8] {
        self.ahead_while(|byte| !byte.is_ascii_whitespace())
    }

    /// Reads and decodes all that is left, for a parser that needs the whole text.
    pub fn rest(&mut self) -> Result<String, ParseError> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.bump() {
            if bytes.len() as u64 == MAX_TEXT_BYTES {
                return Err(
                    self.error(format!("larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20))
                );
            }
            bytes.push(byte);
        }
        decode_file(&bytes).map_err(|cause| ParseError::new(1, None, "", cause.to_string()))
    }

    /// An error at the next byte.
    pub fn error(&mut self, cause: impl Into<String>) -> ParseError {
        let after = self.ahead_while(|byte| byte != b'\n').len();
        let column = self.buffer_start + self.position - self.line_start;
        let start = self.position - column.min(LOOKBEHIND).min(self.position);
        let text = String::from_utf8_lossy(&self.buffer[start..self.position + after]);
        let caret = String::from_utf8_lossy(&self.buffer[start..self.position]).chars().count();
        let mut error = ParseError::new(self.line, Some(caret + 1), &text, cause);
        error.column = Some(column + 1);
        error
    }

    /// An error that names what was `wanted` and the word that stands there instead.
    pub fn unexpected(&mut self, wanted: &str) -> ParseError {
        let found = match (self.peek(), self.word()) {
            (None, _) => "the end of the text".to_owned(),
            (_, []) => "the end of the line".to_owned(),
            (_, word) => format!("`{}`", clipped(word, 24)),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    #[cold]
    fn refill(&mut self) {
        if self.exhausted {
            return;
        }
        let dropped = self.position.saturating_sub(LOOKBEHIND);
        self.buffer.drain(..dropped);
        self.buffer_start += dropped;
        self.position -= dropped;
        match self.source.by_ref().take(CHUNK).read_to_end(&mut self.buffer) {
            Ok(count) => self.exhausted = (count as u64) < CHUNK,
            Err(error) => (self.exhausted, self.failure) = (true, Some(error)),
        }
    }
}
