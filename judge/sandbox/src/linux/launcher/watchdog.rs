//! Watches one run, ends it at a limit, and leaves none of its processes behind.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions};

use super::pipes::Pipes;
use super::supervisor::Supervisor;
use super::syscalls::ENDING_SIGNALS;
use super::usage::{self, Usage};
use crate::linux::protocol::{Channel, Request};
use crate::request::Step;
use crate::{Disturbance, End, Error, Exceeded, Limits, MAX_THREADS, Role, Run};

const TICK: Duration = Duration::from_millis(5);
/// Listing processes or files costs more, and is done only this often.
const SCAN: Duration = Duration::from_millis(50);
/// A tick that is this late shows that the machine stood still.
const PAUSE: Duration = Duration::from_millis(500);
/// A run is given up when pauses and a crowded machine have cost it this many wall limits.
const MAX_LOSS: u32 = 10;

pub(super) enum Output {
    File(OwnedFd),
    Pipes(Pipes),
}

pub(super) struct Watchdog<'a> {
    pid: Pid,
    role: Role,
    limits: Limits,
    started: Instant,
    output: Output,
    /// Writable folders that nothing else caps.
    folders: &'a [&'a Path],
    last_tick: Instant,
    last_scan: Instant,
    /// Time in which the interactor was busy.
    deducted: Duration,
    /// Time in which the machine stood still.
    paused: Duration,
    /// Time in which it waited for a processor, as last read.
    queued: Duration,
    was_stopped: bool,
}

