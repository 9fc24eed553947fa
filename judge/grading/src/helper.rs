//! A problem's own programs: checkers, interactors, validators, graders and generators.
//!
//! Each is built once and runs in the sandbox. Unlike a submission it may start processes, and it
//! works at a desk: a folder that holds copies of the files that it is given.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridjudge_puzzles::text::{printable, shortened};
use gridjudge_sandbox::{Command, End, Exceeded, Role, Run, Sandbox, remove_tree};

use crate::build::Context;
use crate::cache::Temporary;
use crate::runner::undisturbed;
use crate::{Content, Error, Judge, Limits, Problem, Program, Source, Spool, Unbuilt, files};

/// The folder on the desk whose files are collected after a run.
pub(crate) const FEEDBACK: &str = "feedback/";
const MAX_FEEDBACK_BYTES: u64 = 256 << 20;

/// The files of a feedback folder, by name.
pub type Feedback = BTreeMap<String, Vec<u8>>;

/// A built program. Any number of threads may run it at once.
pub struct Helper<'a> {
    judge: &'a Judge,
    /// Declared before `program`, so that they close while its folder is still held.
    idle: Mutex<Vec<Desk>>,
    program: Program<'a>,
    /// For messages.
    pub name: String,
    /// What one run may use.
    pub limits: Limits,
    /// A hash of its sources.
    pub digest: String,
}

pub(crate) struct Desk {
    pub sandbox: Sandbox,
    folder: Temporary,
}

/// What a run is given besides standard input.
#[derive(Default)]
pub(crate) struct Task<'t> {
    /// Copied to the desk, and passed by their paths as the first arguments. One without content
    /// is passed all the same.
    pub files: Vec<(&'t str, Option<&'t Content>)>,
    pub arguments: &'t [String],
    /// Copied to the desk under their own names.
    pub at_hand: &'t [files::Found],
    /// What the feedback folder holds at the start.
    pub feedback: Option<&'t Feedback>,
}

/// How a run ended, and what it left.
pub struct Outcome {
    /// Its exit status; or else how it ended, as a clause such as `took more than 60 s`.
    pub status: Result<i32, String>,
    /// Its standard output.
    pub output: Content,
    /// The start and the end of its standard error.
    pub stderr: String,
    pub(crate) is_stopped: bool,
    pub(crate) feedback: Feedback,
}

impl Outcome {
    /// How it ended, and then the last lines of its standard error.
    pub fn describe(&self) -> String {
        let end = self
            .status
            .as_ref()
            .map_or_else(Clone::clone, |status| format!("exited with status {status}"));
        format!("{end}\n{}", crate::runner::last_lines(&self.stderr)).trim_end().to_owned()
    }
}

impl Judge {
    /// Builds a file or folder of the problem's. A missing toolchain is [`Error::Judge`], and a
    /// source that does not build is [`Error::Input`].
    pub fn helper(&self, problem: &Problem, path: &Path) -> Result<Helper<'_>, Error> {
        self.helper_of(problem, path, &Source::of_helper(self, problem, path, &problem.root)?)
    }

    /// As [`Judge::helper`], for a source that has been read from `path`.
    pub fn helper_of<'a>(
        &'a self,
        problem: &Problem,
        path: &Path,
        source: &Source<'a>,
    ) -> Result<Helper<'a>, Error> {
        self.hide(problem.root.clone());
        let context = Context { limits: problem.build_limits, ..Context::default() };
        let program = match self.build_unvouched(source, &context) {
            Ok(program) => program,
            Err(Unbuilt::Failed(error)) => return Err(error),
            Err(Unbuilt::Rejected(judgement)) => {
                self.check_health(source.language)?;
                let cause = format!("{}\n{}", judgement.message, judgement.detail);
                return Err(Error::in_file(path, cause.trim_end()));
            }
        };
        let name = path.strip_prefix(&problem.root).unwrap_or(path).display().to_string();
        let (limits, digest) = (problem.helper_limits, source.digest());
        Ok(Helper { judge: self, idle: Mutex::default(), program, name, limits, digest })
    }
}

