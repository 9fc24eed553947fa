//! Runs a built program on inputs, and turns how each run ended into a verdict.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridjudge_puzzles::sokoban::Collection;
use gridjudge_puzzles::text::{printable, shortened};
use gridjudge_sandbox::{Command, End, Exceeded, MAX_THREADS, Role, Run, Sandbox};

use crate::files::{self, Links};
use crate::helper::Task;
use crate::{
    Case, Content, Error, Helper, Judge, Judgement, Limits, Outcome, Program, Spool, Verdict,
};

const SHOWN_LINES: usize = 12;

/// One program under one set of limits. Any number of threads may run it at once.
pub struct Runner<'a> {
    judge: &'a Judge,
    /// Declared before `program`, so that they close while its folder is still held.
    idle: Mutex<Vec<Sandbox>>,
    program: Program<'a>,
    limits: Limits,
    /// It has been too slow with the machine to itself, so no run needs a second chance.
    is_slow: AtomicBool,
}

/// One run on one input.
pub struct Execution {
    /// Set unless it ended well, within the limits.
    pub failure: Option<Judgement>,
    /// Its standard output.
    pub output: Content,
    /// The start and the end of its standard error.
    pub stderr: Vec<u8>,
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// Peak resident size.
    pub memory_bytes: u64,
}

impl<'a> Runner<'a> {
    /// Sandboxes are opened as they are needed, and kept for later runs.
    pub fn new(judge: &'a Judge, program: Program<'a>, limits: Limits) -> Self {
        Self { judge, program, limits, idle: Mutex::default(), is_slow: false.into() }
    }

    /// Runs it on an input that belongs to no case. An error is the judge's fault.
    pub fn run(&self, input: &Content) -> Result<Execution, Error> {
        self.vouched(self.run_unvouched(None, input)?)
    }

    /// As [`Runner::run`], with the arguments and files of `case`.
    pub fn run_case(&self, case: &Case, input: &Content) -> Result<Execution, Error> {
        self.vouched(self.run_unvouched(Some(case), input)?)
    }

