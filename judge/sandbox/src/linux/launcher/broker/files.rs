//! The calls that the broker does itself. Each takes the kernel's arguments and gives its errors.

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_FOLLOW, AT_SYMLINK_NOFOLLOW};
use rustix::fs::{self, AtFlags, CWD, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::caller::Caller;
use super::tree::{Access, LastName, Resolved, Tree, read_link};
use crate::linux::launcher::listener::{Answer, checked};

/// A descriptor, and the address of a path that starts from it.
type At = (u64, u64);

const HERE: u64 = AT_FDCWD as u64;

pub(super) struct FileCalls<'a> {
    pub tree: &'a Tree,
    pub caller: &'a Caller,
}

impl FileCalls<'_> {
    pub fn open(&self, at: At, flags: i32, mode: u32) -> Result<Answer, Errno> {
        let mut flags = OFlags::from_bits_retain(flags as u32);
        // The kernel hands over no O_PATH descriptor. One for reading serves the same calls.
        if flags.contains(OFlags::PATH) {
            flags &= OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        }
        let is_new = flags.contains(OFlags::CREATE | OFlags::EXCL);
        let last = match !is_new && !flags.contains(OFlags::NOFOLLOW) {
            follows if flags.contains(OFlags::CREATE) => LastName::Create { follows },
            true => LastName::Follow,
            false => LastName::Keep,
        };
        let found = self.find(at, last)?;
        let creates = flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE);
        if found.access == Access::Read {
            let writes = flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::TRUNC);
            match (creates || writes).then(|| fs::lstat(&found.real)) {
                Some(Ok(_)) if is_new => return Err(Errno::EXIST),
                Some(Err(errno)) if !creates => return Err(errno),
                Some(status) if writes || status.is_err() => return Err(Errno::ROFS),
                _ => {}
            }
        }
        let follow = if found.held.is_some() { OFlags::empty() } else { OFlags::NOFOLLOW };
        let own_flags = flags | follow | OFlags::CLOEXEC | OFlags::NOCTTY;
        let open = || fs::open(&found.real, own_flags, Mode::from_raw_mode(mode));
        let file = if creates { self.with_umask(open) } else { open() }?;
        Ok(Answer::File { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
    }

    pub fn stat(&self, at: At, buffer: u64, flags: i32) -> Result<(), Errno> {
        let (path, follow, _found) = self.inspect(at, flags)?;
        // SAFETY: the call fills one `stat`, which has the kernel's layout on 64-bit machines.
        self.fill::<{ size_of::<libc::stat>() }>(buffer, |status| unsafe {
            libc::syscall(libc::SYS_newfstatat, AT_FDCWD, path.as_ptr(), status, follow)
        })
    }

    pub fn statx(&self, at: At, flags: i32, mask: u32, buffer: u64) -> Result<(), Errno> {
        let (path, follow, _found) = self.inspect(at, flags)?;
        // SAFETY: the call fills one `statx`, whose size the kernel has fixed.
        self.fill::<256>(buffer, |status| unsafe {
            libc::syscall(libc::SYS_statx, AT_FDCWD, path.as_ptr(), follow, mask, status)
        })
    }

    pub fn statfs(&self, path: u64, buffer: u64) -> Result<(), Errno> {
        let found = self.find((HERE, path), LastName::Follow)?;
        let path = c_path(&found.real)?;
        // SAFETY: the call fills one `statfs`, which has the kernel's layout on 64-bit machines.
        self.fill::<{ size_of::<libc::statfs>() }>(buffer, |status| unsafe {
            libc::syscall(libc::SYS_statfs, path.as_ptr(), status)
        })?;
        // Before 2.34, glibc keeps semaphores there only if the first field names a tmpfs.
        if found.name == Path::new("/dev/shm") {
            self.caller.write(buffer, &libc::TMPFS_MAGIC.to_ne_bytes())?;
        }
        Ok(())
    }

    pub fn access(&self, at: At, mode: i32, flags: i32) -> Result<(), Errno> {
        let found = self.find_with(at, flags)?;
        let (path, follow) = (c_path(&found.real)?, no_follow(&found));
        // SAFETY: the path outlives the call.
        checked(unsafe {
            libc::syscall(libc::SYS_faccessat2, AT_FDCWD, path.as_ptr(), mode, follow)
        })?;
        if mode & libc::W_OK != 0 && found.access == Access::Read {
            Err(Errno::ROFS)
        } else {
            Ok(())
        }
    }

    pub fn read_link(&self, at: At, buffer: u64, size: i32) -> Result<Answer, Errno> {
        let size = usize::try_from(size).ok().filter(|size| *size > 0).ok_or(Errno::INVAL)?;
        let found = self.find(at, LastName::Keep)?;
        let target = self.tree.target_of(self.caller, &found.name, &found.real)?;
        let target = target.as_os_str().as_bytes();
        self.give(buffer, &target[..target.len().min(size)])
    }

    pub fn working_folder(&self, buffer: u64, size: u64) -> Result<Answer, Errno> {
        let link = self.caller.descriptor(AT_FDCWD);
        if fs::stat(&link)?.st_nlink == 0 {
            return Err(Errno::NOENT);
        }
        let name = c_path(&self.tree.name_of(&read_link(&link)?))?;
        if name.count_bytes() as u64 >= size {
            return Err(Errno::RANGE);
        }
        self.give(buffer, name.as_bytes_with_nul())
    }

    pub fn make_folder(&self, at: At, mode: u32) -> Result<(), Errno> {
        let new = self.new_entry(at)?;
        self.with_umask(|| fs::mkdir(&new.real, Mode::from_raw_mode(mode)))
    }

    pub fn symlink(&self, target: u64, at: At) -> Result<(), Errno> {
        fs::symlink(OsStr::from_bytes(&self.caller.path(target)?), &self.new_entry(at)?.real)
    }

    pub fn link(&self, from: At, to: At, flags: i32) -> Result<(), Errno> {
        let keep = if flags & AT_SYMLINK_FOLLOW == 0 { AT_SYMLINK_NOFOLLOW } else { 0 };
        let old = self.find_with(from, flags & AT_EMPTY_PATH | keep)?;
        fs::lstat(&old.real)?;
        let new = self.new_entry(to)?;
        if matches!(old.access, Access::Read | Access::Device) {
            return Err(Errno::XDEV);
        }
        let follow = if old.held.is_some() { AtFlags::SYMLINK_FOLLOW } else { AtFlags::empty() };
        fs::linkat(CWD, &old.real, CWD, &new.real, follow)
    }

    pub fn remove(&self, at: At, flags: i32) -> Result<(), Errno> {
        fs::unlinkat(CWD, &self.entry(at)?.real, AtFlags::from_bits_retain(flags as u32))
    }

    pub fn rename(&self, from: At, to: At, flags: u32) -> Result<(), Errno> {
        let flags = RenameFlags::from_bits_retain(flags);
        // A whiteout would leave a device file behind.
        if flags.contains(RenameFlags::WHITEOUT) {
            return Err(Errno::PERM);
        }
        fs::renameat_with(CWD, &self.entry(from)?.real, CWD, &self.entry(to)?.real, flags)
    }

    /// The caller's limit on a file's size does not bind the launcher, so `max_bytes` does.
    pub fn truncate(&self, path: u64, length: u64, max_bytes: u64) -> Result<(), Errno> {
        let found = self.changeable((HERE, path), 0)?;
        let file = fs::open(&found.real, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
        if length > max_bytes { Err(Errno::FBIG) } else { fs::ftruncate(file, length) }
    }

    pub fn set_mode(&self, at: At, mode: u32, flags: i32) -> Result<(), Errno> {
        // The judge's user owns a program's files, so none of them may be setuid.
        let mode = Mode::from_raw_mode(mode) & !(Mode::SUID | Mode::SGID);
        fs::chmod(&self.changeable(at, flags)?.real, mode)
    }

    pub fn set_owner(&self, at: At, [user, group]: [u64; 2], flags: i32) -> Result<(), Errno> {
        let found = self.changeable(at, flags)?;
        let (path, follow) = (c_path(&found.real)?, no_follow(&found));
        // SAFETY: the path outlives the call.
        let result =
            unsafe { libc::fchownat(AT_FDCWD, path.as_ptr(), user as u32, group as u32, follow) };
        checked(result.into()).map(drop)
    }

    pub fn set_dates(&self, at: At, dates: u64, flags: i32) -> Result<(), Errno> {
        let found = self.changeable(at, if at.1 == 0 { AT_EMPTY_PATH } else { flags })?;
        let (path, follow) = (c_path(&found.real)?, no_follow(&found));
        let mut copy = [0; 2 * size_of::<libc::timespec>()];
        let dates = match dates {
            0 => std::ptr::null(),
            address => self.caller.read(address, &mut copy).map(|()| copy.as_ptr())?,
        };
        // SAFETY: the path outlives the call, and `dates` is null or points to two dates' bytes.
        checked(unsafe {
            libc::syscall(libc::SYS_utimensat, AT_FDCWD, path.as_ptr(), dates, follow)
        })
        .map(drop)
    }

    fn find(&self, (start, path): At, last: LastName) -> Result<Resolved, Errno> {
        self.tree.find(self.caller, start as i32, &self.caller.path(path)?, last)
    }

    /// The path, or `None` where the flags let an empty one mean the descriptor itself.
    fn path(&self, address: u64, flags: i32) -> Result<Option<Vec<u8>>, Errno> {
        let may_be_empty = flags & AT_EMPTY_PATH != 0;
        let path =
            if may_be_empty && address == 0 { Vec::new() } else { self.caller.path(address)? };
        Ok(Some(path).filter(|path| !(may_be_empty && path.is_empty())))
    }

    /// Finds a file as the `AT_` flags say.
    fn find_with(&self, (start, path): At, flags: i32) -> Result<Resolved, Errno> {
        let start = start as i32;
        match self.path(path, flags)? {
            Some(path) => self.tree.find(self.caller, start, &path, last(flags)),
            None if start == AT_FDCWD => self.tree.find(self.caller, start, b".", LastName::Follow),
            None => {
                let link = format!("/proc/thread-self/fd/{start}");
                self.tree.find(self.caller, AT_FDCWD, link.as_bytes(), LastName::Follow)
            }
        }
    }

    /// The path and the flags with which to ask about a file, and what keeps that path valid.
    fn inspect(
        &self,
        (start, path): At,
        flags: i32,
    ) -> Result<(CString, i32, Option<Resolved>), Errno> {
        let Some(path) = self.path(path, flags)? else {
            // This is how glibc does `fstat`. Whatever the caller has open, it may ask about.
            let link = self.caller.descriptor(start as i32);
            fs::lstat(&link).map_err(|_| Errno::BADF)?;
            return Ok((c_path(&link)?, 0, None));
        };
        let found = self.tree.find(self.caller, start as i32, &path, last(flags))?;
        Ok((c_path(&found.real)?, no_follow(&found), Some(found)))
    }

    /// A file whose size, mode, owner or dates the caller may set.
    fn changeable(&self, at: At, flags: i32) -> Result<Resolved, Errno> {
        let found = self.find_with(at, flags)?;
        match found.access {
            Access::Top | Access::Write => Ok(found),
            Access::Read | Access::Device => fs::lstat(&found.real).and(Err(Errno::ROFS)),
        }
    }

    /// A name that the caller may remove or replace.
    fn entry(&self, at: At) -> Result<Resolved, Errno> {
        let found = self.find(at, LastName::Entry)?;
        match found.access {
            Access::Write => Ok(found),
            Access::Top => Err(Errno::BUSY),
            Access::Read | Access::Device => Err(Errno::ROFS),
        }
    }

    /// A name that the caller may add.
    fn new_entry(&self, at: At) -> Result<Resolved, Errno> {
        let found = self.find(at, LastName::Entry)?;
        match found.access {
            Access::Write => Ok(found),
            // A slash at the end would follow a link.
            _ if fs::lstat(found.real.components().as_path()).is_ok() => Err(Errno::EXIST),
            _ => Err(Errno::ROFS),
        }
    }

    fn with_umask<T>(&self, create: impl FnOnce() -> Result<T, Errno>) -> Result<T, Errno> {
        let ours = rustix::process::umask(Mode::from_raw_mode(self.caller.umask()?));
        let created = create();
        rustix::process::umask(ours);
        created
    }

    /// Has a call fill `SIZE` bytes, and copies them to the caller's `buffer`.
    fn fill<const SIZE: usize>(
        &self,
        buffer: u64,
        call: impl FnOnce(*mut u8) -> i64,
    ) -> Result<(), Errno> {
        let mut bytes = [0; SIZE];
        checked(call(bytes.as_mut_ptr()))?;
        self.caller.write(buffer, &bytes)
    }

    fn give(&self, buffer: u64, bytes: &[u8]) -> Result<Answer, Errno> {
        self.caller.write(buffer, bytes).map(|()| Answer::Value(bytes.len() as i64))
    }
}

fn last(flags: i32) -> LastName {
    if flags & AT_SYMLINK_NOFOLLOW == 0 { LastName::Follow } else { LastName::Keep }
}

/// The tree has followed every link that was to be followed, so the kernel must follow none.
fn no_follow(found: &Resolved) -> i32 {
    if found.held.is_some() { 0 } else { AT_SYMLINK_NOFOLLOW }
}

fn c_path(path: &Path) -> Result<CString, Errno> {
    CString::new(path.as_os_str().as_bytes()).map_err(|_| Errno::INVAL)
}