impl Helper<'_> {
    /// Runs it with these arguments and this standard input. An error is the judge's fault.
    pub fn run(&self, arguments: &[String], input: &Content) -> Result<Outcome, Error> {
        self.run_task(&Task { arguments, ..Task::default() }, input)
    }

    pub(crate) fn run_task(&self, task: &Task<'_>, input: &Content) -> Result<Outcome, Error> {
        let (run, (desk, output)) = undisturbed(Role::Build, || {
            let (mut desk, command) = self.prepare(task, Duration::ZERO)?;
            let mut output = Spool::new(self.judge.cache().scratch());
            let mut input = input.open().map_err(|cause| input.error(cause))?;
            let run = desk.sandbox.run(&command, &mut input, &mut output);
            Ok((run.inspect_err(|_| self.close_idle_desks())?, (desk, output.finish())))
        })?;
        Ok(Outcome { output, ..self.collect(desk, &run)? })
    }

    /// For when a sandbox has failed: what ended it may have ended the idle ones too.
    pub(crate) fn close_idle_desks(&self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Lays out a desk for one run, which may spend `waiting` on another program.
    pub(crate) fn prepare(
        &self,
        task: &Task<'_>,
        waiting: Duration,
    ) -> Result<(Desk, Command), Error> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let desk = idle.map_or_else(|| self.open_desk(), Ok)?;
        self.lay_out(&desk.folder, task).map_err(|cause| Error::own_file(&desk.folder, cause))?;
        let mut command =
            self.program.command(self.program.folder.path(), self.limits, self.limits.time())?;
        command.limits.wall = self.limits.time() + Duration::from_secs(1) + waiting;
        let inside = desk.sandbox.program_dir().display();
        command.arguments.extend(task.files.iter().map(|(name, _)| format!("{inside}/{name}")));
        command.arguments.extend_from_slice(task.arguments);
        Ok((desk, command))
    }

    /// Takes the feedback from a desk, and keeps the desk for another run.
    pub(crate) fn collect(&self, desk: Desk, run: &Run) -> Result<Outcome, Error> {
        let Limits { time_seconds, memory_mib, output_mib } = self.limits;
        let feedback = read_feedback(&desk.folder.join(FEEDBACK));
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(desk);
        let status = match (run.end, &feedback) {
            (End::Stopped(Exceeded::Cpu | Exceeded::Wall { .. }), _) => {
                Err(format!("took more than {time_seconds} s"))
            }
            (End::Stopped(Exceeded::Memory), _) => {
                Err(format!("used more than {memory_mib} MiB of memory"))
            }
            (End::Stopped(Exceeded::Output), _) => {
                Err(format!("printed more than {output_mib} MiB"))
            }
            (End::Stopped(_), _) => Err("made too many processes or files".to_owned()),
            (End::Signalled(signal), _) => Err(format!("was killed by signal {signal}")),
            (_, Err(cause)) => Err(format!("left feedback that cannot be read ({cause})")),
            (End::Exited(status), _) => Ok(status),
        };
        let stderr = printable(&run.stderr)
            .replace(&format!("{}/", self.program.folder.path().display()), "");
        Ok(Outcome {
            status,
            output: Content::Bytes(Vec::new()),
            stderr: stderr.lines().map(|line| shortened(line, 300) + "\n").collect(),
            is_stopped: matches!(run.end, End::Stopped(_)),
            feedback: feedback.unwrap_or_default(),
        })
    }

    fn open_desk(&self) -> Result<Desk, Error> {
        let folder = self.judge.cache().temporary()?;
        let mut exposed = self.program.language.toolchain()?.exposed.clone();
        exposed.push(self.program.folder.path().to_owned());
        Ok(Desk {
            sandbox: self.judge.open_sandbox(Role::Build, folder.to_path_buf(), exposed)?,
            folder,
        })
    }

    /// The modes are open, since the program may run under another uid.
    fn lay_out(&self, folder: &Path, task: &Task<'_>) -> io::Result<()> {
        for left in fs::read_dir(folder)? {
            let left = left?;
            if left.file_type()?.is_dir() {
                remove_tree(&left.path())
            } else {
                fs::remove_file(left.path())
            }?;
        }
        fs::create_dir(folder.join(FEEDBACK))?;
        files::set_mode(&folder.join(FEEDBACK), 0o777)?;
        let copy = |name: &str, contents: &mut dyn io::Read| {
            io::copy(contents, &mut File::create(folder.join(name))?)?;
            files::set_mode(&folder.join(name), 0o666)
        };
        for (name, content) in &task.files {
            content.iter().try_for_each(|content| copy(name, &mut content.open()?))?;
        }
        for (name, bytes) in task.feedback.into_iter().flatten() {
            copy(&format!("{FEEDBACK}{name}"), &mut &bytes[..])?;
        }
        for file in task.at_hand {
            fs::create_dir_all(files::folder_of(&folder.join(&file.name)))?;
            copy(&file.name, &mut File::open(&file.path)?)?;
        }
        // Scripts expect to start among their own files.
        for own in fs::read_dir(self.program.folder.path())? {
            let own = own?;
            if !folder.join(own.file_name()).exists() {
                files::link(&own.path(), &folder.join(own.file_name()))?;
            }
        }
        Ok(())
    }
}

/// Follows no link, which could lead the judge out of the folder.
fn read_feedback(folder: &Path) -> io::Result<Feedback> {
    let (mut feedback, mut bytes) = (Feedback::new(), 0);
    if !folder.components().as_path().symlink_metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            bytes += entry.metadata()?.len();
            if bytes > MAX_FEEDBACK_BYTES {
                return Err(io::Error::other(format!(
                    "more than {} MiB",
                    MAX_FEEDBACK_BYTES >> 20
                )));
            }
            feedback
                .insert(entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?);
        }
    }
    Ok(feedback)
}
