//! The FILE arguments of commands, where `-` is standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::text::{self, MAX_TEXT_BYTES, TextFile};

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

    /// For messages.
    pub fn name(self) -> PathBuf {
        self.0.unwrap_or(Path::new("standard input")).to_owned()
    }

    /// Refuses a call that would read standard input twice.
    pub fn distinct(inputs: &[Self]) -> Result<(), Error> {
        match inputs.iter().filter(|input| input.0.is_none()).count() {
            0 | 1 => Ok(()),
            _ => Err(Error::input("only one file can come from standard input")),
        }
    }

    pub fn open(self) -> Result<Box<dyn Read>, Error> {
        let Some(path) = self.0 else {
            if io::stdin().is_terminal() {
                terminal::note("reading from the keyboard; end with Ctrl-D");
            }
            return Ok(Box::new(io::stdin().lock()));
        };
        Ok(Box::new(File::open(path).map_err(|error| self.unreadable(&error))?))
    }

    /// The whole file. `most` is a whole number of MiB.
    pub fn bytes(self, most: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let read = self.open()?.take(most + 1).read_to_end(&mut bytes);
        if read.map_err(|error| self.unreadable(&error))? as u64 > most {
            return Err(Error::in_file(
                &self.name(),
                format!("larger than the limit of {} MiB", most >> 20),
            ));
        }
        Ok(bytes)
    }

    /// The whole file, decoded.
    pub fn text_file(self) -> Result<TextFile, Error> {
        self.decode(&self.bytes(MAX_TEXT_BYTES)?)
    }

    /// For a caller that keeps the bytes too.
    pub fn decode(self, bytes: &[u8]) -> Result<TextFile, Error> {
        let text = text::decode_file(bytes);
        Ok(TextFile {
            text: text.map_err(|cause| Error::in_file(&self.name(), cause))?,
            name: self.name(),
        })
    }

    pub fn unreadable(self, error: &io::Error) -> Error {
        Error::in_file(&self.name(), format!("cannot be read: {error}"))
    }
}
