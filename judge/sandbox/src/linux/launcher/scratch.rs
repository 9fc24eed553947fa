//! The folders in which a run may write: its working folder, `/tmp` and `/dev/shm`. They share one
//! cap, and every run finds them fresh.

use std::ffi::CString;
use std::fs::{self, File, FileTimes};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gridjudge_base::remove_tree;
use rustix::fs::{Mode, OFlags};
use rustix::mount::{self, MountFlags, UnmountFlags};

use crate::linux::view::SHARED_FOLDERS;
use crate::request::Step;
use crate::{Error, Role};

pub(super) const MOUNT_POINT: &str = "/scratch";
/// The most files and folders in them.
pub(super) const MAX_ENTRIES: u64 = 16_384;

/// Larger files are linked instead of copied, as are all files once the copies take this much.
const MAX_COPY_BYTES: u64 = 1 << 20;
const MAX_COPIED_BYTES: u64 = 8 << 20;

/// The working folder, and then those behind [`SHARED_FOLDERS`].
const NAMES: [&str; 3] = ["work", "tmp", "shm"];

pub(super) struct Scratch {
    /// As the launcher reaches them, in the order of [`NAMES`].
    folders: [PathBuf; 3],
    backing: Backing,
    /// How the folders looked when they were new, unless they are known to be used.
    fresh: Option<[Stamp; 3]>,
}

enum Backing {
    Disk(PathBuf),
    Tmpfs { options: CString, owner: Option<u32>, shadowed: Vec<Shadowed> },
}

/// Something exposed that lies in `/tmp` or `/dev/shm`, and must show through each new one.
enum Shadowed {
    Link { name: PathBuf, target: PathBuf },
    Mount { name: PathBuf, source: OwnedFd, is_folder: bool },
}

/// All that a run can change about a folder: its dates, its size, its mode and its group.
type Stamp = [i64; 9];

impl Scratch {
    pub fn mounted(role: Role, owner: Option<u32>) -> Result<Self, Error> {
        let options = format!("mode=700,size={},nr_inodes={MAX_ENTRIES}", role.scratch_bytes());
        let options = CString::new(options).step("encoding the mount's options")?;
        let shadowed = Shadowed::all().step("listing what lies in /tmp")?;
        let [tmp, shm] = SHARED_FOLDERS;
        Self::new(
            [MOUNT_POINT, tmp, shm].map(PathBuf::from),
            Backing::Tmpfs { options, owner, shadowed },
        )
    }

    pub fn on_disk(root: PathBuf) -> Result<Self, Error> {
        Self::new(NAMES.map(|name| root.join(name)), Backing::Disk(root))
    }

    fn new(folders: [PathBuf; 3], backing: Backing) -> Result<Self, Error> {
        let mut scratch = Self { folders, backing, fresh: None };
        scratch.create().step("making the scratch folder")?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.folders[0]
    }

    /// The folder that serves as `/dev/shm`.
    pub fn shared_memory(&self) -> &Path {
        &self.folders[2]
    }

    /// Each of [`SHARED_FOLDERS`], with the folder that serves as it.
    pub fn shared(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        SHARED_FOLDERS.into_iter().zip(&self.folders[1..])
    }

    /// The folder that holds them all, if that is on the host's disk.
    pub fn on_host(&self) -> Option<&Path> {
        match &self.backing {
            Backing::Disk(root) => Some(root),
            Backing::Tmpfs { .. } => None,
        }
    }

    /// A fresh folder is dated 1970, and a new name changes that. A run can set the date back, but
    /// on a tmpfs the size still tells, and on disk the broker does.
    pub fn looks_fresh(&self) -> bool {
        self.fresh.is_some() && self.stamps() == self.fresh
    }

    pub fn mark_used(&mut self) {
        self.fresh = None;
    }

    /// Most programs write no file, and renewing costs more than such a run.
    pub fn renew_if_used(&mut self) -> Result<(), Error> {
        if self.looks_fresh() {
            return Ok(());
        }
        self.remove().and_then(|()| self.create()).step("renewing the scratch folder")
    }

