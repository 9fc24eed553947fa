//! An output that a program writes to a file in its working folder.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{MemfdFlags, Mode, OFlags};

pub(super) struct OutputFile<'a> {
    name: &'a str,
    /// The judge reads the output here. The program never has it.
    destination: File,
}

impl<'a> OutputFile<'a> {
    /// Takes the judge's file, and gives the program one to print to that nobody reads.
    pub fn in_place_of(name: &'a str, stdout: &mut OwnedFd) -> io::Result<Self> {
        let unread = rustix::fs::memfd_create("output", MemfdFlags::CLOEXEC)?;
        Ok(Self { name, destination: std::mem::replace(stdout, unread).into() })
    }

    /// Passes on the file, up to one byte past `limit`, and tells whether there is one. Call it
    /// once the run's processes are gone.
    pub fn collect(mut self, folder: &Path, limit: u64) -> io::Result<bool> {
        // A link could lead to a file that only the launcher can read.
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder.join(self.name), flags, Mode::empty()).map(File::from);
        let is_regular = |file: &File| file.metadata().is_ok_and(|found| found.is_file());
        let Some(file) = file.ok().filter(is_regular) else { return Ok(false) };
        io::copy(&mut file.take(limit.saturating_add(1)), &mut self.destination).map(|_| true)
    }
}
