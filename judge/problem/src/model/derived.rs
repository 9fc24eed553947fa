//! Files that a format implies and a problem's folder does not hold, such as those in its archive.

use std::fs;
use std::path::{Path, PathBuf};

use gridjudge_base::files::{self, Links};
use gridjudge_base::{Cache, Error, archive};

/// They lie in the cache's scratch space, which no program can read, and go with this value.
#[derive(Default)]
pub(crate) struct Derived(Option<Cache>);

impl Derived {
    /// `None` while there is no such file.
    pub fn folder(&self) -> Option<&Path> {
        self.0.as_ref().map(Cache::scratch)
    }

    /// Where the file of this relative name is, or will be.
    pub fn path(&mut self, name: &str) -> Result<PathBuf, Error> {
        Ok(self.cache()?.scratch().join(name))
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.path(name)?;
        files::create(&path, bytes).map(|()| path)
    }

    pub fn copy(&mut self, name: &str, original: &Path) -> Result<PathBuf, Error> {
        self.write(name, &fs::read(original).map_err(|cause| Error::in_file(original, cause))?)
    }

    pub fn unpack(&mut self, zip: &Path) -> Result<PathBuf, Error> {
        archive::unpack(zip, self.cache()?, archive::MAX_LARGE_BYTES, Links::Inside)
    }

    fn cache(&mut self) -> Result<&Cache, Error> {
        let cache = self.0.take().map_or_else(Cache::from_environment, Ok)?;
        Ok(self.0.insert(cache))
    }
}
