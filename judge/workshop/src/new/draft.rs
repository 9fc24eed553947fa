//! The problem while it is being made.

use std::path::{Path, PathBuf};

use gridjudge_base::{Error, files};
use include_dir::Dir;

pub(super) struct Draft {
    pub name: String,
    pub root: PathBuf,
}

impl Draft {
    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) -> Result<(), Error> {
        files::create(&self.root.join(file), text.as_ref())
    }
}

/// Writes an embedded folder's files, with `to` in place of the start of their paths.
pub fn extract(folder: &Dir<'_>, start: &Path, to: &Path) -> Result<(), Error> {
    for file in folder.files() {
        let name = file.path().strip_prefix(start).expect("the folder lies under the start");
        files::create(&to.join(name), file.contents())?;
    }
    folder.dirs().try_for_each(|inner| extract(inner, start, to))
}
