//! The one folder in which a run may write. Every run finds it empty.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::mount::{self, MountFlags, UnmountFlags};

use crate::request::Step;
use crate::{Error, Role, remove_tree};

pub(super) const MOUNT_POINT: &str = "/scratch";
/// The most files and folders in it.
pub(super) const MAX_ENTRIES: u64 = 16_384;

pub(super) struct Scratch {
    path: PathBuf,
    /// Set if the folder is a tmpfs.
    mount_options: Option<CString>,
}

impl Scratch {
    pub fn mounted(role: Role, owner: Option<u32>) -> Result<Self, Error> {
        let owner = owner.map_or_else(String::new, |uid| format!(",uid={uid},gid={uid}"));
        let options =
            format!("mode=700,size={},nr_inodes={MAX_ENTRIES}{owner}", role.scratch_bytes());
        Self { path: MOUNT_POINT.into(), mount_options: CString::new(options).ok() }.created()
    }

    pub fn on_disk(path: PathBuf) -> Result<Self, Error> {
        Self { path, mount_options: None }.created()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_mounted(&self) -> bool {
        self.mount_options.is_some()
    }

    /// Most programs write no file, and renewing costs more than such a run. A fresh folder is
    /// dated 1970, and a run can neither add a name without changing that date nor set it back.
    pub fn renew_if_used(&self) -> Result<(), Error> {
        let modified = self.path.metadata().and_then(|metadata| metadata.modified());
        if modified.is_ok_and(|time| time == SystemTime::UNIX_EPOCH) {
            return Ok(());
        }
        self.remove().and_then(|()| self.create()).step("renewing the scratch folder")
    }

    fn created(self) -> Result<Self, Error> {
        self.create().step("making the scratch folder")?;
        Ok(self)
    }

    fn create(&self) -> io::Result<()> {
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        match &self.mount_options {
            Some(options) => mount::mount("tmpfs", &self.path, "tmpfs", flags, options.as_c_str())?,
            None => fs::DirBuilder::new().mode(0o700).create(&self.path)?,
        }
        File::open(&self.path)?.set_modified(SystemTime::UNIX_EPOCH)
    }

    fn remove(&self) -> io::Result<()> {
        match self.mount_options {
            Some(_) => Ok(mount::unmount(&self.path, UnmountFlags::DETACH)?),
            None => remove_tree(&self.path),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.is_mounted() {
            // Matters when the judge has died. Failing that, its next run clears the folder.
            let _ = self.remove();
        }
    }
}
