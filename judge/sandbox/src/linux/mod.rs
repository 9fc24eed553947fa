//! The Linux sandbox. Three processes take part:
//!
//! - The **judge** holds the test data. It sends commands with their three streams over a socket,
//!   and drains standard error. Its side is this file.
//! - The **launcher** is this executable started afresh, so that it is small and has one thread:
//!   Linux charges a parent's resident memory to its child's peak. It sets up the isolation once,
//!   then starts, watches and reaps one program at a time. With namespaces it is their PID 1, so
//!   its death ends everything. When the socket closes it kills the program and leaves.
//! - The **program** confines itself between `clone` and `execve`. Its seccomp filter hands some
//!   calls to the launcher: those that are refused, and under Landlock all that name a file.

mod conversation;
mod launcher;
mod protocol;
mod stall;
mod view;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use gridjudge_base::remove_tree;
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags};
use rustix::pipe::PipeFlags;

use self::protocol::{Channel, Part, Report, Request, Setup};
use self::stall::StallDetector;
use self::view::View;
use crate::capture::Capture;
use crate::request::Step;
use crate::{Command, End, Error, Exceeded, Role, Run, Spec, Tier};

/// A place in which to run one program, any number of times.
pub struct Sandbox {
    launcher: Child,
    channel: Channel,
    role: Role,
    /// The mount point of the new root, or without namespaces the home of the scratch folders.
    own_dir: PathBuf,
    program_dir: PathBuf,
    /// The build folder, while it belongs to the sandbox's uid.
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
            chown_tree(sandbox.lent.insert(program.clone()), uid)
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
        // Runtimes treat a pipe differently: Node drops what it could not write before its exit.
        let stdout = memory_file("output").step("making the output's file")?;
        let (stderr, stderr_end) = pipe().step("making a pipe")?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()];
        self.channel.send(&Request::Run(command.clone(), Part::Alone), &streams)?;

        let limit = command.limits.output_bytes;
        let counts_stderr = self.role == Role::Build;
        let (mut capture, mut stalls, mut is_stopped) =
            (Capture::default(), StallDetector::new(), false);
        let run = loop {
            let sources = [self.channel.as_fd(), stderr.as_fd()];
            let mut polled = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            stalls.wait(&mut polled, None)?;
            let [has_replied, has_stderr] = polled.map(|entry| !entry.revents().is_empty());
            if has_stderr {
                self.read_some(&stderr, &mut capture);
            }
            if counts_stderr && capture.total() > limit && !std::mem::replace(&mut is_stopped, true)
            {
                self.channel.send(&Request::StopForOutput, &[])?;
            }
            if has_replied && let Report::Ended(run) = self.channel.reply()? {
                break stalls.review(run);
            }
        };
        while self.read_some(&stderr, &mut capture) {}
        let printed = self.copy_out(&stdout, limit, output).step("keeping the output")?;
        let is_flood = printed + if counts_stderr { capture.total() } else { 0 } > limit;
        let end = if is_flood { End::Stopped(Exceeded::Output) } else { run.end };
        Ok(Run { end, stderr: capture.into_bytes(), ..run })
    }

    /// Tells whether the pipe had anything.
    fn read_some(&mut self, pipe: &OwnedFd, capture: &mut Capture) -> bool {
        let count = rustix::io::read(pipe, &mut self.buffer[..]).unwrap_or(0);
        capture.push(&self.buffer[..count]);
        count > 0
    }

    /// Copies at most `limit` bytes, and gives the file's whole size.
    fn copy_out(&mut self, file: &File, limit: u64, output: &mut dyn Write) -> io::Result<u64> {
        let size = file.metadata()?.len();
        let kept = size.min(limit);
        for offset in (0..kept).step_by(self.buffer.len()) {
            let count = (kept - offset).min(self.buffer.len() as u64) as usize;
            file.read_exact_at(&mut self.buffer[..count], offset)?;
            output.write_all(&self.buffer[..count])?;
        }
        Ok(size)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Nothing can be done about a failure here, and the next run clears what is left.
        self.channel.close();
        let _ = self.launcher.wait();
        if let Some(folder) = &self.lent {
            let _ = chown_tree(folder, 0);
        }
        let _ = remove_tree(&self.own_dir);
    }
}

fn memory_file(name: &str) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// Copies into a file in memory, so that seeking and `mmap` work and the original cannot change.
fn sealed_copy(input: &mut dyn Read) -> io::Result<File> {
    let mut file = io::BufWriter::with_capacity(64 << 10, memory_file("input")?);
    io::copy(input, &mut file)?;
    let file = file.into_inner()?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    // Before Linux 6.7, a shared mapping of a sealed file needs a descriptor that cannot write.
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    // Lets a program under another uid open /dev/stderr.
    rustix::fs::fchmod(&writer, Mode::from_raw_mode(0o622))?;
    Ok((reader, writer))
}

/// Picks a uid that no account and no other live launcher has. Containers often map only 65,536.
fn spare_uid(launcher_pid: u32) -> u32 {
    let map = std::fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    if map.contains("4294967295") {
        0x7000_0000 + launcher_pid
    } else {
        61_184 + launcher_pid % 4_336
    }
}

fn chown_tree(folder: &Path, uid: u32) -> io::Result<()> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .try_for_each(|entry| std::os::unix::fs::lchown(entry?.path(), Some(uid), Some(uid)))
}
