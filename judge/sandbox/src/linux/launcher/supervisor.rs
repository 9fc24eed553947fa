//! Answers the calls that one run's filter hands over, and remembers those that explain its end.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::Pid;

use super::broker::Broker;
use super::listener::{Answer, Listener};
use super::syscalls::legacy;
use crate::{Error, Refused};

pub(super) struct Supervisor<'a> {
    leader: Pid,
    listener: Option<Listener>,
    broker: Option<&'a mut Broker>,
    pub refused: Refused,
    /// It has sent itself a signal that could otherwise pass for one from outside.
    pub has_signalled_itself: bool,
}

impl<'a> Supervisor<'a> {
    pub fn new(leader: Pid, listener: Option<OwnedFd>, broker: Option<&'a mut Broker>) -> Self {
        let listener = listener.map(Listener::new);
        Self { leader, listener, broker, refused: Refused::default(), has_signalled_itself: false }
    }

    /// Readable when a call waits.
    pub fn source(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    /// For when no process is left to call.
    pub fn hang_up(&mut self) {
        self.listener = None;
    }

    /// Answers one call.
    pub fn serve(&mut self) -> Result<(), Error> {
        let Some(listener) = &self.listener else { return Ok(()) };
        let Some(call) = listener.receive() else { return Ok(()) };
        let answer = match (call.number, &mut self.broker) {
            (libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill, _) => {
                // The filter has checked the target, which is in a register and cannot change.
                self.has_signalled_itself = true;
                Answer::Proceed
            }
            (libc::SYS_socket, _) => {
                self.refused.socket = true;
                Answer::Failure(Errno::PERM)
            }
            (number, _) if number == libc::SYS_clone || legacy::FORK.contains(&number) => {
                self.refused.process = true;
                Answer::Failure(Errno::PERM)
            }
            (_, Some(broker)) => return broker.serve(listener, &call, self.leader),
            (_, None) => Answer::Failure(Errno::NOSYS),
        };
        listener.answer(&call, answer);
        Ok(())
    }
}
