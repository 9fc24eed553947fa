//! The FILE of a report, where `-` is standard output.

use std::io;
use std::path::Path;

use gridjudge_base::{Error, files};

use crate::terminal;

/// Standard output takes only text.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if is_standard_output(path) {
        terminal::print_raw(&String::from_utf8_lossy(bytes));
        return Ok(());
    }
    // Renaming over a pipe, a device or a link would replace it.
    let written = match is_stream(path) {
        true => std::fs::write(path, bytes),
        false => files::replace(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), bytes),
    };
    written.map_err(|cause| unwritable(path, &cause))
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

pub fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {cause}"))
}
