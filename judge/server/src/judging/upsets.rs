//! What can strike a program from outside and look like its own fault: the kernel short of memory,
//! a stop signal sent to every process, or a pause of the judge, which then reads no output.

use std::fs;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use gridjudge_grading::Verdict::{CE, JE, RTE, TLE};

use super::{Details, Record};
use crate::process;

const TRIES: usize = 3;
const PULSE: Duration = Duration::from_millis(200);
/// The wall limit leaves a program at least this much more than it needs.
const STALL: Duration = Duration::from_secs(1);

/// Counts since some earlier time.
#[derive(Clone, Copy, Default)]
pub struct Upsets {
    memory_kills: u64,
    stop_signals: u64,
    stalls: u64,
}

impl Upsets {
    pub fn so_far() -> Self {
        Self {
            memory_kills: memory_kills().unwrap_or(0),
            stop_signals: process::is_told_to_stop().into(),
            stalls: stalls(),
        }
    }

    /// What has happened since `before` that may explain one of these verdicts.
    fn excuse(self, before: Self, record: &Record) -> Option<&'static str> {
        let mut verdicts = vec![record.judgement.verdict];
        if let Details::Program { cases, .. } = &record.details {
            verdicts.extend(cases.iter().map(|case| case.result.judgement.verdict));
        }
        let has = |suspect| verdicts.iter().any(|verdict| [suspect, CE, JE].contains(verdict));
        if self.memory_kills != before.memory_kills && has(RTE) {
            Some("the machine ran out of memory; give it more, or fewer jobs at once")
        } else if self.stop_signals != before.stop_signals && has(RTE) {
            Some("the judge was told to stop")
        } else if self.stalls != before.stalls && has(TLE) {
            Some("the judge stood still for more than a second")
        } else {
            None
        }
    }
}

/// Judges again while an upset may explain the result, and at last calls it a judge error.
pub fn undisturbed(so_far: impl Fn() -> Upsets, mut judge: impl FnMut() -> Record) -> Record {
    let mut tries = 0;
    loop {
        let (before, record) = (so_far(), judge());
        let Some(cause) = so_far().excuse(before, &record) else { return record };
        tries += 1;
        if tries == TRIES {
            return Record { version: record.version, ..Record::judge_error(cause) };
        }
        tracing::warn!(cause, "a job is judged again");
    }
}

/// In this process's own control group where that is known, and else on the whole machine.
fn memory_kills() -> Option<u64> {
    let count = |path: &str| {
        let text = fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
    };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::"));
    let own = group.and_then(|group| count(&format!("/sys/fs/cgroup{group}/memory.events")));
    own.or_else(|| count("/proc/vmstat"))
}

/// A thread calls this all the time, so a long gap between two calls means that none could run.
fn stalls() -> u64 {
    static LAST: LazyLock<Mutex<(Instant, u64)>> = LazyLock::new(|| {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(PULSE);
                stalls();
            }
        });
        Mutex::new((Instant::now(), 0))
    });
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    *last = (now, last.1 + u64::from(now - last.0 > STALL));
    last.1
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use gridjudge_grading::Verdict::{AC, MLE, WA};
    use gridjudge_grading::{Judgement, Verdict};

    use super::*;

    /// Each try gives a verdict, and the kernel kills so many processes meanwhile.
    fn outcome(tries: &[(Verdict, u64)]) -> Verdict {
        let (memory_kills, mut tries) = (Cell::new(7), tries.iter());
        let so_far = || Upsets { memory_kills: memory_kills.get(), ..Upsets::default() };
        let record = undisturbed(so_far, || {
            let (verdict, kills) = *tries.next().unwrap();
            memory_kills.set(memory_kills.get() + kills);
            Record { judgement: Judgement::new(verdict, ""), ..Record::judge_error("") }
        });
        assert_eq!(tries.len(), 0);
        record.judgement.verdict
    }

    #[test]
    fn a_kill_for_lack_of_memory_is_never_the_contestants_fault() {
        assert_eq!(outcome(&[(RTE, 1), (CE, 2), (AC, 0)]), AC);
        assert_eq!(outcome(&[(RTE, 1), (RTE, 0)]), RTE);
        assert_eq!(outcome(&[(RTE, 1); TRIES]), JE);
    }

    #[test]
    fn a_verdict_that_no_kill_explains_stands() {
        for verdict in [AC, WA, MLE, TLE] {
            assert_eq!(outcome(&[(verdict, 1)]), verdict);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_kernels_count_is_found() {
        assert!(memory_kills().is_some());
    }
}
