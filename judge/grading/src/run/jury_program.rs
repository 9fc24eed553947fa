//! A problem's own programs: checkers, interactors, validators, graders and generators.
//!
//! Each is built once and runs in the sandbox. Unlike a submission it may start processes, and it
//! has a work folder that holds copies of the files that it is given.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridjudge_base::text::{printable, shortened};
use gridjudge_base::{Content, Error, Spool, Temporary, files, remove_tree};
use gridjudge_problem::Limits;
use gridjudge_sandbox::{Command, End, Exceeded, Role, Run, Sandbox};

use crate::judge::undisturbed;
use crate::language::binary_name;
use crate::{Judge, Program};

/// The folder in the work folder whose files are collected after a run.
pub(crate) const FEEDBACK: &str = "feedback/";
const MAX_FEEDBACK_BYTES: u64 = 256 << 20;

pub type Feedback = BTreeMap<String, Vec<u8>>;

/// A built program. Any number of threads may run it at once.
pub struct JuryProgram<'a> {
    judge: &'a Judge,
    /// Declared before `program`, so that they close while its folder is still held.
    idle: Mutex<Vec<WorkFolder>>,
    program: Program<'a>,
    pub name: String,
    pub limits: Limits,
    pub digest: String,
}

pub(crate) struct WorkFolder {
    pub sandbox: Sandbox,
    folder: Temporary,
}

#[derive(Default)]
pub struct Call<'t> {
    /// Copied to the work folder, and passed by their paths as the first arguments. One without content
    /// is passed all the same.
    pub files: Vec<(&'t str, Option<&'t Content>)>,
    /// They follow the paths of the files.
    pub arguments: &'t [String],
    /// Copied to the work folder under their own names.
    pub at_hand: &'t [files::Found],
    /// Written to the work folder under these names, and not passed.
    pub given: Vec<(&'t str, &'t Content)>,
    /// What the feedback folder holds at the start.
    pub feedback: Option<&'t Feedback>,
    pub environment: &'t [(String, String)],
    /// A command that starts the program, whose own command line it is given.
    pub starter: &'t [&'t str],
    /// The name under which a compiled program is started.
    pub alias: Option<&'t str>,
    /// What it writes to its work folder is kept, as [`JuryRun::written`].
    pub keeps_written: bool,
}

pub struct JuryRun {
    /// Its exit status; or else how it ended, as a clause such as `took more than 60 s`.
    pub status: Result<i32, String>,
    pub output: Content,
    /// The start and the end of its standard error.
    pub stderr: String,
    /// The folder in which it ran, if the call asked for that.
    pub written: Option<Temporary>,
    pub(crate) is_stopped: bool,
    pub(crate) feedback: Feedback,
}

impl JuryRun {
    /// How it ended, and then the last lines of its standard error.
    pub fn describe(&self) -> String {
        let end = self
            .status
            .as_ref()
            .map_or_else(Clone::clone, |status| format!("exited with status {status}"));
        format!("{end}\n{}", gridjudge_base::text::last_lines(&self.stderr)).trim_end().to_owned()
    }
}

impl<'a> JuryProgram<'a> {
    pub(super) fn new(
        judge: &'a Judge,
        program: Program<'a>,
        name: String,
        limits: Limits,
        digest: String,
    ) -> Self {
        Self { judge, idle: Mutex::default(), program, name, limits, digest }
    }

    /// Runs it with these arguments and this standard input. An error is the judge's fault.
    pub fn run(&self, arguments: &[String], input: &Content) -> Result<JuryRun, Error> {
        self.call(&Call { arguments, ..Call::default() }, input)
    }

    pub fn call(&self, call: &Call<'_>, input: &Content) -> Result<JuryRun, Error> {
        let (run, (work_folder, output)) = undisturbed(Role::Build, || {
            let (mut work_folder, command) = self.prepare(call, Duration::ZERO)?;
            let mut output = Spool::new(self.judge.cache().scratch());
            let mut input = input.open().map_err(|cause| input.error(cause))?;
            let run = work_folder.sandbox.run(&command, &mut input, &mut output);
            Ok((run.inspect_err(|_| self.close_idle_folders())?, (work_folder, output.finish())))
        })?;
        let written =
            call.keeps_written.then(|| self.take_files(&work_folder.folder)).transpose()?;
        Ok(JuryRun { output, written, ..self.collect(work_folder, &run)? })
    }

