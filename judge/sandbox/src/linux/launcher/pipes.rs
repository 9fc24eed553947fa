//! What one side of a conversation does with its two pipes, read from /proc.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use super::syscalls::legacy;
use super::usage::{self, Usage};
use crate::linux::protocol::{Part, Report};

pub(super) struct Pipes {
    part: Part,
    /// The uid of the processes, if it is not ours.
    uid: Option<u32>,
    /// The pipes' inode numbers.
    input: u64,
    output: u64,
    has_closed_output: bool,
}

impl Pipes {
    /// Closes both ends, and remembers only which pipes they were.
    pub fn new(part: Part, uid: Option<u32>, input: OwnedFd, output: OwnedFd) -> io::Result<Self> {
        let inode = |pipe| rustix::fs::fstat(pipe).map(|status| status.st_ino);
        Ok(Self {
            part,
            uid,
            input: inode(input)?,
            output: inode(output)?,
            has_closed_output: false,
        })
    }

    /// Gives the reports for the judge about the last `interval`.
    pub fn scan(&mut self, leader: Pid, interval: Duration) -> Vec<Report> {
        let threads = usage::threads(leader);
        let (is_busy, has_closed) = as_user(self.uid, || {
            let is_busy = self.part == Part::Interactor && self.is_busy(&threads);
            // A process that was started since the listing may hold the pipe.
            let has_closed = !self.has_closed_output
                && self.has_closed(&threads)
                && usage::threads(leader) == threads;
            (is_busy, has_closed)
        });
        self.has_closed_output |= has_closed;
        let reports = [(is_busy, Report::Busy(interval)), (has_closed, Report::ClosedOutput)];
        reports.into_iter().filter_map(|(holds, report)| holds.then_some(report)).collect()
    }

    /// Tells whether it still runs, but has closed its output pipe.
    fn has_closed(&self, threads: &[PathBuf]) -> bool {
        let lacks_it = |thread: &PathBuf| {
            let mut open = usage::entries(&thread.join("fd"));
            open.all(|link| pipe_behind(&link) != Some(self.output))
        };
        // This comes second, since a process that dies during the search loses its descriptors too.
        let is_known_to_live = |thread: &PathBuf| {
            fs::read_link(thread.join("cwd")).is_ok()
                && Usage::read(thread).is_some_and(|usage| !usage.is_exiting)
        };
        threads.iter().all(lacks_it) && threads.iter().any(is_known_to_live)
    }

    /// Whether it computes, or sleeps for a reason of its own.
    fn is_busy(&self, threads: &[PathBuf]) -> bool {
        let (mut sleeps, mut waits) = (false, false);
        for thread in threads {
            if Usage::read(thread).is_some_and(|usage| usage.is_runnable || usage.is_stopped) {
                return true;
            }
            match self.waits_for_the_other(thread) {
                Some(true) => waits = true,
                Some(false) => sleeps = true,
                None => {}
            }
        }
        sleeps && !waits
    }

    fn waits_for_the_other(&self, thread: &Path) -> Option<bool> {
        let call = fs::read_to_string(thread.join("syscall")).ok()?;
        let mut words = call.split_whitespace();
        // The text is `running` if it has just woken.
        let Ok(number) = words.next()?.parse::<libc::c_long>() else { return Some(false) };
        let arguments: Vec<i32> = words
            .filter_map(|word| Some(u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()? as i32))
            .collect();
        let &[first, second, _, fourth, ..] = &arguments[..] else { return None };
        let pipe = || pipe_behind(&thread.join(format!("fd/{first}")));
        let is = |modern, older: &[libc::c_long]| number == modern || older.contains(&number);
        Some(match number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => pipe() == Some(self.input),
            libc::SYS_write | libc::SYS_writev => pipe() == Some(self.output),
            _ if is(libc::SYS_ppoll, legacy::POLL) => second > 0,
            _ if is(libc::SYS_pselect6, legacy::SELECT) => first > 0,
            // An event loop with a timer running has something of its own to do.
            _ if is(libc::SYS_epoll_pwait, legacy::EPOLL) && fourth < 0 => {
                let watched = fs::read_to_string(thread.join(format!("fdinfo/{first}"))).ok()?;
                [self.input, self.output]
                    .iter()
                    .any(|pipe| watched.contains(&format!(" ino:{pipe:x} ")))
            }
            _ => false,
        })
    }
}

fn pipe_behind(link: &Path) -> Option<u64> {
    let file = link.metadata().ok()?;
    (file.mode() & libc::S_IFMT == libc::S_IFIFO).then(|| file.ino())
}

/// In a container even root may lack the right to look at another user's processes.
fn as_user<T>(uid: Option<u32>, look: impl FnOnce() -> T) -> T {
    let Some(uid) = uid else { return look() };
    // SAFETY: these calls take numbers and touch no memory.
    let set = |user, group| unsafe {
        libc::setfsgid(group);
        libc::setfsuid(user);
    };
    set(uid, uid);
    let found = look();
    set(process::geteuid().as_raw(), process::getegid().as_raw());
    // Changing the uid cleared the death signal. It cannot fail for a valid signal.
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
    found
}
