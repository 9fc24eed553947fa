//! A solution file: decoded like any other text while it is short, and streamed when it is long.

use std::io::Read;

use gridjudge_puzzles::text::{self, CaseReader, ParseError, Scanner};

use crate::failure::Failure;
use crate::files::Input;

const SHORT: usize = 256 << 10;

pub(super) struct Source<'a> {
    input: Input<'a>,
    start: Vec<u8>,
    /// `None` if `start` is the whole file.
    rest: Option<Box<dyn Read>>,
}

impl<'a> Source<'a> {
    pub fn open(input: Input<'a>) -> Result<Self, Failure> {
        let (mut reader, mut start) = (input.open()?, Vec::new());
        let read = reader.by_ref().take(SHORT as u64).read_to_end(&mut start);
        let is_long = read.map_err(|error| input.unreadable(&error))? == SHORT;
        Ok(Self { input, start, rest: is_long.then_some(reader) })
    }

    /// The file as far as it has been read.
    pub fn start(&self) -> String {
        text::decode(&self.start)
    }

    pub fn scan<T>(
        self,
        parser: impl FnOnce(&mut Scanner<'_>) -> Result<T, ParseError>,
    ) -> Result<T, Failure> {
        let mut scanner = match self.rest {
            Some(rest) => Scanner::new(CaseReader::new(self.start.as_slice().chain(rest))),
            None => Scanner::new(std::io::Cursor::new(self.input.decode(&self.start)?)),
        };
        let parsed = parser(&mut scanner);
        scanner.finish().map_err(|error| self.input.unreadable(&error))?;
        parsed.map_err(|error| self.input.malformed(&error))
    }

    /// The whole file, decoded.
    pub fn text(self) -> Result<String, Failure> {
        self.scan(|text| text.rest())
    }
}
