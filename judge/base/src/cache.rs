//! The cache folder, which any number of gridjudge processes share.
//!
//! ```text
//! v1/guard                   locked while a scratch folder is made or dead ones are swept
//! v1/scratch/NAME/alive      locked by the process that owns NAME
//! v1/entries/KEY/files/      a build, or any other result
//! v1/entries/KEY/size        its size; locked shared while in use, and dated by its last use
//! ```
//!
//! An entry appears and disappears by one rename, so nobody sees half of one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::{Error, remove_tree};

const DEFAULT_LIMIT_MIB: u64 = 2048;
/// What a file or folder is taken to occupy besides its bytes.
const OVERHEAD: u64 = 4096;
/// With less free space than this, a failed build may be the disk's fault.
const ROOM: usize = 4 << 20;

/// An open cache, with a scratch folder that lives as long as it does.
pub struct Cache {
    root: PathBuf,
    scratch: PathBuf,
    alive: Mutex<File>,
    limit_bytes: u64,
    has_grown: AtomicBool,
    /// Stands in where the user has no usable cache folder.
    _stand_in: Option<tempfile::TempDir>,
}

/// A cached folder, which is not evicted while this value lives.
#[derive(Debug)]
pub struct CacheEntry {
    files: PathBuf,
    in_use: File,
    /// Set where the files never reached the cache.
    _stray: Option<Temporary>,
}

/// A folder in [`Cache::scratch`] that goes with this value, unless it has been moved away.
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl std::ops::Deref for Temporary {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // Failing that, it goes with the scratch folder.
        let _ = remove_tree(&self.0);
    }
}

impl CacheEntry {
    pub fn path(&self) -> &Path {
        &self.files
    }
}

impl Drop for CacheEntry {
    /// Closing is not enough: a child that another thread has just forked shares the lock until
    /// it executes.
    fn drop(&mut self) {
        let _ = self.in_use.unlock();
    }
}

