//! The zips in which CLICS sends a submission's files and a whole contest.

use std::io::{Cursor, Read, Seek, Write};

use gridjudge_base::Error;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A file's name and its bytes.
pub type File = (String, Vec<u8>);

/// A zip that is being written.
pub struct Zip<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Zip<W> {
    pub fn new(target: W) -> Self {
        Self(ZipWriter::new(target))
    }

    pub fn add(&mut self, name: &str, mut bytes: impl Read) -> Result<(), Error> {
        self.0.start_file(name, SimpleFileOptions::default()).map_err(Error::judge)?;
        std::io::copy(&mut bytes, &mut self.0).map(drop).map_err(Error::judge)
    }

    /// Gives the target back, wound to its start.
    pub fn finish(self) -> Result<W, Error> {
        let mut target = self.0.finish().map_err(Error::judge)?;
        target.rewind().map(|()| target).map_err(Error::judge)
    }
}

pub fn zipped(files: impl IntoIterator<Item = File>) -> Result<Vec<u8>, Error> {
    let mut zip = Zip::new(Cursor::new(Vec::new()));
    files.into_iter().try_for_each(|(name, bytes)| zip.add(&name, &bytes[..]))?;
    zip.finish().map(Cursor::into_inner)
}

/// It stops once the files hold more than `most` bytes, so that the caller's own limit refuses them.
pub fn unzipped(bytes: &[u8], most: usize) -> Result<Vec<File>, Error> {
    let unreadable =
        |cause: &dyn std::fmt::Display| Error::input(format!("the zip cannot be read: {cause}"));
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| unreadable(&cause))?;
    let (mut files, mut room) = (Vec::new(), most as u64 + 1);
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|cause| unreadable(&cause))?;
        let (name, mut bytes) =
            (entry.name().map_err(|cause| unreadable(&cause))?.into_owned(), Vec::new());
        if entry.is_file() {
            room -= entry.take(room).read_to_end(&mut bytes).map_err(|cause| unreadable(&cause))?
                as u64;
            files.push((name, bytes));
        }
    }
    Ok(files)
}
