//! The FILE arguments of commands, where `-` is standard input.

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use gridjudge_puzzles::text::{self, MAX_TEXT_BYTES, ParseError};

use crate::failure::Failure;
use crate::terminal;

#[derive(Clone, Copy)]
pub struct Input<'a>(Option<&'a Path>);

impl<'a> Input<'a> {
    /// A missing last FILE is standard input too.
    pub fn new(path: Option<&'a Path>) -> Self {
        Self(path.filter(|path| *path != Path::new("-")))
    }

    pub fn path(self) -> Option<&'a Path> {
        self.0
    }

    /// Refuses a call that would read standard input twice.
    pub fn distinct(inputs: &[Self]) -> Result<(), Failure> {
        match inputs.iter().filter(|input| input.0.is_none()).count() {
            0 | 1 => Ok(()),
            _ => Err(Failure::bad_input("only one file can come from standard input")),
        }
    }

    pub fn open(self) -> Result<Box<dyn Read>, Failure> {
        let Some(path) = self.0 else {
            if io::stdin().is_terminal() {
                terminal::note("reading from the keyboard; end with Ctrl-D");
            }
            return Ok(Box::new(io::stdin().lock()));
        };
        Ok(Box::new(File::open(path).map_err(|error| self.unreadable(&error))?))
    }

    /// The whole file. `most` is a whole number of MiB.
    pub fn bytes(self, most: u64) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let read = self.open()?.take(most + 1).read_to_end(&mut bytes);
        if read.map_err(|error| self.unreadable(&error))? as u64 > most {
            return Err(Failure::bad_input(format!(
                "{self}: larger than the limit of {} MiB",
                most >> 20
            )));
        }
        Ok(bytes)
    }

    /// The whole file, decoded.
    pub fn text(self) -> Result<String, Failure> {
        self.decode(&self.bytes(MAX_TEXT_BYTES)?)
    }

    pub fn decode(self, bytes: &[u8]) -> Result<String, Failure> {
        text::decode_file(bytes).map_err(|cause| Failure::bad_input(format!("{self}: {cause}")))
    }

    /// Parses the whole file.
    pub fn parse<T>(
        self,
        parser: impl FnOnce(&str) -> Result<T, ParseError>,
    ) -> Result<T, Failure> {
        parser(&self.text()?).map_err(|error| self.malformed(&error))
    }

    pub fn malformed(self, error: &ParseError) -> Failure {
        Failure::bad_input(error.in_file(self))
    }

    pub fn unreadable(self, error: &io::Error) -> Failure {
        Failure::bad_input(format!("{self}: cannot be read: {error}"))
    }
}

impl fmt::Display for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(path) => path.display().fmt(f),
            None => f.write_str("standard input"),
        }
    }
}
