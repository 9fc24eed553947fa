//! Runs a built program on inputs, and turns how each run ended into a verdict.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridjudge_puzzles::sokoban::Collection;
use gridjudge_puzzles::text::{printable, shortened};
use gridjudge_sandbox::{End, Exceeded, MAX_THREADS, Role, Run, Sandbox};

use crate::{Content, Error, Judge, Judgement, Limits, Program, Spool, Verdict, judge};

const SHOWN_LINES: usize = 12;
/// Below this heap size in MiB, Java and Node do not start.
const MIN_HEAP: u64 = 16;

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

    /// An error is the judge's fault.
    pub fn run(&self, input: &Content) -> Result<Execution, Error> {
        let execution = self.run_unvouched(input)?;
        if execution.failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::RTE) {
            self.judge.check_health(self.program.language)?;
        }
        Ok(execution)
    }

    /// As [`Runner::run`], but a broken runtime looks like a broken program.
    ///
    /// Identical work varies twofold on a shared machine. So a run is killed only at twice the
    /// limit, one that may owe its lateness to others runs again alone, and the faster one counts.
    pub(crate) fn run_unvouched(&self, input: &Content) -> Result<Execution, Error> {
        let digit_rows = self.program.wants_digit_rows.then(|| digit_rows(input)).transpose()?;
        let input = digit_rows.as_ref().unwrap_or(input);
        let is_slow = || self.is_slow.load(Ordering::Relaxed);
        let (mut run, mut output) = {
            let _share = self.judge.machine.read().unwrap_or_else(PoisonError::into_inner);
            self.run_once(input)?
        };
        if self.may_owe_lateness_to_others(&run) && !is_slow() {
            let _alone = self.judge.machine.write().unwrap_or_else(PoisonError::into_inner);
            if !is_slow() {
                let second = self.run_once(input)?;
                self.is_slow.store(self.is_late(&second.0), Ordering::Relaxed);
                if !self.is_late(&second.0) || second.0.cpu < run.cpu {
                    (run, output) = second;
                }
            }
        }
        Ok(Execution {
            failure: self.failure(&run),
            output,
            cpu: run.cpu,
            wall: run.wall,
            memory_bytes: run.memory_bytes,
        })
    }

    fn run_once(&self, input: &Content) -> Result<(Run, Content), Error> {
        let Program { language, folder, entry, .. } = &self.program;
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut sandbox = match idle {
            Some(sandbox) => sandbox,
            None => self.judge.open_sandbox(
                Role::Run,
                folder.path().to_owned(),
                language.toolchain()?.exposed.clone(),
            )?,
        };
        let heap = self.limits.memory_mib.max(MIN_HEAP);
        // V8 holds its stack size in 32 bits of bytes.
        let stack_kib = heap.min(1024) << 10;
        let values = [
            ("entry", entry.clone()),
            ("heap", heap.to_string()),
            // A runtime that claims more than the machine has does not start.
            ("first_heap", heap.min(2048).to_string()),
            ("stack_kib", stack_kib.to_string()),
        ];
        let values = values.map(|(name, value)| (name, vec![value])).to_vec();
        let limits = self.limits.for_sandbox(2 * self.limits.time(), language.memory_allowance());
        let command = judge::command(language, &language.definition.run, &sandbox, values, limits)?;
        let mut output = Spool::new(self.judge.cache().scratch());
        let mut run = sandbox.run(
            &command,
            &mut input.open().map_err(|cause| input.error(cause))?,
            &mut output,
        )?;
        if run.end != End::Exited(0) {
            run.stderr = printable(&run.stderr)
                .replace(&format!("{}/", sandbox.program_dir().display()), "")
                .into_bytes();
        }
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(sandbox);
        Ok((run, output.finish()))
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

fn last_lines(text: &str) -> String {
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
