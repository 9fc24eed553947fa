//! Time, memory and streams.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::sandbox::trial::in_every_mode;

const BRIEF: &str = " --time-limit 0.2";
const SMALL: &str = " --memory-limit 128 --time-limit 20";

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn looping_and_ignoring_sigterm_is_tle() {
    in_every_mode(|trial| {
        trial.obey(&["spin 30"], BRIEF).is("TLE", "CPU time");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn sleeping_or_stopping_is_tle_by_the_clock() {
    in_every_mode(|trial| {
        trial.obey(&["sleep 0"], " --time-limit 0.05").is("TLE", "wall time");
        trial.obey(&["stop 0"], " --time-limit 0.05").is("TLE", "wall time");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn the_time_of_all_threads_counts() {
    in_every_mode(|trial| {
        trial.obey(&["spin-twice 0.15"], BRIEF).is("TLE", "CPU time");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn growing_past_the_limit_is_mle() {
    in_every_mode(|trial| {
        trial.obey(&["grow 512"], SMALL).is("MLE", "128 MiB");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn an_oversized_global_array_is_mle() {
    in_every_mode(|trial| {
        for size in ["300L << 20", "8L << 30"] {
            let source = format!(
                "volatile char a[{size}];\nint main(void) {{ for (long i = 0; i < 300L << 20; i++) a[i] = 1; }}"
            );
            trial.submit("global.c", &source, SMALL).is("MLE", "128 MiB");
        }
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn reserving_without_touching_is_accepted() {
    in_every_mode(|trial| {
        trial.obey(&["reserve 256"], SMALL).is("AC", "");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn deep_recursion_is_accepted_within_memory_and_mle_beyond() {
    in_every_mode(|trial| {
        trial.obey(&["recurse 1000000"], " --memory-limit 256 --time-limit 20").is("AC", "");
        trial.obey(&["recurse 8000000"], SMALL).is("MLE", "128 MiB");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn aborting_or_failing_after_a_right_answer_is_rte() {
    in_every_mode(|trial| {
        trial.obey(&["abort 0"], "").is("RTE", "SIGABRT");
        trial.obey(&["exit 1"], "").is("RTE", "status 1");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn a_flood_is_ole_only_on_standard_output() {
    in_every_mode(|trial| {
        trial.obey(&["flood 100"], "").is("OLE", "8 MiB");
        trial.obey(&["sparse 20"], "").is("OLE", "8 MiB");
        trial.obey(&["flood 100"], " --output-limit 70").is("OLE", "70 MiB");
        trial.obey(&["chatter 50"], "").is("AC", "");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn input_may_be_left_unread_or_mapped_but_not_changed() {
    in_every_mode(|trial| {
        let unread = format!("nothing 0 {}", "x".repeat(20 << 20));
        assert_eq!(
            trial.obey(&[&unread, "map 0", "overwrite-input 0"], "").each_case("verdict"),
            "AC|AC|RTE"
        );
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn half_the_limit_is_always_accepted_on_a_busy_machine() {
    in_every_mode(|trial| {
        let is_over = AtomicBool::new(false);
        trial.pose(&["spin 0.1"; 100]);
        let run = std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    while !is_over.load(Ordering::Relaxed) {
                        std::hint::spin_loop()
                    }
                });
            }
            let output =
                trial.command("grade p hostile.c --json --jobs 2 --time-limit 0.2").output();
            is_over.store(true, Ordering::Relaxed);
            crate::support::Run::from(output.unwrap())
        });
        assert_eq!(run.each_case("verdict"), ["AC"; 100].join("|"));
    });
}
