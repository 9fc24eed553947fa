//! `solve --output`: writes a collection with its gains, as they come.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gridjudge_base::text::{MAX_TEXT_BYTES, TextFile, counted};
use gridjudge_base::{Error, files};
use gridjudge_puzzles::flags::Flags;
use gridjudge_reference::engine::{Gain, WriteBack};

use crate::files::Input;
use crate::output::{is_standard_output, is_stream, unwritable};
use crate::terminal;

/// Saving on the way may take this long, and beyond that a tenth of the run. A huge collection of
/// easy levels would otherwise be written once for each.
const FREE_SAVING: Duration = Duration::from_secs(1);
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The collection that is solved.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub input: Input<'a>,
    pub bytes: &'a [u8],
    pub file: &'a TextFile,
    pub flags: &'a Flags,
    pub write_back: WriteBack,
}

pub struct Writer<'a> {
    source: Source<'a>,
    /// As the user named it.
    name: &'a Path,
    destination: Destination,
    gains: Vec<Gain>,
    started: Instant,
    saving: Duration,
    has_warned: bool,
}

enum Destination {
    StandardOutput,
    /// A pipe or a device, which takes the collection once.
    Stream,
    /// Where any links lead.
    File {
        path: PathBuf,
        is_source: bool,
    },
}

impl<'a> Writer<'a> {
    /// Refuses a destination that cannot be written, since the search may take long.
    pub fn new(source: Source<'a>, name: &'a Path, json: bool) -> Result<Self, Error> {
        let refuse = |cause: &str| Err(Error::in_file(name, cause));
        let is_same = |other: &Path| matches!((name.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other);
        let is_source = source.input.path().is_some_and(is_same);
        let unchanged = (source.write_back)(source.file, source.flags, &[], source.bytes)?;
        let destination = if is_standard_output(name) {
            if json {
                return refuse("the collection and --json cannot both go to standard output");
            }
            Destination::StandardOutput
        } else if is_stream(name) {
            Destination::Stream
        } else if name.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("this is a folder; name a file");
        } else if is_source && unchanged.is_converted {
            return refuse("its format has no place for solutions; name another file");
        } else if !is_source && source.flags.files.values().any(|read| is_same(&read.name)) {
            return refuse(
                "this is read by the same command, and would be overwritten; to add to it, name it as FILE",
            );
        } else {
            let path = replaceable(name).map_err(|cause| unwritable(name, &cause))?;
            Destination::File { path, is_source }
        };
        terminal::outlive_reader();
        let (started, saving) = (Instant::now(), Duration::ZERO);
        Ok(Self {
            source,
            name,
            destination,
            gains: Vec::new(),
            started,
            saving,
            has_warned: false,
        })
    }

    pub fn takes_standard_output(&self) -> bool {
        matches!(self.destination, Destination::StandardOutput)
    }

    /// Saves it at once, so that even a run that is killed leaves it behind.
    pub fn add(&mut self, gain: Gain) {
        self.gains.push(gain);
        if matches!(self.destination, Destination::File { .. })
            && self.saving < FREE_SAVING + self.started.elapsed() / 10
        {
            let started = Instant::now();
            if let Err(error) = self.save()
                && !std::mem::replace(&mut self.has_warned, true)
            {
                terminal::warning(&format!("{}; the search goes on", error.headline()));
            }
            self.saving += started.elapsed();
        }
    }

    /// Saves all. Where that fails, the error says where the gains went instead.
    pub fn finish(self) -> Result<(), Error> {
        match self.save() {
            Ok(()) if self.takes_standard_output() => {}
            Ok(()) => {
                let added = match self.gains.len() {
                    0 => "no solution".to_owned(),
                    count => counted(count, "solution"),
                };
                terminal::note(&format!("{}: {added} added", self.name.display()));
            }
            Err(error) if self.gains.is_empty() => return Err(error),
            Err(error) => return Err(Error { detail: self.rescue()?, ..error }),
        }
        Ok(())
    }

    fn with_gains(&self, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let Source { file, flags, write_back, .. } = self.source;
        Ok(write_back(file, flags, &self.gains, bytes)?.bytes)
    }

    fn save(&self) -> Result<(), Error> {
        let written = match &self.destination {
            Destination::StandardOutput => {
                terminal::pass_on(&mut self.with_gains(self.source.bytes)?.as_slice());
                Ok(())
            }
            Destination::Stream => fs::write(self.name, self.with_gains(self.source.bytes)?),
            Destination::File { path, is_source: false } => {
                files::replace(path, &self.with_gains(self.source.bytes)?)
            }
            Destination::File { is_source: true, .. } if self.gains.is_empty() => Ok(()),
            // It is read again, since its owner may have played on meanwhile.
            Destination::File { path, is_source: true } => {
                let now = self.source.input.bytes(MAX_TEXT_BYTES)?;
                let bytes = self.with_gains(&now)?;
                if bytes == now { Ok(()) } else { files::replace(path, &bytes) }
            }
        };
        written.map_err(|cause| unwritable(self.name, &cause))
    }

    /// Puts the collection as it was read, with the gains, wherever it can, and says where.
    fn rescue(&self) -> Result<String, Error> {
        let bytes = self.with_gains(self.source.bytes)?;
        let keep_in = |folder: &Path| -> io::Result<PathBuf> {
            let mut file =
                tempfile::Builder::new().prefix("gridjudge-").suffix(".sok").tempfile_in(folder)?;
            file.write_all(&bytes)?;
            Ok(file.keep()?.1)
        };
        let beside = match &self.destination {
            Destination::File { path, .. } => files::folder_of(path),
            _ => Path::new("."),
        };
        let place = match keep_in(beside).or_else(|_| keep_in(&std::env::temp_dir())) {
            Ok(path) => format!("in {}", path.display()),
            Err(_) => {
                terminal::pass_on(&mut bytes.as_slice());
                "on standard output".to_owned()
            }
        };
        Ok(format!("The collection as it was read, with the new solutions, is {place}"))
    }
}

/// The file that a name leads to, if it can be replaced. Renaming over a link would undo the link.
fn replaceable(name: &Path) -> io::Result<PathBuf> {
    let mut path = name.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = files::folder_of(&path).join(target);
    }
    // Renaming would get past the file's own permissions.
    match path.metadata() {
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(_) => drop(fs::OpenOptions::new().write(true).open(&path)?),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
        Err(cause) => return Err(cause),
    }
    match files::folder_of(&path) {
        folder if folder.is_dir() => drop(tempfile::tempfile_in(folder)?),
        folder => return Err(io::Error::other(format!("there is no folder {}", folder.display()))),
    }
    Ok(path)
}
