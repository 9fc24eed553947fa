//! What is asked of a sandbox, and what it answers.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MAX_THREADS: u64 = 256;

/// What a sandbox's processes may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Starts in the program's folder, may write there, and may start processes: a compiler, or a
    /// problem's own program.
    Build,
    /// Starts in an empty scratch folder, writes only there and in its own `/tmp` and `/dev/shm`,
    /// and may start threads only.
    Run,
}

impl Role {
    /// The most bytes that it may keep in files.
    pub fn scratch_bytes(self) -> u64 {
        match self {
            Self::Build => 1 << 30,
            Self::Run => 64 << 20,
        }
    }
}

/// What a sandbox's processes can see, besides the system's programs and libraries.
#[derive(Clone, Debug)]
pub struct Spec {
    pub role: Role,
    /// The program's folder. Inside, it is at `Sandbox::program_dir`.
    pub program: PathBuf,
    /// Readable under the same names: the toolchain.
    pub exposed: Vec<PathBuf>,
    /// Unreadable even where they lie in an exposed folder: problems and other submissions.
    pub hidden: Vec<PathBuf>,
    /// A folder in which the sandbox may make its own.
    pub temp: PathBuf,
}

/// A command line and its limits. No shell is involved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The first is the executable's absolute path.
    pub arguments: Vec<String>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which name the scratch folder.
    pub environment: Vec<(String, String)>,
    /// Files and folders that it can read, and that appear in the scratch folder: small files as
    /// copies, and the rest as links.
    pub at_hand: Vec<PathBuf>,
    /// Set if its output is the file of this name in the scratch folder. What it prints is dropped.
    pub output_file: Option<String>,
    pub limits: Limits,
}

/// The points at which a run is killed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time, over all threads.
    pub cpu: Duration,
    /// Time on the clock, less that in which an interactor thinks or the machine stands still.
    pub wall: Duration,
    /// Resident size.
    pub memory_bytes: u64,
    /// Standard output. For a build, standard error counts too.
    pub output_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    Cpu,
    Wall {
        /// It was not just asleep, so a busy machine may be to blame.
        wanted_cpu: bool,
    },
    Memory,
    Output,
    Threads,
    /// [`Role::scratch_bytes`].
    Scratch,
}

/// How a run ended. A limit outranks the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Stopped(Exceeded),
}

/// The forbidden things that a run asked for. It may have done without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refused {
    pub process: bool,
    pub socket: bool,
}

/// What struck a run from outside, so that its end says nothing about the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Disturbance {
    /// This signal, which neither the sandbox nor the program sent.
    Killed(i32),
    /// The program or the judge was kept from running.
    Stalled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    pub cpu: Duration,
    /// Time on the clock, as [`Limits::wall`] counts it.
    pub wall: Duration,
    /// Peak resident size; 0 where the system does not tell.
    pub memory_bytes: u64,
    pub refused: Refused,
    /// It left no regular file under the name [`Command::output_file`].
    pub lacks_output_file: bool,
    /// Set if it is not to blame for how it ended.
    pub disturbance: Option<Disturbance>,
    /// The start and the end of standard error: 64 KiB at most.
    #[serde(skip)]
    pub stderr: Vec<u8>,
}

/// A program's run against an interactor.
pub struct Conversation {
    pub program: Run,
    pub interactor: Run,
    /// The interactor ended without having met the program's end.
    pub interactor_first: bool,
}

/// The sandbox itself failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// Names the step in which a call failed.
pub(crate) trait Step<T> {
    fn step(self, name: impl fmt::Display) -> Result<T, Error>;
}

impl<T, E: fmt::Display> Step<T> for Result<T, E> {
    fn step(self, name: impl fmt::Display) -> Result<T, Error> {
        self.map_err(|cause| Error(format!("{name}: {cause}")))
    }
}

impl From<Error> for gridjudge_base::Error {
    fn from(error: Error) -> Self {
        Self::judge(format!("the sandbox failed: {error}"))
    }
}