impl<'a> Watchdog<'a> {
    pub fn new(
        pid: Pid,
        role: Role,
        limits: Limits,
        started: Instant,
        output: Output,
        folders: &'a [&'a Path],
    ) -> Self {
        Self {
            pid,
            role,
            limits,
            started,
            output,
            folders,
            last_tick: started,
            last_scan: started,
            deducted: Duration::ZERO,
            paused: Duration::ZERO,
            queued: Duration::ZERO,
            was_stopped: false,
        }
    }

    pub fn watch(
        mut self,
        channel: &mut Channel,
        mut supervisor: Supervisor<'_>,
    ) -> Result<Run, Error> {
        let exceeded = self.wait_for_end(channel, &mut supervisor);
        let wall = self.wall();
        let (status, resources) = self.reap_all().step("reaping the program")?;
        let end = match exceeded? {
            Some(limit) => End::Stopped(limit),
            None if libc::WIFEXITED(status) => End::Exited(libc::WEXITSTATUS(status)),
            None if libc::WTERMSIG(status) == libc::SIGXFSZ => End::Stopped(Exceeded::Scratch),
            None => End::Signalled(libc::WTERMSIG(status)),
        };
        let time =
            |part: libc::timeval| Duration::new(part.tv_sec as u64, part.tv_usec as u32 * 1000);
        let mut run = Run {
            end,
            cpu: time(resources.ru_utime) + time(resources.ru_stime),
            wall,
            memory_bytes: (resources.ru_maxrss as u64) << 10,
            refused: supervisor.refused,
            lacks_output_file: false,
            disturbance: None,
            stderr: Vec::new(),
        };
        run.disturbance = self.disturbance(&run, supervisor.has_signalled_itself);
        Ok(run)
    }

    fn disturbance(&self, run: &Run, has_signalled_itself: bool) -> Option<Disturbance> {
        let is_within_limits =
            run.cpu <= self.limits.cpu && run.memory_bytes <= self.limits.memory_bytes;
        match run.end {
            End::Signalled(signal) if ENDING_SIGNALS.contains(&signal) => {
                (is_within_limits && !has_signalled_itself).then_some(Disturbance::Killed(signal))
            }
            End::Stopped(Exceeded::Wall { .. }) => {
                let was_held = self.was_stopped && !has_signalled_itself;
                (was_held || self.has_lost_too_much()).then_some(Disturbance::Stalled)
            }
            // A virtual machine may charge a pause to the process that was running.
            End::Stopped(Exceeded::Cpu) if self.paused > self.limits.cpu / 2 => {
                Some(Disturbance::Stalled)
            }
            _ => None,
        }
    }

    /// Returns when the program has ended, or with the limit that it has passed.
    fn wait_for_end(
        &mut self,
        channel: &mut Channel,
        supervisor: &mut Supervisor<'_>,
    ) -> Result<Option<Exceeded>, Error> {
        // Where there is no pidfd, the end is noticed at the next tick.
        let pidfd = process::pidfd_open(self.pid, PidfdFlags::empty()).ok();
        loop {
            // A missing source's place is taken by the socket, which wakes us no more often.
            let socket = channel.as_fd();
            let [calls, signals] = supervisor.sources();
            let sources = [Some(socket), pidfd.as_ref().map(AsFd::as_fd), calls, signals];
            let mut polled =
                sources.map(|fd| PollFd::from_borrowed_fd(fd.unwrap_or(socket), PollFlags::IN));
            let timeout = Timespec::try_from(TICK.saturating_sub(self.last_tick.elapsed())).ok();
            retry_on_intr(|| poll(&mut polled, timeout.as_ref()))
                .step("waiting for the program")?;
            let [request, end, call, signal] = polled.map(|entry| entry.revents());
            if !request.is_empty() {
                match channel.receive()? {
                    Some((Request::DeductTime(time), _)) => self.deducted += time,
                    Some((Request::StopForOutput, _)) => return Ok(Some(Exceeded::Output)),
                    _ => return Err(Error("the judge is gone".to_owned())),
                }
            } else if !end.is_empty() {
                return Ok(None);
            } else if !signal.is_empty() {
                supervisor.pass_on_signal();
            } else if call.contains(PollFlags::IN) {
                supervisor.serve()?;
            } else if call.contains(PollFlags::HUP) {
                supervisor.hang_up();
            }
            if self.last_tick.elapsed() < TICK {
                continue;
            }
            // It stays a zombie, so that its id still names its group when we kill that.
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if process::waitid(WaitId::Pid(self.pid), peek)
                .step("waiting for the program")?
                .is_some_and(|status| !status.trapped())
            {
                return Ok(None);
            }
            if let Some(limit) = self.tick(channel)? {
                return Ok(Some(limit));
            }
        }
    }

    fn tick(&mut self, channel: &Channel) -> Result<Option<Exceeded>, Error> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_tick, now);
        if gap > PAUSE {
            self.paused += gap;
        }
        let interval = now - self.last_scan;
        let is_scan = interval >= SCAN;
        if is_scan {
            self.last_scan = now;
        }
        match &mut self.output {
            Output::File(file) => {
                let size = rustix::fs::fstat(file).step("measuring the output")?.st_size;
                if size as u64 > self.limits.output_bytes {
                    return Ok(Some(Exceeded::Output));
                }
            }
            Output::Pipes(pipes) if is_scan => {
                for report in pipes.scan(self.pid, interval) {
                    channel.send(&Ok::<_, Error>(report), &[])?;
                }
            }
            Output::Pipes(_) => {}
        }
        Ok(self.exceeded(is_scan))
    }

    fn exceeded(&mut self, is_scan: bool) -> Option<Exceeded> {
        let usage = match self.role {
            Role::Run => Usage::of_process(self.pid),
            Role::Build if is_scan => Usage::of_group(self.pid),
            Role::Build => return None,
        };
        self.was_stopped |= usage.is_stopped;
        if usage.resident_bytes > self.limits.memory_bytes {
            Some(Exceeded::Memory)
        } else if usage.threads > MAX_THREADS {
            Some(Exceeded::Threads)
        } else if usage.cpu > self.limits.cpu {
            Some(Exceeded::Cpu)
        } else if self.is_overdue() {
            Some(Exceeded::Wall { wanted_cpu: usage.is_runnable || usage.cpu > self.wall() / 50 })
        } else {
            let exceeds_quota =
                || usage::exceeds_quota(self.folders, self.pid, self.role.scratch_bytes());
            (is_scan && !self.folders.is_empty() && exceeds_quota()).then_some(Exceeded::Scratch)
        }
    }

    fn is_overdue(&mut self) -> bool {
        if self.wall() > self.limits.wall {
            self.queued = self.queued.max(usage::time_in_queue(self.pid));
        }
        self.wall() > self.limits.wall || self.has_lost_too_much()
    }

    fn has_lost_too_much(&self) -> bool {
        self.paused + self.queued > MAX_LOSS * self.limits.wall
    }

    /// The time on the clock that is the program's own.
    fn wall(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.deducted + self.paused + self.queued)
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