    /// Moves the plain files to a new folder. A link could lead the judge anywhere.
    fn take_files(&self, work_folder: &Path) -> Result<Temporary, Error> {
        let kept = self.judge.cache().temporary()?;
        let take = || {
            for entry in fs::read_dir(work_folder)? {
                let entry = entry?;
                if entry.file_type()?.is_file() {
                    fs::rename(entry.path(), kept.join(entry.file_name()))?;
                }
            }
            io::Result::Ok(())
        };
        take().map_err(|cause| Error::own_file(work_folder, cause))?;
        Ok(kept)
    }

    /// For when a sandbox has failed: what ended it may have ended the idle ones too.
    pub(crate) fn close_idle_folders(&self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Lays out a work folder for one run, which may spend `waiting` on another program.
    pub(crate) fn prepare(
        &self,
        call: &Call<'_>,
        waiting: Duration,
    ) -> Result<(WorkFolder, Command), Error> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let work_folder = idle.map_or_else(|| self.open_work_folder(), Ok)?;
        self.lay_out(&work_folder.folder, call)
            .map_err(|cause| Error::own_file(&work_folder.folder, cause))?;
        let mut command =
            self.program.command(self.program.folder.path(), self.limits, self.limits.time())?;
        command.limits.wall = self.limits.time() + Duration::from_secs(1) + waiting;
        let inside = work_folder.sandbox.program_dir().display();
        let binary = self.program.folder.path().join(binary_name());
        if let Some(alias) = call.alias.filter(|_| Path::new(&command.arguments[0]) == binary) {
            files::link(&binary, &work_folder.folder.join(alias))
                .map_err(|cause| Error::own_file(&work_folder.folder, cause))?;
            command.arguments[0] = format!("{inside}/{alias}");
        }
        command.arguments.extend(call.files.iter().map(|(name, _)| format!("{inside}/{name}")));
        command.arguments.extend_from_slice(call.arguments);
        command.arguments.splice(..0, call.starter.iter().map(ToString::to_string));
        command.environment.extend_from_slice(call.environment);
        Ok((work_folder, command))
    }

    /// Takes the feedback from a work folder, and keeps the work folder for another run.
    pub(crate) fn collect(&self, work_folder: WorkFolder, run: &Run) -> Result<JuryRun, Error> {
        let Limits { time_seconds, memory_mib, output_mib } = self.limits;
        let feedback = read_feedback(&work_folder.folder.join(FEEDBACK));
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(work_folder);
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
        Ok(JuryRun {
            status,
            output: Content::Bytes(Vec::new()),
            stderr: stderr.lines().map(|line| shortened(line, 300) + "\n").collect(),
            written: None,
            is_stopped: matches!(run.end, End::Stopped(_)),
            feedback: feedback.unwrap_or_default(),
        })
    }

    fn open_work_folder(&self) -> Result<WorkFolder, Error> {
        let folder = self.judge.cache().temporary()?;
        let mut exposed = self.program.language.toolchain()?.exposed.clone();
        exposed.push(self.program.folder.path().to_owned());
        Ok(WorkFolder {
            sandbox: self.judge.open_sandbox(Role::Build, folder.to_path_buf(), exposed)?,
            folder,
        })
    }

    /// The modes are open, since the program may run under another uid.
    fn lay_out(&self, folder: &Path, call: &Call<'_>) -> io::Result<()> {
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
        for (name, content) in &call.files {
            content.iter().try_for_each(|content| copy(name, &mut content.open()?))?;
        }
        for (name, bytes) in call.feedback.into_iter().flatten() {
            copy(&format!("{FEEDBACK}{name}"), &mut &bytes[..])?;
        }
        for file in call.at_hand {
            fs::create_dir_all(files::folder_of(&folder.join(&file.name)))?;
            copy(&file.name, &mut File::open(&file.path)?)?;
        }
        for (name, content) in &call.given {
            fs::create_dir_all(files::folder_of(&folder.join(name)))?;
            copy(name, &mut content.open()?)?;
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