    /// As [`Runner::run`], but a broken runtime looks like a broken program.
    pub(crate) fn run_unvouched(
        &self,
        case: Option<&Case>,
        input: &Content,
    ) -> Result<Execution, Error> {
        let digit_rows = self.program.wants_digit_rows.then(|| digit_rows(input)).transpose()?;
        let input = digit_rows.as_ref().unwrap_or(input);
        let (run, output) = self.with_second_chance(case, |sandbox, command| {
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
        interactor: &Helper<'_>,
        task: &Task<'_>,
        approvals: &[End],
    ) -> Result<(Execution, Outcome, bool), Error> {
        let (run, (outcome, was_first)) =
            self.with_second_chance(Some(case), |sandbox, command| {
                let (mut desk, other) = interactor.prepare(task, self.limits.wall())?;
                let talk = sandbox.converse(command, (&mut desk.sandbox, &other), approvals)?;
                Ok((
                    talk.program,
                    (interactor.collect(desk, &talk.interactor)?, talk.interactor_first),
                ))
            })?;
        Ok((self.vouched(self.execution(&run, Content::Bytes(Vec::new())))?, outcome, was_first))
    }

    fn vouched(&self, execution: Execution) -> Result<Execution, Error> {
        if execution.failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::RTE) {
            self.judge.check_health(self.program.language)?;
        }
        Ok(execution)
    }

    fn execution(&self, run: &Run, output: Content) -> Execution {
        Execution {
            failure: self.failure(run),
            output,
            stderr: run.stderr.clone(),
            cpu: run.cpu,
            wall: run.wall,
            memory_bytes: run.memory_bytes,
        }
    }

    /// Identical work varies twofold on a shared machine. So a run is killed only at twice the
    /// limit, one that may owe its lateness to others runs again alone, and the faster one counts.
    fn with_second_chance<T>(
        &self,
        case: Option<&Case>,
        attempt: impl Fn(&mut Sandbox, &Command) -> Result<(Run, T), Error>,
    ) -> Result<(Run, T), Error> {
        let is_slow = || self.is_slow.load(Ordering::Relaxed);
        let first = {
            let _share = self.judge.machine.read().unwrap_or_else(PoisonError::into_inner);
            self.in_sandbox(case, &attempt)?
        };
        if self.may_owe_lateness_to_others(&first.0) && !is_slow() {
            let _alone = self.judge.machine.write().unwrap_or_else(PoisonError::into_inner);
            if !is_slow() {
                let second = self.in_sandbox(case, &attempt)?;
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
        attempt: impl Fn(&mut Sandbox, &Command) -> Result<(Run, T), Error>,
    ) -> Result<(Run, T), Error> {
        let Program { language, folder, at_hand, .. } = &self.program;
        // A sandbox that can see one case's files serves no other.
        let case_files = case
            .and_then(|case| case.files.as_deref())
            .map(|files| self.copy_of(files))
            .transpose()?;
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
        command.at_hand =
            case_files.as_deref().map(files::children).transpose()?.unwrap_or_default();
        let is_replaced =
            |name: &&String| case_files.as_ref().is_some_and(|folder| folder.join(name).exists());
        command.at_hand.extend(
            at_hand
                .iter()
                .filter(|name| !is_replaced(name))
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
    fn copy_of(&self, folder: &Path) -> Result<PathBuf, Error> {
        let copy = self.judge.cache().new_folder()?;
        for file in files::walk_within(folder, Path::new("/"), Links::Inside, |_| false)? {
            files::create(
                &copy.join(&file.name),
                &std::fs::read(&file.path).map_err(|cause| Error::in_file(&file.path, cause))?,
            )?;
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

    /// A recorded kill outranks the measurements, and they outrank the exit status.
    fn failure(&self, run: &Run) -> Option<Judgement> {
        let Limits { time_seconds, memory_mib, output_mib } = self.limits;
        let language = self.program.language;
        let max_bytes = (memory_mib + language.memory_allowance()) << 20;
        let stderr = String::from_utf8_lossy(&run.stderr);
        let says_out_of_memory =
            || language.definition.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let too_large = || (Verdict::MLE, format!("used more than {memory_mib} MiB of memory"));
        let (verdict, message) = match run.end {
            End::Stopped(Exceeded::Cpu) => {
                (Verdict::TLE, format!("used more than {time_seconds} s of CPU time"))
            }
            End::Stopped(Exceeded::Wall { .. }) => {
                let (wall, cpu) = (self.limits.wall().as_secs_f64(), run.cpu.as_secs_f64());
                (
                    Verdict::TLE,
                    format!(
                        "had not ended after {wall} s of wall time, with {cpu:.2} s of CPU time used"
                    ),
                )
            }
            End::Stopped(Exceeded::Memory) => too_large(),
            End::Stopped(Exceeded::Output) => {
                (Verdict::OLE, format!("printed more than {output_mib} MiB"))
            }
            End::Stopped(Exceeded::Threads) => {
                (Verdict::RTE, format!("started more than {MAX_THREADS} threads"))
            }
            End::Stopped(Exceeded::Scratch) => (
                Verdict::RTE,
                format!("wrote more than {} MiB of files", Role::Run.scratch_bytes() >> 20),
            ),
            _ if run.memory_bytes > max_bytes => too_large(),
            _ if self.is_late(run) => (
                Verdict::TLE,
                format!(
                    "used {:.3} s of CPU time, and the limit is {time_seconds} s",
                    run.cpu.as_secs_f64()
                ),
            ),
            End::Exited(0) => return None,
            _ if says_out_of_memory() => {
                (Verdict::MLE, format!("ran out of memory under the limit of {memory_mib} MiB"))
            }
            _ if self.program.static_bytes > max_bytes => {
                let size = self.program.static_bytes >> 20;
                (
                    Verdict::MLE,
                    format!("its global data takes {size} MiB, and the limit is {memory_mib} MiB"),
                )
            }
            End::Exited(status) => (Verdict::RTE, format!("exited with status {status}")),
            End::Signalled(signal) => {
                (Verdict::RTE, format!("was killed by signal {signal}{}", signal_meaning(signal)))
            }
        };
        let detail = if matches!(run.end, End::Exited(1..) | End::Signalled(_)) {
            last_lines(&stderr)
        } else {
            String::new()
        };
        Some(Judgement::new(verdict, message).with_detail(detail))
    }
}

fn digit_rows(input: &Content) -> Result<Content, Error> {
    let rows = Collection::parse(&input.text()?)
        .and_then(|levels| Ok(levels.only_level()?.to_digit_map()));
    Ok(Content::Bytes(rows.map_err(|error| input.error(error))?.into_bytes()))
}

pub(crate) fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..]
        .iter()
        .map(|line| shortened(line, 300) + "\n")
        .collect()
}

fn signal_meaning(signal: i32) -> &'static str {
    match signal {
        4 => " (SIGILL: an illegal instruction)",
        6 => " (SIGABRT: it aborted, as after a failed assertion or an uncaught exception)",
        7 => " (SIGBUS: a bad memory access)",
        8 => " (SIGFPE: an arithmetic fault, such as a division by zero)",
        9 => " (SIGKILL)",
        11 => " (SIGSEGV: a bad memory access)",
        _ => "",
    }
}
