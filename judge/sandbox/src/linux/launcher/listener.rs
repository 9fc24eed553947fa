//! The descriptor on which the kernel hands over the calls that the filter asks about.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: caller and listener take turns on one processor.
const SYNC_WAKE_UP: libc::c_ulong = 1;

pub(super) struct Listener(OwnedFd);

/// A system call whose thread waits for our answer.
#[derive(Clone, Copy)]
pub(super) struct Call {
    id: u64,
    pub thread: libc::pid_t,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub(super) enum Answer {
    Value(i64),
    Error(Errno),
    /// The call returns a copy of this descriptor.
    File {
        file: OwnedFd,
        closes_on_exec: bool,
    },
    /// The kernel does the call, and reads anew whatever its arguments point to.
    Proceed,
}

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Self {
        // SAFETY: this request takes a number. Before Linux 6.6 it fails, and calls are only slower.
        unsafe {
            libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP)
        };
        Self(descriptor)
    }

    /// The descriptor must be readable. Gives `None` if the caller has been interrupted meanwhile.
    pub fn receive(&self) -> Option<Call> {
        // SAFETY: `seccomp_notif` is plain integers, for which zero is valid.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills a `seccomp_notif`.
        let result = unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notice)
        };
        (result == 0).then_some(Call {
            id: notice.id,
            thread: notice.pid as libc::pid_t,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }

    /// Does nothing if the caller is gone.
    pub fn answer(&self, call: &Call, answer: Answer) {
        let (val, error, flags) = match answer {
            Answer::Value(value) => (value, 0, 0),
            Answer::Error(errno) => (0, -errno.raw_os_error(), 0),
            Answer::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::File { file, closes_on_exec } => {
                match self.add(call, &file, closes_on_exec, libc::SECCOMP_ADDFD_FLAG_SEND as u32) {
                    Ok(_) => return,
                    Err(errno) => (0, -errno.raw_os_error(), 0),
                }
            }
        };
        let response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response)
        };
    }

    /// Gives the caller a copy of `file` without answering, and tells the copy's number.
    pub fn lend(&self, call: &Call, file: &OwnedFd) -> Result<i32, Errno> {
        self.add(call, file, true, 0)
    }

    fn add(
        &self,
        call: &Call,
        file: &OwnedFd,
        closes_on_exec: bool,
        flags: u32,
    ) -> Result<i32, Errno> {
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        let result = unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request)
        };
        checked(result.into()).map(|number| number as i32)
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The result of a C library call that fails with -1.
pub(super) fn checked(result: i64) -> Result<i64, Errno> {
    match result {
        -1 => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)),
        value => Ok(value),
    }
}
