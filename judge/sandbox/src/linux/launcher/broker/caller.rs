//! The thread whose call the broker does: its memory, and what /proc says of it.
//!
//! Landlock lets the launcher reach only its own descendants, so an id that has passed to a
//! stranger makes these fail.

use std::cell::OnceCell;
use std::path::PathBuf;

use rustix::io::Errno;

use crate::linux::launcher::listener::checked;

const PATH_MAX: usize = libc::PATH_MAX as usize;
/// Most paths are shorter. It divides every page size, so an aligned piece is mapped whole or not at all.
const PIECE: usize = 512;

pub(super) struct Caller {
    pub thread: libc::pid_t,
    status: OnceCell<Vec<u8>>,
}

impl Caller {
    pub fn new(thread: libc::pid_t) -> Self {
        Self { thread, status: OnceCell::new() }
    }

    /// One of its entries in /proc.
    pub fn entry(&self, name: impl std::fmt::Display) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// The link to one of its descriptors, or for `AT_FDCWD` to its working folder.
    pub fn descriptor(&self, number: i32) -> PathBuf {
        if number == libc::AT_FDCWD {
            self.entry("cwd")
        } else {
            self.entry(format_args!("fd/{number}"))
        }
    }

    pub fn process(&self) -> Result<libc::pid_t, Errno> {
        self.status("Tgid", 10).map(|id| id as libc::pid_t)
    }

    pub fn threads(&self) -> Result<u32, Errno> {
        self.status("Threads", 10)
    }

    pub fn umask(&self) -> Result<u32, Errno> {
        self.status("Umask", 8)
    }

    /// The kernel escapes line ends in the thread's name, so no line can be forged.
    fn status(&self, key: &str, radix: u32) -> Result<u32, Errno> {
        let status =
            self.status.get_or_init(|| std::fs::read(self.entry("status")).unwrap_or_default());
        let mut lines =
            status.split(|&byte| byte == b'\n').filter_map(|line| str::from_utf8(line).ok());
        let value = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        value.and_then(|value| u32::from_str_radix(value.trim(), radix).ok()).ok_or(Errno::SRCH)
    }

    /// A copy of the string at `address`, without its NUL.
    pub fn path(&self, address: u64) -> Result<Vec<u8>, Errno> {
        let (mut path, mut buffer) = (Vec::new(), [0; PIECE]);
        while path.len() < PATH_MAX {
            let start = address.wrapping_add(path.len() as u64);
            let piece = &mut buffer[start as usize % PIECE..];
            self.read(start, piece)?;
            let end = piece.iter().position(|&byte| byte == 0);
            path.extend_from_slice(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() && path.len() < PATH_MAX {
                return Ok(path);
            }
        }
        Err(Errno::NAMETOOLONG)
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Errno> {
        let (ours, theirs) = spans(bytes.as_mut_ptr(), address, bytes.len());
        // SAFETY: `ours` describes `bytes`, and the kernel checks the other process's side.
        let count = unsafe { libc::process_vm_readv(self.thread, &ours, 1, &theirs, 1, 0) };
        whole(count, bytes.len())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        let (ours, theirs) = spans(bytes.as_ptr().cast_mut(), address, bytes.len());
        // SAFETY: `ours` describes `bytes`, which are only read, and the kernel checks the other side.
        let count = unsafe { libc::process_vm_writev(self.thread, &ours, 1, &theirs, 1, 0) };
        whole(count, bytes.len())
    }
}

fn spans(ours: *mut u8, theirs: u64, iov_len: usize) -> (libc::iovec, libc::iovec) {
    let theirs = std::ptr::without_provenance_mut(theirs as usize);
    (libc::iovec { iov_base: ours.cast(), iov_len }, libc::iovec { iov_base: theirs, iov_len })
}

fn whole(count: isize, wanted: usize) -> Result<(), Errno> {
    if checked(count as i64)? == wanted as i64 { Ok(()) } else { Err(Errno::FAULT) }
}
