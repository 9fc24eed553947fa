//! Inputs, answers and outputs, which may be far too large to hold in memory.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

use crate::Error;
use crate::text::{self, CaseReader, MAX_TEXT_BYTES};

/// Bytes that can be read from the start any number of times.
#[derive(Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    /// A file that a person saved, read through [`CaseReader`].
    Saved(PathBuf),
    /// A file, exactly as it is.
    Raw(PathBuf),
    /// A file of the judge's own, which is deleted with this value.
    Spilled(TempPath),
    /// What the file of this name held when a snapshot was taken.
    Copied(PathBuf, Arc<Content>),
}

impl Content {
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::Saved(path) => Box::new(CaseReader::new(File::open(path)?)),
            Self::Raw(path) => Box::new(File::open(path)?),
            Self::Spilled(path) => Box::new(File::open(path)?),
            Self::Copied(_, copy) => copy.open()?,
        })
    }

    pub fn size(&self) -> Result<u64, Error> {
        let counted = self.open().and_then(|mut reader| io::copy(&mut reader, &mut io::sink()));
        counted.map_err(|cause| self.error(cause))
    }

    /// All of it as text, for a parser.
    pub fn text(&self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let read =
            self.open().and_then(|reader| reader.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| self.error(cause))? as u64 > MAX_TEXT_BYTES {
            return Err(
                self.error(format!("larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20))
            );
        }
        text::decode_file(&bytes).map_err(|cause| self.error(cause))
    }

    /// The file's name, for messages. It is empty where there is no file.
    pub fn path(&self) -> &Path {
        match self {
            Self::Saved(path) | Self::Raw(path) | Self::Copied(path, _) => path,
            Self::Bytes(_) | Self::Spilled(_) => Path::new(""),
        }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(self.path(), cause)
    }

    pub fn parse<T>(
        &self,
        parser: impl FnOnce(&str) -> Result<T, text::ParseError>,
    ) -> Result<T, Error> {
        parser(&self.text()?).map_err(|error| error.in_file(self.path()))
    }
}

/// Collects a stream: in memory while it is small, and then in a file.
pub struct Spool<'a> {
    folder: &'a Path,
    /// How much may stay in memory.
    room: usize,
    bytes: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl<'a> Spool<'a> {
    const IN_MEMORY: usize = 1 << 20;

    pub fn new(folder: &'a Path) -> Self {
        Self::with_room(folder, usize::MAX)
    }

    pub fn with_room(folder: &'a Path, room: usize) -> Self {
        Self { folder, room: room.min(Self::IN_MEMORY), bytes: Vec::new(), file: None }
    }

    pub fn finish(self) -> Content {
        self.file.map_or(Content::Bytes(self.bytes), |file| Content::Spilled(file.into_temp_path()))
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.bytes.len() + bytes.len() > self.room {
            self.file
                .insert(NamedTempFile::new_in(self.folder)?)
                .write_all(&std::mem::take(&mut self.bytes))?;
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.bytes.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
