//! Turns how a run ended into a verdict.

use gridjudge_base::Content;
use gridjudge_base::text::{last_lines, shortened};
use gridjudge_problem::{Limits, Verdict};
use gridjudge_sandbox::{End, Exceeded, MAX_THREADS, Refused, Role, Run};

use super::{Execution, Runner};
use crate::Judgement;

const REPORT_LINES: usize = 20;

impl Execution {
    /// Adds what the sandbox refused to the rejection of this run's output. `system("pause")` has no
    /// part in a wrong answer, so that stays WA, but a program that printed nothing did not get to run.
    pub(crate) fn explain(&self, judgement: &mut Judgement, is_interactive: bool) {
        let Some(refused) = self.refused.filter(|_| judgement.verdict == Verdict::WA) else {
            return;
        };
        if !is_interactive && matches!(&self.output, Content::Bytes(bytes) if bytes.is_empty()) {
            judgement.verdict = Verdict::RTE;
            judgement.message = "printed nothing".to_owned();
            judgement.detail = last_lines(&String::from_utf8_lossy(&self.stderr));
        }
        judgement.message += &refusal_note(refused);
    }
}

impl Runner<'_> {
    /// What the program was refused, in words.
    pub(super) fn refused(&self, run: &Run) -> Option<&'static str> {
        // Java tries for a socket as soon as it opens a file, to learn whether IPv6 works.
        let is_probe = self.program.language.runs_on_java()
            && memchr::memmem::find(&run.stderr, b"java.net.").is_none();
        match (Refused { socket: run.refused.socket && !is_probe, ..run.refused }) {
            Refused { process: true, socket: true } => Some("a child process and a network socket"),
            Refused { process: true, .. } => Some("a child process"),
            Refused { socket: true, .. } => Some("a network socket"),
            _ => None,
        }
    }

    /// A recorded kill outranks the measurements, and they outrank the exit status.
    pub(super) fn failure(&self, run: &Run) -> Option<Judgement> {
        let Limits { time_seconds, memory_mib, output_mib } = self.limits;
        let language = self.program.language;
        let max_bytes = (memory_mib + language.memory_allowance()) << 20;
        let stderr = String::from_utf8_lossy(&run.stderr);
        let says_out_of_memory =
            || language.definition.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let too_large = || (Verdict::MLE, format!("used more than {memory_mib} MiB of memory"));
        let refused = self.refused(run);
        let (verdict, message) = match run.end {
            // It waits for what it never got, and no more time would help.
            End::Stopped(Exceeded::Wall { wanted_cpu: false }) if refused.is_some() => {
                (Verdict::RTE, "waited without end".to_owned())
            }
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
            End::Exited(0) if run.lacks_output_file => {
                let name = self.program.manner.named_files.output.as_deref().unwrap_or_default();
                return Some(Judgement::new(
                    Verdict::WA,
                    format!("wrote no file {name}, which must hold the output"),
                ));
            }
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
            check_report(&stderr).unwrap_or_else(|| last_lines(&stderr))
        } else {
            String::new()
        };
        let message = message + &refused.map(refusal_note).unwrap_or_default();
        Some(Judgement::new(verdict, message).with_detail(detail))
    }
}

/// A sanitizer or a checked library says first what went wrong and where, and then much else.
fn check_report(stderr: &str) -> Option<String> {
    let is_start = |line: &&str| {
        let follows_place =
            |(place, _): (&str, &str)| place.ends_with(|sign: char| sign.is_ascii_digit());
        line.contains("ERROR: AddressSanitizer")
            || line.split_once(": runtime error: ").is_some_and(follows_place)
            || line.starts_with("Error: attempt to ")
    };
    let report = stderr.lines().skip_while(|line| !is_start(line));
    // The frames in libraries tell a contestant nothing.
    let is_noise = |line: &&str| {
        let is_frame = line.trim_start().starts_with('#');
        line.trim().is_empty()
            || (is_frame
                && [" (/", " /usr/", " ../", "+0x"].iter().any(|place| line.contains(place)))
    };
    let shown =
        report.take_while(|line| !line.starts_with("Shadow bytes")).filter(|line| !is_noise(line));
    let shown: String = shown.take(REPORT_LINES).map(|line| shortened(line, 300) + "\n").collect();
    (!shown.is_empty()).then_some(shown)
}

fn refusal_note(refused: &str) -> String {
    format!("; the sandbox had refused it {refused}, which no submission may have")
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
