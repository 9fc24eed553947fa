//! Tries a run again when something outside ended it, and at last calls that the judge's error.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use gridjudge_base::{Error, Fault};
use gridjudge_sandbox::{Disturbance, End, Role, Run};

const TRIES: usize = 3;

/// How Java and shells exit after SIGHUP, SIGINT, SIGKILL and SIGTERM. Any program may do so too.
const AFTER_SIGNALS: [End; 4] =
    [End::Exited(129), End::Exited(130), End::Exited(137), End::Exited(143)];

/// How GCC, its linker's wrapper, Clang and rustc say that a process of theirs was killed.
const CHILD_KILLED: [&str; 7] = [
    "fatal error: Killed signal terminated program",
    "fatal error: Terminated signal terminated program",
    "fatal error: ld terminated with signal 9",
    "fatal error: ld terminated with signal 15",
    "error: unable to execute command: Killed",
    "error: unable to execute command: Terminated",
    "linking with `cc` failed: signal: 9",
];

/// Gives the first attempt that nothing disturbed. Each must take a sandbox that has not failed.
pub(crate) fn undisturbed<T>(
    role: Role,
    attempt: impl FnMut() -> Result<(Run, T), Error>,
) -> Result<(Run, T), Error> {
    // The sandbox sees how the first process ends, and a run has no other.
    with_kill_count(|| (role == Role::Build).then(memory_kills).flatten(), role, attempt)
}

fn with_kill_count<T>(
    memory_kills: impl Fn() -> Option<u64>,
    role: Role,
    mut attempt: impl FnMut() -> Result<(Run, T), Error>,
) -> Result<(Run, T), Error> {
    let mut cause = String::new();
    for tried in 0..TRIES {
        let kills_before = memory_kills();
        let (run, result) = match attempt() {
            // The sandbox's own processes can be killed too.
            Err(error) if error.fault == Fault::Judge && tried + 1 < TRIES => continue,
            attempted => attempted?,
        };
        let has_failed = matches!(run.end, End::Exited(1..) | End::Signalled(_));
        cause = match run.disturbance {
            Some(Disturbance::Killed(signal)) => format!(
                "it was killed from outside by signal {signal}; if the machine is short of memory, give it more, or fewer jobs at once"
            ),
            Some(Disturbance::Stalled) => {
                "it was stopped from outside, or the machine stood still".to_owned()
            }
            None if has_failed && memory_kills() != kills_before => {
                "the machine ran out of memory; give it more, or fewer jobs at once".to_owned()
            }
            None if has_failed && role == Role::Build && says_child_was_killed(&run.stderr) => {
                "one of its processes was killed from outside".to_owned()
            }
            None if tried == 0 && AFTER_SIGNALS.contains(&run.end) => continue,
            None => return Ok((run, result)),
        };
    }
    Err(Error::judge(format!("a run was tried {TRIES} times and could not finish: {cause}")))
}

/// The line must start with a tool's name: what a source has the compiler say starts with a place.
fn says_child_was_killed(stderr: &[u8]) -> bool {
    String::from_utf8_lossy(stderr).lines().filter_map(|line| line.split_once(": ")).any(
        |(tool, said)| {
            !tool.contains([' ', ':']) && CHILD_KILLED.iter().any(|words| said.starts_with(words))
        },
    )
}

/// The kernel's count of processes that it killed for lack of memory: in the judge's control group
/// where that is known, and else on the whole machine.
fn memory_kills() -> Option<u64> {
    static COUNTS: LazyLock<PathBuf> = LazyLock::new(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let group = groups.lines().find_map(|line| line.strip_prefix("0::"));
        let own = group.map(|group| PathBuf::from(format!("/sys/fs/cgroup{group}/memory.events")));
        own.filter(|path| path.exists()).unwrap_or_else(|| "/proc/vmstat".into())
    });
    let counts = fs::read_to_string(&*COUNTS).ok()?;
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::time::Duration;

    use super::*;

    /// Each try exits with a status and says something, and the kernel kills so many meanwhile.
    fn outcome(tries: &[(i32, &str, u64)]) -> Option<End> {
        let (kills, mut tries) = (Cell::new(7), tries.iter());
        let attempt = || {
            let (status, said, killed) = *tries.next().unwrap();
            kills.set(kills.get() + killed);
            let run = Run {
                end: End::Exited(status),
                cpu: Duration::ZERO,
                wall: Duration::ZERO,
                memory_bytes: 0,
                refused: Default::default(),
                lacks_output_file: false,
                disturbance: None,
                stderr: said.into(),
            };
            Ok((run, ()))
        };
        let result = with_kill_count(|| Some(kills.get()), Role::Build, attempt);
        assert_eq!(tries.len(), 0);
        result.ok().map(|(run, ())| run.end)
    }

    #[test]
    fn a_kill_for_lack_of_memory_is_never_the_sources_fault() {
        assert_eq!(outcome(&[(1, "", 1), (1, "", 2), (0, "", 0)]), Some(End::Exited(0)));
        assert_eq!(outcome(&[(1, "", 1), (1, "", 0)]), Some(End::Exited(1)));
        assert_eq!(outcome(&[(1, "", 1); TRIES]), None);
        assert_eq!(outcome(&[(0, "", 1)]), Some(End::Exited(0)));
    }

    #[test]
    fn only_the_compilers_own_word_of_a_kill_counts() {
        let said = "g++: fatal error: Killed signal terminated program cc1plus";
        assert_eq!(outcome(&[(1, said, 0); TRIES]), None);
        let quoted = format!("a.c:1:2: error: #error {said}\n    1 | #error {said}");
        assert_eq!(outcome(&[(1, &quoted, 0)]), Some(End::Exited(1)));
    }

    #[test]
    fn a_status_that_a_signal_may_explain_stands_the_second_time() {
        assert_eq!(outcome(&[(143, "", 0), (0, "", 0)]), Some(End::Exited(0)));
        assert_eq!(outcome(&[(143, "", 0); 2]), Some(End::Exited(143)));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_kernels_count_is_found() {
        assert!(memory_kills().is_some());
    }
}
