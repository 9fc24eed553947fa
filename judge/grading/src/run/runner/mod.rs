//! Runs a built program on inputs.

mod verdict;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridjudge_base::files::{self, Links};
use gridjudge_base::text::printable;
use gridjudge_base::{Content, Error, Spool};
use gridjudge_problem::{Case, Limits, given};
use gridjudge_sandbox::{Command, End, Exceeded, Role, Run, Sandbox};

use crate::judge::undisturbed;
use crate::run::jury_program::Call;
use crate::{CaseResult, Judge, Judgement, JuryProgram, JuryRun, Program};

/// Moves the standard streams to where a CMS stub opens them. No contestant's text enters it.
const THROUGH_FIFOS: [&str; 4] =
    ["/bin/sh", "-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"];

/// One program under one set of limits. Any number of threads may run it at once.
pub struct Runner<'a> {
    pub(super) judge: &'a Judge,
    /// Declared before `program`, so that they close while its folder is still held.
    idle: Mutex<Vec<Sandbox>>,
    pub(crate) program: Program<'a>,
    limits: Limits,
    /// It has been too slow with the machine to itself, so no run needs a second chance.
    is_slow: AtomicBool,
}

pub struct Execution {
    /// Set unless it ended well, within the limits.
    pub failure: Option<Judgement>,
    pub output: Content,
    /// The start and the end of its standard error.
    pub stderr: Vec<u8>,
    /// User and system time.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    refused: Option<&'static str>,
}

impl CaseResult {
    /// With the most that this run or an earlier pass used.
    pub(crate) fn measured(self, execution: &Execution) -> Self {
        let [cpu_ms, wall_ms] =
            [execution.cpu, execution.wall].map(|time| time.as_micros().div_ceil(1000) as u64);
        Self {
            cpu_ms: cpu_ms.max(self.cpu_ms),
            wall_ms: wall_ms.max(self.wall_ms),
            memory_kib: (execution.memory_bytes >> 10).max(self.memory_kib),
            ..self
        }
    }
}

impl<'a> Runner<'a> {
    /// Sandboxes are opened as they are needed, and kept for later runs.
    pub fn new(judge: &'a Judge, program: Program<'a>, limits: Limits) -> Self {
        Self { judge, program, limits, idle: Mutex::default(), is_slow: false.into() }
    }

    /// Here a broken runtime looks like a broken program.
    pub(crate) fn execute(&self, case: Option<&Case>, input: &Content) -> Result<Execution, Error> {
        let rows = self.program.matrix.map(|matrix| input.parse(matrix)).transpose()?;
        let rows = rows.map(|rows| Content::Bytes(rows.into_bytes()));
        let input = rows.as_ref().unwrap_or(input);
        let nothing = Content::Bytes(Vec::new());
        let named = self.program.manner.named_files.input.as_deref().map(|name| (name, input));
        let input = if named.is_some() { &nothing } else { input };
        let (run, output) = self.with_second_chance(case, named, |sandbox, command| {
            let mut output = Spool::new(self.judge.cache().scratch());
            let run = sandbox.run(
                command,
                &mut input.open().map_err(|cause| input.error(cause))?,
                &mut output,
            )?;
            Ok((run, output.finish()))
        })?;
        Ok(self.execution(&run, output))
    }

    /// Runs it against an interactor. Also tells whether that ended first.
    pub(crate) fn converse(
        &self,
        case: &Case,
        interactor: &JuryProgram<'_>,
        call: &Call<'_>,
        approvals: &[End],
    ) -> Result<(Execution, JuryRun, bool), Error> {
        let (run, (jury_run, was_first)) =
            self.with_second_chance(Some(case), None, |sandbox, command| {
                let (mut work_folder, other) = interactor.prepare(call, self.limits.wall())?;
                let talk = sandbox.converse(command, (&mut work_folder.sandbox, &other), approvals);
                let mut talk = talk.inspect_err(|_| interactor.close_idle_folders())?;
                talk.program.disturbance = talk.program.disturbance.or(talk.interactor.disturbance);
                Ok((
                    talk.program,
                    (interactor.collect(work_folder, &talk.interactor)?, talk.interactor_first),
                ))
            })?;
        Ok((self.execution(&run, Content::Bytes(Vec::new())), jury_run, was_first))
    }

    fn execution(&self, run: &Run, output: Content) -> Execution {
        Execution {
            failure: self.failure(run),
            output,
            stderr: run.stderr.clone(),
            cpu: run.cpu,
            wall: run.wall,
            memory_bytes: run.memory_bytes,
            refused: self.refused(run),
        }
    }

