//! Answers the calls that one run's filter hands over, and remembers those that explain its end.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::Mode;
use rustix::io::Errno;
use rustix::process::Pid;

use super::broker::{Broker, Restarter};
use super::listener::{Answer, Listener};
use super::syscalls::{TIMERS, legacy};
use crate::request::Step;
use crate::{Error, Refused};

pub(super) struct Supervisor<'a> {
    leader: Pid,
    listener: Option<Listener>,
    broker: Option<&'a mut Broker>,
    restarter: Option<Restarter>,
    /// The folder that serves as `/dev/shm`.
    shared_memory: &'a Path,
    pub refused: Refused,
    /// It has sent itself a signal that could otherwise pass for one from outside.
    pub has_signalled_itself: bool,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        leader: Pid,
        listener: Option<OwnedFd>,
        broker: Option<&'a mut Broker>,
        shared_memory: &'a Path,
    ) -> Self {
        let listener = listener.map(Listener::new);
        Self {
            leader,
            listener,
            broker,
            restarter: None,
            shared_memory,
            refused: Refused::default(),
            has_signalled_itself: false,
        }
    }

    /// The first is readable when a call waits, and the second when a signal does.
    pub fn sources(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [self.listener.as_ref().map(AsFd::as_fd), self.restarter.as_ref().map(AsFd::as_fd)]
    }

    pub fn pass_on_signal(&self) {
        self.restarter.iter().for_each(Restarter::serve);
    }

    /// Drops the listener, once no process is left to call.
    pub fn hang_up(&mut self) {
        self.listener = None;
    }

    pub fn serve(&mut self) -> Result<(), Error> {
        let Some(listener) = &self.listener else { return Ok(()) };
        let Some(call) = listener.receive() else { return Ok(()) };
        let answer = match (call.number, &mut self.broker) {
            (libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill, _) => {
                // The filter has checked the target, which is in a register and cannot change.
                self.has_signalled_itself = true;
                Answer::Proceed
            }
            // Nothing would measure a real memfd, so it is a scratch file, which the cap counts.
            (libc::SYS_memfd_create, _) => match tempfile::tempfile_in(self.shared_memory) {
                Ok(file) => {
                    let closes_on_exec = call.arguments[1] & u64::from(libc::MFD_CLOEXEC) != 0;
                    // Lets a program under another uid open it again through /proc.
                    let _ = rustix::fs::fchmod(&file, Mode::from_raw_mode(0o666));
                    Answer::File { file: file.into(), closes_on_exec }
                }
                Err(_) => Answer::Error(Errno::NOMEM),
            },
            (libc::SYS_socket, _) => {
                self.refused.socket = true;
                Answer::Error(Errno::PERM)
            }
            (number, _) if number == libc::SYS_clone || legacy::FORK.contains(&number) => {
                self.refused.process = true;
                Answer::Error(Errno::PERM)
            }
            (number, _) if TIMERS.contains(&number) => {
                if self.restarter.is_none() {
                    self.restarter =
                        Some(Restarter::new(self.leader).step("watching for signals")?);
                }
                self.restarter.iter().for_each(Restarter::attach);
                Answer::Proceed
            }
            (_, Some(broker)) => return broker.serve(listener, &call, self.leader),
            (_, None) => Answer::Error(Errno::NOSYS),
        };
        listener.answer(&call, answer);
        Ok(())
    }
}