impl Cache {
    /// Opens `GRIDJUDGE_CACHE`, or else the platform's cache folder, or else a temporary one.
    pub fn from_environment() -> Result<Self, Error> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let limit_mib = match variable("GRIDJUDGE_CACHE_MIB") {
            None => DEFAULT_LIMIT_MIB,
            Some(text) => {
                text.to_str().and_then(|text| text.parse::<u32>().ok()).map(u64::from).ok_or_else(
                    || Error::input("GRIDJUDGE_CACHE_MIB must be a whole number of MiB"),
                )?
            }
        };
        if let Some(folder) = variable("GRIDJUDGE_CACHE") {
            return Self::open(Path::new(&folder), limit_mib);
        }
        if let Some(Ok(cache)) =
            dirs::cache_dir().map(|base| Self::open(&base.join("gridjudge"), limit_mib))
        {
            return Ok(cache);
        }
        let stand_in = tempfile::tempdir()
            .map_err(|cause| Error::judge(format!("no usable cache folder: {cause}")))?;
        let mut cache = Self::open(stand_in.path(), limit_mib)?;
        cache._stand_in = Some(stand_in);
        Ok(cache)
    }

    /// Opens a cache, and clears the scratch folders of processes that have died.
    pub fn open(folder: &Path, limit_mib: u64) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let root = std::path::absolute(folder)?.join("v1");
            let _guard = lay_out(&root)?;
            for other in fs::read_dir(root.join("scratch"))?.flatten().map(|entry| entry.path()) {
                if File::open(other.join("alive")).map_or(true, |alive| alive.try_lock().is_ok()) {
                    // What cannot be removed now is tried again by the next run.
                    let _ = remove_tree(&other);
                }
            }
            let scratch = tempfile::tempdir_in(root.join("scratch"))?.keep();
            let alive = claim(&scratch)?.into();
            let limit_bytes = limit_mib << 20;
            Ok(Self { root, scratch, alive, limit_bytes, has_grown: false.into(), _stand_in: None })
        };
        open().map_err(|cause| {
            Error::own_file(folder, format!("cannot be used as the cache: {cause}"))
        })
    }

    pub fn root(&self) -> &Path {
        self.root.parent().unwrap_or(&self.root)
    }

    /// This process's own folder.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A new, empty folder in [`Cache::scratch`].
    pub fn new_folder(&self) -> Result<PathBuf, Error> {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(&self.scratch);
        Ok(folder.map_err(|cause| Error::own_file(&self.scratch, cause))?.keep())
    }

    /// As [`Cache::new_folder`], for a process that may run for months.
    pub fn temporary(&self) -> Result<Temporary, Error> {
        self.new_folder().map(Temporary)
    }

    /// Checks that the disk takes files. First restores the folders, if someone has deleted them.
    pub fn check_room(&self) -> Result<(), Error> {
        let check = || -> io::Result<()> {
            let mut alive = self.alive.lock().unwrap_or_else(PoisonError::into_inner);
            if !self.scratch.join("alive").exists() || !self.root.join("entries").exists() {
                let _guard = lay_out(&self.root)?;
                fs::create_dir_all(&self.scratch)?;
                alive.unlock()?;
                *alive = claim(&self.scratch)?;
            }
            io::Write::write_all(&mut tempfile::tempfile_in(&self.scratch)?, &vec![0; ROOM])
        };
        check().map_err(|cause| Error::own_file(self.root(), cause))
    }

    /// The entry under `key`, unless it is missing or someone has deleted part of it.
    pub fn get(&self, key: &str) -> Option<CacheEntry> {
        let folder = self.root.join("entries").join(key);
        let size = File::options().read(true).write(true).open(folder.join("size")).ok()?;
        size.lock_shared().ok()?;
        let files = folder.join("files");
        if io::read_to_string(&size).ok()?.parse::<u64>().ok() != measure(&files).ok() {
            let _ = size.unlock();
            self.evict(&folder);
            return None;
        }
        size.set_modified(SystemTime::now()).ok()?;
        Some(CacheEntry { files, in_use: size, _stray: None })
    }

    pub fn insert(&self, key: &str, files: &Path) -> Result<CacheEntry, Error> {
        let staged = self.temporary()?;
        let stage = || -> io::Result<File> {
            fs::write(staged.join("size"), measure(files)?.to_string())?;
            fs::rename(files, staged.join("files"))?;
            let size = File::open(staged.join("size"))?;
            size.lock_shared()?;
            Ok(size)
        };
        let size = stage().map_err(|cause| Error::own_file(&staged, cause))?;
        let target = self.root.join("entries").join(key);
        // If another process was first, our copy serves this run from where it is.
        let stray = fs::rename(&*staged, &target).is_err().then_some(staged);
        self.has_grown.store(true, Ordering::Relaxed);
        let files = stray.as_deref().unwrap_or(&target).join("files");
        Ok(CacheEntry { files, in_use: size, _stray: stray })
    }

    /// As [`Cache::insert`], but in place of any entry that no other process is reading.
    pub fn replace(&self, key: &str, files: &Path) -> Result<CacheEntry, Error> {
        self.evict(&self.root.join("entries").join(key));
        self.insert(key, files)
    }

    /// The text that [`Cache::keep_note`] left under `key`, if it is still there.
    pub fn note(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.get(key)?.path().join("note")).ok()
    }

    pub fn keep_note(&self, key: &str, text: &str) -> Result<(), Error> {
        let folder = self.new_folder()?;
        crate::files::create(&folder.join("note"), text.as_bytes())?;
        self.replace(key, &folder).map(drop)
    }

    /// Removes an entry unless it is in use, and tells whether it did.
    fn evict(&self, entry: &Path) -> bool {
        let size = File::open(entry.join("size"));
        let is_idle = size.as_ref().map_or(true, |size| size.try_lock().is_ok());
        is_idle && self.temporary().is_ok_and(|bin| fs::rename(entry, bin.join("evicted")).is_ok())
    }

    /// Evicts the entries that were used longest ago, until the rest fit the limit.
    pub fn tidy(&self) {
        // Whatever fails here, a later run does it.
        if self.has_grown.swap(false, Ordering::Relaxed) {
            let _ = self.trim();
        }
    }

    fn trim(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join("entries"))? {
            let folder = entry?.path();
            let size = folder.join("size");
            let bytes = fs::read_to_string(&size).ok().and_then(|text| text.parse::<u64>().ok());
            entries.push((
                size.metadata().and_then(|file| file.modified()).ok(),
                bytes.unwrap_or(0),
                folder,
            ));
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, folder) in entries {
            if total > self.limit_bytes && self.evict(&folder) {
                total -= bytes;
            }
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.tidy();
        let _ = remove_tree(&self.scratch);
    }
}

/// Makes the folders, and gives the locked guard.
fn lay_out(root: &Path) -> io::Result<File> {
    fs::create_dir_all(root.join("entries"))?;
    fs::create_dir_all(root.join("scratch"))?;
    // It holds people's sources and unpacked secret cases.
    crate::files::set_mode(root, 0o700)?;
    let guard = File::create(root.join("guard"))?;
    guard.lock()?;
    Ok(guard)
}

fn claim(scratch: &Path) -> io::Result<File> {
    let alive = File::create(scratch.join("alive"))?;
    alive.lock()?;
    Ok(alive)
}

fn measure(folder: &Path) -> io::Result<u64> {
    let sizes = walkdir::WalkDir::new(folder).into_iter().map(|entry| {
        let metadata = entry?.metadata()?;
        Ok(OVERHEAD + if metadata.is_file() { metadata.len() } else { 0 })
    });
    sizes.sum()
}