    /// Identical work varies twofold on a shared machine. So a run is killed only at twice the
    /// limit, one that may owe its lateness to others runs again alone, and the faster one counts.
    fn with_second_chance<T>(
        &self,
        case: Option<&Case>,
        named_input: Option<(&str, &Content)>,
        attempt: impl Fn(&mut Sandbox, &Command) -> Result<(Run, T), Error>,
    ) -> Result<(Run, T), Error> {
        let is_slow = || self.is_slow.load(Ordering::Relaxed);
        let run_once = || {
            // What ended one sandbox may have ended the idle ones too.
            let close_idle =
                |_: &Error| self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
            undisturbed(Role::Run, || {
                self.in_sandbox(case, named_input, &attempt).inspect_err(close_idle)
            })
        };
        let first = {
            let _share = self.judge.machine.read().unwrap_or_else(PoisonError::into_inner);
            run_once()?
        };
        if self.may_owe_lateness_to_others(&first.0) && !is_slow() {
            let _alone = self.judge.machine.write().unwrap_or_else(PoisonError::into_inner);
            if !is_slow() {
                let second = run_once()?;
                self.is_slow.store(self.is_late(&second.0), Ordering::Relaxed);
                if !self.is_late(&second.0) || second.0.cpu < first.0.cpu {
                    return Ok(second);
                }
            }
        }
        Ok(first)
    }

    fn in_sandbox<T>(
        &self,
        case: Option<&Case>,
        named_input: Option<(&str, &Content)>,
        attempt: impl Fn(&mut Sandbox, &Command) -> Result<(Run, T), Error>,
    ) -> Result<(Run, T), Error> {
        let Program { language, folder, at_hand, .. } = &self.program;
        // A sandbox that can see one case's files serves no other.
        let own_files = case.and_then(|case| case.files.as_deref());
        let has_files = own_files.is_some() || named_input.is_some();
        let case_files = has_files.then(|| self.copy_of(own_files, named_input)).transpose()?;
        let idle = case_files
            .is_none()
            .then(|| self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop());
        let mut sandbox = match idle.flatten() {
            Some(sandbox) => sandbox,
            None => {
                let exposed = language.toolchain()?.exposed.iter().chain(&case_files).cloned();
                self.judge.open_sandbox(Role::Run, folder.path().to_owned(), exposed.collect())?
            }
        };
        let mut command =
            self.program.command(sandbox.program_dir(), self.limits, 2 * self.limits.time())?;
        command.arguments.extend(case.iter().flat_map(|case| case.arguments.clone()));
        if case.is_some_and(|case| case.arguments.iter().any(|word| word == given::TO_SUBMISSION)) {
            command.arguments.splice(..0, THROUGH_FIFOS.map(str::to_owned));
        }
        command.output_file.clone_from(&self.program.manner.named_files.output);
        command.at_hand =
            case_files.as_deref().map(files::children).transpose()?.unwrap_or_default();
        let is_replaced =
            |name: &&String| case_files.as_ref().is_some_and(|folder| folder.join(name).exists());
        // A file that came with the program must not pass for its output.
        let is_output = |name: &&String| command.output_file.as_ref() == Some(*name);
        command.at_hand.extend(
            at_hand
                .iter()
                .filter(|name| !is_replaced(name) && !is_output(name))
                .map(|name| sandbox.program_dir().join(name)),
        );
        let (mut run, result) = attempt(&mut sandbox, &command)?;
        if run.end != End::Exited(0) {
            run.stderr = printable(&run.stderr)
                .replace(&format!("{}/", sandbox.program_dir().display()), "")
                .into_bytes();
        }
        match case_files {
            // Failing that, it goes with the scratch folder.
            Some(copy) => _ = std::fs::remove_dir_all(copy),
            None => self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(sandbox),
        }
        Ok((run, result))
    }

    /// A copy that any uid can read. Its links were checked when the problem was loaded.
    fn copy_of(
        &self,
        folder: Option<&Path>,
        input: Option<(&str, &Content)>,
    ) -> Result<PathBuf, Error> {
        let copy = self.judge.cache().new_folder()?;
        let walk = |folder| files::walk_within(folder, Path::new("/"), Links::Inside, |_| false);
        for file in folder.map(walk).transpose()?.unwrap_or_default() {
            files::create(
                &copy.join(&file.name),
                &std::fs::read(&file.path).map_err(|cause| Error::in_file(&file.path, cause))?,
            )?;
        }
        if let Some((name, input)) = input {
            let write =
                || std::io::copy(&mut input.open()?, &mut std::fs::File::create(copy.join(name))?);
            write().map_err(|cause| Error::own_file(&copy, cause))?;
        }
        crate::build::seal(&copy).map_err(|cause| Error::own_file(&copy, cause))?;
        Ok(copy)
    }

    fn is_late(&self, run: &Run) -> bool {
        match run.end {
            End::Stopped(limit) => matches!(limit, Exceeded::Cpu | Exceeded::Wall { .. }),
            _ => run.cpu > self.limits.time(),
        }
    }

    fn may_owe_lateness_to_others(&self, run: &Run) -> bool {
        self.is_late(run)
            && !matches!(
                run.end,
                End::Stopped(Exceeded::Cpu | Exceeded::Wall { wanted_cpu: false })
            )
    }
}
