//! A text with the name that errors give it.

use std::io::{Cursor, Read};
use std::path::PathBuf;

use super::case_reader::CaseReader;
use super::decode::{decode, decode_file};
use super::error::ParseError;
use super::scanner::Scanner;
use crate::Error;

/// A stream up to this size is decoded like any other text.
const SHORT: usize = 256 << 10;

pub struct TextFile {
    pub name: PathBuf,
    pub text: String,
}

impl TextFile {
    pub fn parse<T>(&self, parser: impl FnOnce(&str) -> Result<T, ParseError>) -> Result<T, Error> {
        parser(&self.text).map_err(|error| error.in_file(&self.name))
    }
}

/// A text of any length, which is read once.
pub struct Stream {
    pub name: PathBuf,
    start: Vec<u8>,
    /// `None` if `start` is all of it.
    rest: Option<Box<dyn Read>>,
}

impl Stream {
    pub fn open(name: PathBuf, mut reader: Box<dyn Read>) -> Result<Self, Error> {
        let mut start = Vec::new();
        let read = reader.by_ref().take(SHORT as u64).read_to_end(&mut start);
        let read =
            read.map_err(|cause| Error::in_file(&name, format!("cannot be read: {cause}")))?;
        Ok(Self { name, start, rest: (read == SHORT).then_some(reader) })
    }

    /// As much as has been read.
    pub fn start(&self) -> String {
        decode(&self.start)
    }

    /// Parses it in constant memory.
    pub fn scan<T>(
        self,
        parser: impl FnOnce(&mut Scanner<'_>) -> Result<T, ParseError>,
    ) -> Result<T, Error> {
        let Self { name, start, rest } = self;
        let mut scanner = match rest {
            Some(rest) => Scanner::new(CaseReader::new(start.as_slice().chain(rest))),
            None => Scanner::new(Cursor::new(
                decode_file(&start).map_err(|cause| Error::in_file(&name, cause))?,
            )),
        };
        let parsed = parser(&mut scanner);
        scanner
            .finish()
            .map_err(|cause| Error::in_file(&name, format!("cannot be read: {cause}")))?;
        parsed.map_err(|error| error.in_file(&name))
    }
}
