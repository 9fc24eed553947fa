//! Ctrl-C and `kill -9`, while a program runs and while a compiler does.

use std::os::unix::process::CommandExt;
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::sandbox::trial::{SLOW_TO_COMPILE, Trial, in_every_mode, tests, wait_until};
use crate::support::processes::{descendants, live_name};

tests![a_running_program_ends_with_the_judge,];

const GRADE: &str =
    "grade p --each class --time-limit 500 --csv out/a.csv --html out/a.html --record out/records";

/// Signals the judge's whole group, as a terminal does, once it has started a process of this name.
fn interrupt(trial: &Trial, signal: Signal, busy: &str) {
    trial.desk.write("out/a.csv", "the earlier report");
    let mut judge = trial.command(GRADE).process_group(0).spawn().unwrap();
    let is_busy = |process: &u32| live_name(*process).is_some_and(|name| name == busy);
    wait_until("the work started", || descendants(judge.id()).iter().any(is_busy));
    let started = descendants(judge.id());
    kill_process_group(Pid::from_child(&judge), signal).unwrap();
    assert!(!judge.wait().unwrap().success());
    wait_until("every process ended", || {
        started.iter().all(|process| live_name(*process).is_none())
    });
    assert_eq!(trial.desk.read("out/a.csv"), "the earlier report");
    assert!(
        !trial.desk.path("out/a.html").exists() && !trial.desk.path("out/records/a.c").exists()
    );

    trial.pose(&["nothing 0"]);
    trial.desk.write("class/a.c", trial.desk.read("hostile.c"));
    assert!(trial.command(GRADE).output().unwrap().status.success());
    assert_eq!(trial.scratch_folders(), 0);
    assert!(
        trial
            .desk
            .snapshot("out")
            .keys()
            .all(|name| !name.contains("/.") && !name.starts_with('.'))
    );
    std::fs::remove_dir_all(trial.desk.path("out")).unwrap();
}

fn a_running_program_ends_with_the_judge(trial: &Trial) {
    // A shell's background job ignores SIGINT, and the judge would inherit that, but no handler.
    signal_hook::flag::register_conditional_default(Signal::INT.as_raw(), Arc::new(true.into()))
        .unwrap();
    for signal in [Signal::INT, Signal::KILL] {
        trial.pose(&["nothing 0", "spin 90"]);
        trial.desk.write("class/a.c", trial.desk.read("hostile.c"));
        interrupt(trial, signal, &trial.name);
    }
}

#[test]
#[ignore = "needs root, user namespaces, Landlock, gcc and its assembler"]
fn a_running_compiler_ends_with_the_judge() {
    in_every_mode(|trial| {
        trial.pose(&["nothing 0"]);
        trial.desk.write("p/problem.yaml", "limits: {compilation_time: 200}");
        trial.desk.write("class/a.c", SLOW_TO_COMPILE);
        interrupt(trial, Signal::KILL, "as");
    });
}
