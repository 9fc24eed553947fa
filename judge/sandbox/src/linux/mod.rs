//! The Linux sandbox. Three processes take part:
//!
//! - The **judge** holds the test data. It sends commands with their three streams over a socket,
//!   and drains the output pipes. Its side is this file.
//! - The **launcher** is this executable started afresh, so that it is small and has one thread:
//!   Linux charges a parent's resident memory to its child's peak. It sets up the isolation once,
//!   then starts, watches and reaps one program at a time. With namespaces it is their PID 1, so
//!   its death ends everything. When the socket closes it kills the program and leaves.
//! - The **program** confines itself between `clone` and `execve`.

mod conversation;
mod launcher;
mod protocol;
mod view;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;

use self::protocol::{Channel, Order, Setup};
use self::view::View;
use crate::capture::Capture;
use crate::request::Step;
use crate::{Command, End, Error, Exceeded, Role, Run, Spec, Tier, remove_tree};

/// A place in which to run one program, any number of times.
pub struct Sandbox {
    launcher: Child,
    channel: Channel,
    role: Role,
    /// The mount point of the new root, or without namespaces the scratch folder's parent.
    own_dir: PathBuf,
    program_dir: PathBuf,
    /// The folder that the sandbox's uid has on loan for a build.
    lent: Option<PathBuf>,
    buffer: Vec<u8>,
}

impl Sandbox {
    /// Starts a launcher, and has it set up the tier.
    pub fn open(tier: Tier, spec: &Spec) -> Result<Self, Error> {
        let program = spec.program.canonicalize().step(spec.program.display())?;
        let temp = spec.temp.canonicalize().step(spec.temp.display())?;
        let own_dir = tempfile::tempdir_in(temp).step("making the sandbox's folder")?;
        let (channel, far_end) = Channel::pair()?;
        let launcher = std::process::Command::new("/proc/self/exe")
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .env(launcher::MARKER, "1")
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .step("starting the launcher")?;
        let has_own_root = matches!(tier, Tier::UserNamespaces | Tier::Root);
        let mut sandbox = Self {
            channel,
            role: spec.role,
            own_dir: own_dir.keep(),
            program_dir: if has_own_root { launcher::PROGRAM_DIR.into() } else { program.clone() },
            lent: None,
            buffer: vec![0; 64 << 10],
            launcher,
        };
        let uid = (tier == Tier::Root).then(|| spare_uid(sandbox.launcher.id()));
        if let (Some(uid), Role::Build) = (uid, spec.role) {
            hand_over(sandbox.lent.insert(program.clone()), uid)
                .step("lending the build folder")?;
        }
        let (view, own_dir) = (View::new(spec), sandbox.own_dir.clone());
        sandbox.channel.send(&Setup { tier, role: spec.role, view, program, own_dir, uid }, &[])?;
        sandbox.channel.reply::<()>()?;
        Ok(sandbox)
    }

    /// Where commands find the program's folder.
    pub fn program_dir(&self) -> &Path {
        &self.program_dir
    }

    /// Runs a command to its end. After an error, the sandbox must not be used again.
    pub fn run(
        &mut self,
        command: &Command,
        input: &mut dyn Read,
        output: &mut dyn Write,
    ) -> Result<Run, Error> {
        let stdin = sealed_copy(input).step("preparing the input")?;
        let (stdout, stdout_end) = pipe().step("making a pipe")?;
        let (stderr, stderr_end) = pipe().step("making a pipe")?;
        let streams = [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        self.channel.send(&Order::Run(command.clone()), &streams)?;
        drop((stdin, stdout_end, stderr_end));

        let mut pipes = [Some(stdout), Some(stderr)];
        let (mut printed, mut capture) = (0, Capture::default());
        let mut flooded = false;
        let mut finished: Option<Run> = None;
        loop {
            // Once the program has ended, only what it left in the pipes remains.
            let [replied, ready @ ..] = match finished {
                Some(_) => [false, true, true],
                None => self.wait(&pipes)?,
            };
            for (index, pipe) in pipes.iter_mut().enumerate().filter(|(index, _)| ready[*index]) {
                let Some(open) = pipe else { continue };
                match rustix::io::read(open, &mut self.buffer[..]) {
                    Err(Errno::AGAIN | Errno::INTR) if finished.is_none() => {}
                    Ok(0) | Err(_) => *pipe = None,
                    Ok(count) if index == 1 => capture.push(&self.buffer[..count]),
                    Ok(count) => {
                        let room = command.limits.output_bytes.saturating_sub(printed);
                        let kept = &self.buffer[..room.min(count as u64) as usize];
                        output.write_all(kept).step("keeping the output")?;
                        printed += count as u64;
                    }
                }
            }
            let counted = printed + if self.role == Role::Build { capture.total() } else { 0 };
            if counted > command.limits.output_bytes && !std::mem::replace(&mut flooded, true) {
                self.channel.send(&Order::StopForOutput, &[])?;
            }
            if replied {
                finished = Some(self.channel.reply()?);
            }
            if let Some(run) = finished.take_if(|_| flooded || pipes.iter().all(Option::is_none)) {
                let end = if flooded { End::Stopped(Exceeded::Output) } else { run.end };
                return Ok(Run { end, stderr: capture.into_bytes(), ..run });
            }
        }
    }

    /// Waits until the launcher or a pipe has something, and tells which do.
    fn wait(&self, pipes: &[Option<OwnedFd>; 2]) -> Result<[bool; 3], Error> {
        // A closed pipe's place is taken by the socket, which wakes us no more often.
        let socket = self.channel.as_fd();
        let [stdout, stderr] =
            pipes.each_ref().map(|pipe| pipe.as_ref().map_or(socket, AsFd::as_fd));
        let mut polled =
            [socket, stdout, stderr].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut polled, None)).step("waiting for the program")?;
        Ok(polled.map(|entry| !entry.revents().is_empty()))
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Nothing can be done about a failure here, and the next run clears what is left.
        self.channel.close();
        let _ = self.launcher.wait();
        if let Some(folder) = &self.lent {
            let _ = hand_over(folder, 0);
        }
        let _ = remove_tree(&self.own_dir);
    }
}

/// An in-memory file, so that seeking and `mmap` work and the original cannot be changed.
fn sealed_copy(input: &mut dyn Read) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = io::BufWriter::with_capacity(
        64 << 10,
        File::from(rustix::fs::memfd_create("input", flags)?),
    );
    io::copy(input, &mut file)?;
    let mut file = file.into_inner()?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    file.rewind()?;
    Ok(file)
}

fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    // Lets a program under another uid open /dev/stdout.
    rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o622))?;
    Ok((reader, writer))
}

/// A uid that no account and no other live launcher has. Containers often map only 65,536.
fn spare_uid(launcher_pid: u32) -> u32 {
    let map = std::fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    if map.contains("4294967295") {
        0x7000_0000 + launcher_pid
    } else {
        61_184 + launcher_pid % 4_336
    }
}

fn hand_over(folder: &Path, uid: u32) -> io::Result<()> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .try_for_each(|entry| std::os::unix::fs::lchown(entry?.path(), Some(uid), Some(uid)))
}
