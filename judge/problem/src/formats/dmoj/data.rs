//! The files that `init.yml` names: in the problem's folder, or else in its archive.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::files::{self, Links};

use super::node::Node;
use crate::formats::paths;
use crate::model::Derived;

pub(super) struct Data<'r> {
    pub derived: Derived,
    /// Some case is binary, so that no file loses its CRs later.
    pub is_raw: bool,
    root: &'r Path,
    /// Where the archive is unpacked.
    archive: Option<PathBuf>,
    /// What each file that has been looked at is read from.
    texts: HashMap<PathBuf, PathBuf>,
}

impl<'r> Data<'r> {
    pub fn open(root: &'r Path, top: &Node<'_>) -> Result<Self, Error> {
        let mut derived = Derived::default();
        let unpack = |name: String| {
            derived.unpack(
                &paths::existing(root, &name).map_err(|cause| top.error_at("archive", cause))?,
            )
        };
        let archive = top.text("archive")?.map(unpack).transpose()?;
        Ok(Self { derived, is_raw: false, root, archive, texts: HashMap::new() })
    }

    /// `None` without an archive.
    pub fn archived_names(&self) -> Result<Option<Vec<String>>, Error> {
        let found =
            self.archive.as_ref().map(|folder| files::walk(folder, Links::Inside, |_| false));
        Ok(found.transpose()?.map(|all| all.into_iter().map(|file| file.name).collect()))
    }

    /// The file that a key names.
    pub fn file_at(&self, node: &Node<'_>, key: &str) -> Result<Option<PathBuf>, Error> {
        let Some(name) = node.text(key)?.filter(|name| !name.is_empty()) else { return Ok(None) };
        let own = paths::inside(self.root, &name).map_err(|cause| node.error_at(&name, cause))?;
        let archived = self.archive.iter().filter_map(|folder| paths::inside(folder, &name).ok());
        let found = [own].into_iter().chain(archived).find(|path| path.is_file());
        let place = if self.archive.is_some() { " in the folder or the archive" } else { "" };
        found
            .map(Some)
            .ok_or_else(|| node.error_at(&name, format!("there is no file {name}{place}")))
    }

    /// As [`Data::file_at`], with every line ended by an LF unless the case is binary.
    pub fn text_at(&mut self, node: &Node<'_>, key: &str) -> Result<Option<PathBuf>, Error> {
        let path = self.file_at(node, key)?;
        let Some(path) = path.as_ref().filter(|_| node.flag("binary_data") != Ok(Some(true)))
        else {
            return Ok(path);
        };
        if !self.texts.contains_key(path) {
            let bytes = std::fs::read(path).map_err(|cause| Error::in_file(path, cause))?;
            let name = format!("text/{}/{}", self.texts.len(), files::name_of(path));
            let mended = self.mended(&bytes).map(|bytes| self.derived.write(&name, &bytes));
            self.texts.insert(path.clone(), mended.transpose()?.unwrap_or_else(|| path.clone()));
        }
        Ok(self.texts.get(path).cloned())
    }

    pub fn empty(&mut self) -> Result<PathBuf, Error> {
        self.derived.write("empty", b"")
    }

    /// `None` if reading it as a case file does all that is needed.
    fn mended(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        let is_paired = |at: usize| bytes.get(at + 1) == Some(&b'\n');
        let has_own_returns =
            memchr::memchr_iter(b'\r', bytes).any(|at| self.is_raw || !is_paired(at));
        if is_utf16 || (!has_own_returns && bytes.last().is_none_or(|last| *last == b'\n')) {
            return None;
        }
        let kept = bytes.iter().enumerate().filter(|&(at, byte)| *byte != b'\r' || !is_paired(at));
        let mut text =
            Vec::from_iter(kept.map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte }));
        text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
        Some(text)
    }
}
