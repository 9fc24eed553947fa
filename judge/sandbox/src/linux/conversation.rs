//! Runs a program and an interactor, each in its own sandbox, with their streams crossed.
//!
//! The judge keeps a copy of every pipe's ends. So neither side meets the end of its input before
//! the other's end is on record, and neither is killed for writing to a side that has gone. A side
//! that closes its output and lives on is reported by its launcher, and then the copy goes too.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::Mode;
use rustix::pipe::PipeFlags;

use super::protocol::{Part, Report, Request};
use super::stall::StallDetector;
use super::{Sandbox, pipe};
use crate::capture::Capture;
use crate::request::Step;
use crate::{Command, Conversation, End, Error, Exceeded, Run};

/// How long an interactor has, once it has read it, to reject what a program said before it
/// failed. Without this, a wrong move just before a crash would get either verdict, by chance.
const GRACE: Duration = Duration::from_millis(500);

/// An ordinary user may ask for no more. Both sides can then write much before either reads.
const PIPE_BYTES: usize = 1 << 20;

struct Side<'a> {
    sandbox: &'a mut Sandbox,
    /// The reading end of its input, which we drain once it has ended.
    input: Option<OwnedFd>,
    /// The writing end of its output, which we close once it has ended or closed its own.
    output: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    capture: Capture,
    /// The bytes that were written to it after it had ended.
    drained: u64,
    run: Option<Run>,
}

impl Sandbox {
    /// Runs `command` here against an interactor. If that ends in any way but the `approvals`,
    /// the program is stopped. After an error, neither sandbox may be used again.
    pub fn converse(
        &mut self,
        command: &Command,
        (sandbox, interactor_command): (&mut Sandbox, &Command),
        approvals: &[End],
    ) -> Result<Conversation, Error> {
        let (to_program, from_interactor) = shared_pipe()?;
        let (to_interactor, from_program) = shared_pipe()?;
        let mut interactor = Side::start(
            sandbox,
            interactor_command,
            Part::Interactor,
            to_interactor,
            from_interactor,
        )?;
        let mut program = Side::start(self, command, Part::Program, to_program, from_program)?;
        let (mut interactor_first, mut is_stopped, mut close_at) = (false, false, None::<Instant>);
        let (mut had_unread, mut stalls) = (false, StallDetector::new());
        while program.run.is_none() || interactor.run.is_none() {
            let timeout = close_at.map(|time| time.saturating_duration_since(Instant::now()));
            let [for_interactor, for_program] =
                wait([&interactor, &program], &mut stalls, timeout)?;
            match interactor.serve(for_interactor)? {
                Some(Report::Ended(run)) => {
                    interactor_first = program.output.is_some() || program.run.is_none();
                    (interactor.run, interactor.output) = (Some(run), None);
                }
                Some(Report::Busy(time)) if program.run.is_none() => {
                    program.sandbox.channel.send(&Request::DeductTime(time), &[])?;
                }
                _ => {}
            }
            if let Some(Report::Ended(run)) = program.serve(for_program)? {
                let end = program.run.insert(run).end;
                let grace = if end == End::Exited(0) { Duration::ZERO } else { GRACE };
                close_at = Some(Instant::now() + grace);
                had_unread = !grace.is_zero() && interactor.has_unread();
            }
            if close_at.take_if(|time| *time <= Instant::now()).is_some() {
                if had_unread {
                    had_unread = interactor.has_unread();
                    close_at = Some(Instant::now() + GRACE);
                } else {
                    program.output = None;
                }
            }
            let is_rejected =
                interactor.run.as_ref().is_some_and(|run| !approvals.contains(&run.end));
            let is_flooding = interactor.drained > command.limits.output_bytes;
            if (is_rejected || is_flooding) && !std::mem::replace(&mut is_stopped, true) {
                program.sandbox.channel.send(&Request::StopForOutput, &[])?;
            }
        }
        let is_flooding = interactor.drained > command.limits.output_bytes;
        let (mut program, interactor) =
            (stalls.review(program.finish()), stalls.review(interactor.finish()));
        if is_flooding {
            program.end = End::Stopped(Exceeded::Output);
        }
        Ok(Conversation { program, interactor, interactor_first })
    }
}

impl<'a> Side<'a> {
    fn start(
        sandbox: &'a mut Sandbox,
        command: &Command,
        part: Part,
        input: OwnedFd,
        output: OwnedFd,
    ) -> Result<Self, Error> {
        let (stderr, stderr_end) = pipe().step("making a pipe")?;
        let streams = [input.as_fd(), output.as_fd(), stderr_end.as_fd()];
        sandbox.channel.send(&Request::Run(command.clone(), part), &streams)?;
        let [input, output, stderr] = [input, output, stderr].map(Some);
        Ok(Self {
            sandbox,
            input,
            output,
            stderr,
            capture: Capture::default(),
            drained: 0,
            run: None,
        })
    }

    /// Reads what [`wait`] found, and gives the launcher's report if there is one.
    fn serve(
        &mut self,
        [has_replied, has_stderr, has_input]: [bool; 3],
    ) -> Result<Option<Report>, Error> {
        if has_stderr {
            self.read_stderr();
        }
        if let Some(input) = self.input.as_ref().filter(|_| has_input) {
            match rustix::io::read(input, &mut self.sandbox.buffer[..]) {
                Ok(count @ 1..) => self.drained += count as u64,
                _ => self.input = None,
            }
        }
        let report = has_replied.then(|| self.sandbox.channel.reply()).transpose()?;
        if let Some(Report::ClosedOutput) = report {
            self.output = None;
        }
        Ok(report)
    }

    fn has_unread(&self) -> bool {
        self.input
            .as_ref()
            .is_some_and(|pipe| rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0))
    }

    fn read_stderr(&mut self) {
        self.stderr.take_if(|pipe| !self.sandbox.read_some(pipe, &mut self.capture));
    }

    fn finish(mut self) -> Run {
        while self.stderr.is_some() {
            self.read_stderr();
        }
        Run { stderr: self.capture.into_bytes(), ..self.run.expect("both sides have ended") }
    }
}

/// Tells for each side whether its launcher, its standard error and its unread input are ready.
fn wait(
    sides: [&Side<'_>; 2],
    stalls: &mut StallDetector,
    timeout: Option<Duration>,
) -> Result<[[bool; 3]; 2], Error> {
    let sources = sides.map(|side| {
        let input = side.input.as_ref().filter(|_| side.run.is_some());
        let launcher = side.run.is_none().then(|| side.sandbox.channel.as_fd());
        [launcher, side.stderr.as_ref().map(AsFd::as_fd), input.map(AsFd::as_fd)]
    });
    let open = sources.iter().flatten().flatten();
    let mut polled: Vec<PollFd<'_>> =
        open.map(|fd| PollFd::from_borrowed_fd(*fd, PollFlags::IN)).collect();
    stalls.wait(&mut polled, timeout)?;
    let mut ready = polled.iter().map(|entry| !entry.revents().is_empty());
    Ok(sources.map(|side| side.map(|source| source.is_some() && ready.next() == Some(true))))
}

/// Both ends block, and a program under another uid may open them as /dev/stdin and /dev/stdout.
fn shared_pipe() -> Result<(OwnedFd, OwnedFd), Error> {
    let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC).step("making a pipe")?;
    rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o666)).step("opening a pipe to all")?;
    // A user who is over the kernel's quota for pipes keeps the usual size.
    let _ = rustix::pipe::fcntl_setpipe_size(&writer, PIPE_BYTES);
    Ok((reader, writer))
}
