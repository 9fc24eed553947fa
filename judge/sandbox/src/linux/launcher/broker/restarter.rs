//! Keeps a program's own timers from failing the calls that the broker does.
//!
//! Until the broker has received a call, a signal interrupts it, and it fails with EINTR unless the
//! handler asked for restarts. No program expects that of `stat`. So once a program sets a timer,
//! its first thread, to which the kernel gives such signals, is traced and told to try again.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::Pid;

use super::tracee::Tracee;
use crate::linux::launcher::listener::checked;

pub(in crate::linux::launcher) struct Restarter {
    leader: Tracee,
    /// Readable when the thread has stopped.
    stops: OwnedFd,
}

impl Restarter {
    pub fn new(leader: Pid) -> Result<Self, Errno> {
        let signals = mask_child_signal(libc::SIG_BLOCK);
        // SAFETY: the set is initialised, and the result is a new descriptor that nothing else owns.
        let stops = unsafe {
            let stops =
                libc::signalfd(-1, &raw const signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK);
            OwnedFd::from_raw_fd(checked(stops.into())? as i32)
        };
        Ok(Self { leader: Tracee::new(leader.as_raw_pid(), leader), stops })
    }

    /// Starts tracing the thread, unless that is done.
    pub fn attach(&self) {
        // It fails only if the thread is traced already, or has ended.
        let _ = self.leader.seize();
    }

    /// Lets the thread go on if it has stopped.
    pub fn serve(&self) {
        // The signal only wakes us. What happened is asked of the thread.
        let _ = rustix::io::read(&self.stops, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        self.leader.pass_on_signal();
    }
}

impl AsFd for Restarter {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.stops.as_fd()
    }
}

impl Drop for Restarter {
    fn drop(&mut self) {
        // The next program would inherit the mask.
        mask_child_signal(libc::SIG_UNBLOCK);
    }
}

fn mask_child_signal(how: libc::c_int) -> libc::sigset_t {
    let mut signals = MaybeUninit::uninit();
    // SAFETY: the set is initialised before it is read.
    unsafe {
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGCHLD);
        libc::sigprocmask(how, signals.as_ptr(), std::ptr::null_mut());
        signals.assume_init()
    }
}
