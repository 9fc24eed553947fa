//! A kill or a stop from outside is never the program's fault.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::trial::{SLOW_TO_COMPILE, Trial, in_every_mode, tests};
use crate::support::Run;
use crate::support::processes::{descendants, live_name, parent};

tests![
    a_struck_program_runs_again,
    a_program_that_is_always_killed_is_je_unless_it_kills_itself,
    a_killed_checker_runs_again,
];

/// Grades, and sends a signal for each of the judge's first `times` processes of this name: to the
/// process that `aim` gives for it.
fn disturb(
    trial: &Trial,
    arguments: &str,
    (name, times): (&str, usize),
    (signal, aim): (Signal, fn(u32) -> Option<u32>),
) -> Run {
    let mut command = trial.command(&format!("grade p --json --jobs 1 {arguments}"));
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut struck = Vec::new();
    while struck.len() < times {
        assert!(judge.try_wait().unwrap().is_none(), "it ended after {} tries", struck.len());
        let is_new = |process: &u32| {
            !struck.contains(process) && live_name(*process).is_some_and(|found| found == name)
        };
        if let Some(process) = descendants(judge.id()).into_iter().find(is_new) {
            kill_process(Pid::from_raw(aim(process).unwrap() as i32).unwrap(), signal).unwrap();
            struck.push(process);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Run::from(judge.wait_with_output().unwrap())
}

fn a_struck_program_runs_again(trial: &Trial) {
    trial.pose(&["nap 700"]);
    let itself: fn(u32) -> Option<u32> = Some;
    for blow in [(Signal::KILL, itself), (Signal::STOP, itself), (Signal::KILL, parent)] {
        disturb(trial, "hostile.c --time-limit 0.1", (&trial.name, 1), blow).is("AC", "");
    }
}

fn a_program_that_is_always_killed_is_je_unless_it_kills_itself(trial: &Trial) {
    trial.pose(&["sleep 0"]);
    disturb(trial, "hostile.c", (&trial.name, 3), (Signal::TERM, Some)).is("JE", "from outside");
    let run = trial.obey(&["raise 9", "raise 15", "signal 0"], "");
    assert_eq!(run.each_case("verdict"), "RTE|RTE|RTE");
}

fn a_killed_checker_runs_again(trial: &Trial) {
    let checker = "#include <sys/prctl.h>\n#include <unistd.h>\n\
                   int main(void) { prctl(PR_SET_NAME, \"checker\"); usleep(700000); return 42; }";
    trial.pose(&["nothing 0"]);
    trial.desk.write("p/problem.yaml", "validation: custom");
    trial.desk.write("p/output_validators/checker.c", checker);
    disturb(trial, "hostile.c", ("checker", 1), (Signal::KILL, Some)).is("AC", "");
}

#[test]
#[ignore = "needs root, user namespaces, Landlock, gcc and its assembler"]
fn a_compiler_whose_child_is_always_killed_is_je() {
    in_every_mode(|trial| {
        trial.pose(&["nothing 0"]);
        trial.desk.write("slow.c", SLOW_TO_COMPILE);
        disturb(trial, "slow.c", ("as", 3), (Signal::KILL, Some)).is("JE", "from outside");
    });
}
