//! What the judge and its launcher say to each other, as JSON packets on a Unix socket.
//!
//! The judge sends one [`Setup`], then [`Request`]s. The launcher answers the setup with one
//! `Result`, and each `Request::Run` with `Result`s of [`Report`]s, of which the last is `Ended`.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::View;
use crate::request::Step;
use crate::{Command, Error, Role, Run, Tier};

const MAX_PACKET: usize = 192 << 10;
const STREAMS_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub tier: Tier,
    pub role: Role,
    pub view: View,
    pub program: PathBuf,
    pub own_dir: PathBuf,
    /// The uid and gid that programs change to.
    pub uid: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Comes with the three standard streams.
    Run(Command, Part),
    /// Ends the run for its output, unless it has ended meanwhile.
    StopForOutput,
    /// Takes this time off the run's clock, unless the run has ended meanwhile.
    DeductTime(Duration),
}

/// What a run's standard input and output are.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Part {
    /// Files.
    Alone,
    /// Pipes to an interactor.
    Program,
    /// Pipes to a program.
    Interactor,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// For this long, the interactor has worked instead of waiting for the program.
    Busy(Duration),
    /// One side of a conversation has closed its output, and lives on.
    ClosedOutput,
    Ended(Run),
}

pub(super) struct Channel {
    socket: OwnedFd,
    packet: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, packet: vec![0; MAX_PACKET] }
    }

    pub fn pair() -> Result<(Self, OwnedFd), Error> {
        let pair =
            net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None);
        let (near, far) = pair.step("making the launcher's socket")?;
        Ok((Self::new(near), far))
    }

    pub fn send(&self, message: &impl Serialize, streams: &[BorrowedFd<'_>]) -> Result<(), Error> {
        let packet = serde_json::to_vec(message).step("encoding a message for the launcher")?;
        let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !streams.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(streams));
        }
        let send = || {
            net::sendmsg(&self.socket, &[IoSlice::new(&packet)], &mut control, SendFlags::NOSIGNAL)
        };
        retry_on_intr(send).map(drop).step("writing to the launcher")
    }

    /// The next message with its streams, or `None` once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<(T, Vec<OwnedFd>)>, Error> {
        let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut slices = [IoSliceMut::new(&mut self.packet)];
        let receive =
            || net::recvmsg(&self.socket, &mut slices, &mut control, RecvFlags::CMSG_CLOEXEC);
        let length = retry_on_intr(receive).step("reading from the launcher")?.bytes;
        let mut streams = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                streams.extend(received);
            }
        }
        if length == 0 {
            return Ok(None);
        }
        let message = serde_json::from_slice(&self.packet[..length]).step("decoding a message")?;
        Ok(Some((message, streams)))
    }

    /// The launcher's answer to the last request.
    pub fn reply<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let reply = self.receive::<Result<T, Error>>()?;
        reply.ok_or_else(|| Error("the launcher ended unexpectedly".to_owned()))?.0
    }

    pub fn close(&self) {
        // It fails only if the other side has closed already.
        let _ = net::shutdown(&self.socket, Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
