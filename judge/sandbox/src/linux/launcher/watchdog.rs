//! Watches one run, ends it at a limit, and leaves none of its processes behind.

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions};

use super::usage::{Usage, overfills};
use crate::linux::protocol::{Channel, Order};
use crate::request::Step;
use crate::{End, Error, Exceeded, Limits, MAX_THREADS, Role, Run};

const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
/// Listing processes or files is dearer, and is done only on every so many ticks.
const TICKS_PER_SURVEY: u64 = 10;

pub(super) struct Watchdog<'a> {
    pub pid: Pid,
    pub role: Role,
    pub limits: Limits,
    pub started: Instant,
    /// Writable folders that nothing else caps.
    pub folders: Vec<&'a Path>,
}

impl Watchdog<'_> {
    pub fn watch(&self, channel: &mut Channel) -> Result<Run, Error> {
        let exceeded = self.wait_for_end(channel);
        let wall = self.started.elapsed();
        let (status, resources) = self.reap_all().step("reaping the program")?;
        let end = match exceeded?.or_else(|| self.overfills().then_some(Exceeded::Scratch)) {
            Some(limit) => End::Stopped(limit),
            None if libc::WIFEXITED(status) => End::Exited(libc::WEXITSTATUS(status)),
            None if libc::WTERMSIG(status) == libc::SIGXFSZ => End::Stopped(Exceeded::Scratch),
            None => End::Signalled(libc::WTERMSIG(status)),
        };
        let time =
            |part: libc::timeval| Duration::new(part.tv_sec as u64, part.tv_usec as u32 * 1000);
        let cpu = time(resources.ru_utime) + time(resources.ru_stime);
        Ok(Run {
            end,
            cpu,
            wall,
            memory_bytes: (resources.ru_maxrss as u64) << 10,
            stderr: Vec::new(),
        })
    }

    /// Returns when the program has ended, or with the limit that it has passed.
    fn wait_for_end(&self, channel: &mut Channel) -> Result<Option<Exceeded>, Error> {
        // Where there is no pidfd, the end is noticed at the next tick.
        let pidfd = process::pidfd_open(self.pid, PidfdFlags::empty()).ok();
        for tick in 1.. {
            let sources = [channel.as_fd(), pidfd.as_ref().map_or(channel.as_fd(), AsFd::as_fd)];
            let mut polled = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut polled, Some(&TICK))).step("waiting for the program")?;
            if !polled[0].revents().is_empty() {
                return match channel.receive()? {
                    Some((Order::StopForOutput, _)) => Ok(Some(Exceeded::Output)),
                    _ => Err(Error("the judge is gone".to_owned())),
                };
            }
            // It stays a zombie, so that its id still names its group when we kill that.
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if process::waitid(WaitId::Pid(self.pid), peek)
                .step("waiting for the program")?
                .is_some()
            {
                break;
            }
            if let Some(limit) = self.exceeded(tick % TICKS_PER_SURVEY == 0) {
                return Ok(Some(limit));
            }
        }
        Ok(None)
    }

    fn exceeded(&self, survey: bool) -> Option<Exceeded> {
        let usage = match self.role {
            Role::Run => Usage::of_process(self.pid),
            Role::Build if survey => Usage::of_group(self.pid),
            Role::Build => return None,
        };
        let wall = self.started.elapsed();
        if usage.resident_bytes > self.limits.memory_bytes {
            Some(Exceeded::Memory)
        } else if usage.threads > MAX_THREADS {
            Some(Exceeded::Threads)
        } else if usage.cpu > self.limits.cpu {
            Some(Exceeded::Cpu)
        } else if wall > self.limits.wall {
            Some(Exceeded::Wall { wanted_cpu: usage.is_runnable || usage.cpu > wall / 50 })
        } else {
            (survey && self.overfills()).then_some(Exceeded::Scratch)
        }
    }

    fn overfills(&self) -> bool {
        !self.folders.is_empty() && overfills(&self.folders, self.pid, self.role.scratch_bytes())
    }

    /// Kills the whole group, and gives the first process's status and resources.
    fn reap_all(&self) -> io::Result<(i32, libc::rusage)> {
        process::kill_process_group(self.pid, Signal::KILL)?;
        // SAFETY: `rusage` is plain integers, for which zero is valid.
        let (mut status, mut resources) = (0, unsafe { std::mem::zeroed() });
        // SAFETY: both pointers are to live locals of the right types.
        if unsafe { libc::wait4(self.pid.as_raw_pid(), &raw mut status, 0, &raw mut resources) } < 0
        {
            return Err(io::Error::last_os_error());
        }
        // Orphans come to us, as PID 1 or as their subreaper.
        while process::waitid(WaitId::Pgid(Some(self.pid)), WaitIdOptions::EXITED).is_ok() {}
        Ok((status, resources))
    }
}