    /// Puts files and folders into the working folder. Small files are copied, so that a program
    /// may rewrite them, and the rest are linked.
    pub fn populate(&self, paths: &[PathBuf], owner: Option<u32>) -> io::Result<()> {
        let mut room = MAX_COPIED_BYTES;
        for path in paths {
            let name = self.path().join(path.file_name().unwrap_or_default());
            match path.metadata() {
                Ok(file) if file.is_file() && file.len() <= room.min(MAX_COPY_BYTES) => {
                    room -= file.len();
                    fs::copy(path, &name)?;
                    fs::set_permissions(&name, fs::Permissions::from_mode(file.mode() | 0o600))?;
                    chown(&name, owner, owner)?;
                }
                _ => symlink(path, name)?,
            }
        }
        Ok(())
    }

    fn stamps(&self) -> Option<[Stamp; 3]> {
        let [work, tmp, shm] = self.folders.each_ref().map(|folder| {
            let is = folder.metadata().ok()?;
            let (size, mode, group) = (is.size() as i64, is.mode().into(), is.gid().into());
            Some([
                is.atime(),
                is.atime_nsec(),
                is.mtime(),
                is.mtime_nsec(),
                is.ctime(),
                is.ctime_nsec(),
                size,
                mode,
                group,
            ])
        });
        Some([work?, tmp?, shm?])
    }

    fn create(&mut self) -> io::Result<()> {
        let make = |folder: &Path| fs::DirBuilder::new().mode(0o700).create(folder);
        match &self.backing {
            Backing::Disk(root) => {
                [root].into_iter().chain(&self.folders).try_for_each(|folder| make(folder))?;
            }
            Backing::Tmpfs { options, owner, shadowed } => {
                let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
                mount::mount("tmpfs", MOUNT_POINT, "tmpfs", flags, options.as_c_str())?;
                // The working folder comes last, since it covers the others' source.
                for (name, folder) in NAMES.iter().zip(&self.folders).rev() {
                    let source = Path::new(MOUNT_POINT).join(name);
                    make(&source)?;
                    chown(&source, *owner, *owner)?;
                    mount::mount_bind(&source, folder)?;
                }
                shadowed.iter().try_for_each(Shadowed::show)?;
            }
        }
        let epoch = SystemTime::UNIX_EPOCH;
        for folder in &self.folders {
            File::open(folder)?
                .set_times(FileTimes::new().set_accessed(epoch).set_modified(epoch))?;
        }
        self.fresh = self.stamps();
        Ok(())
    }

    fn remove(&self) -> io::Result<()> {
        match &self.backing {
            Backing::Disk(root) => remove_tree(root),
            Backing::Tmpfs { .. } => (self.folders.iter().map(PathBuf::as_path))
                .chain([Path::new(MOUNT_POINT)])
                .try_for_each(|folder| Ok(mount::unmount(folder, UnmountFlags::DETACH)?)),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.on_host().is_some() {
            // This matters when the judge has died. If it fails, the judge's next run clears up.
            let _ = self.remove();
        }
    }
}

impl Shadowed {
    fn all() -> io::Result<Vec<Self>> {
        let mut all = Vec::new();
        for folder in SHARED_FOLDERS {
            for entry in fs::read_dir(folder)? {
                let name = entry?.path();
                all.push(match fs::read_link(&name) {
                    Ok(target) => Self::Link { name, target },
                    Err(_) => {
                        let flags = OFlags::PATH | OFlags::CLOEXEC;
                        let source = rustix::fs::open(&name, flags, Mode::empty())?;
                        Self::Mount { is_folder: name.is_dir(), name, source }
                    }
                });
            }
        }
        Ok(all)
    }

    fn show(&self) -> io::Result<()> {
        match self {
            Self::Link { name, target } => symlink(target, name),
            Self::Mount { name, source, is_folder } => {
                if *is_folder { fs::create_dir(name) } else { File::create(name).map(drop) }?;
                Ok(mount::mount_bind_recursive(
                    format!("/proc/self/fd/{}", source.as_raw_fd()),
                    name,
                )?)
            }
        }
    }
}
