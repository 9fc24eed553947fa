//! Time, memory and streams.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::sandbox::trial::{Trial, tests};

tests![
    looping_and_ignoring_sigterm_is_tle,
    sleeping_or_stopping_is_tle_by_the_clock,
    the_time_of_all_threads_counts,
    growing_past_the_limit_is_mle,
    an_oversized_global_array_is_mle,
    reserving_without_touching_is_accepted,
    deep_recursion_is_accepted_within_memory_and_mle_beyond,
    aborting_or_failing_after_a_right_answer_is_rte,
    a_flood_is_ole_only_on_standard_output,
    input_may_be_left_unread_or_mapped_but_not_changed,
    half_the_limit_is_always_accepted_on_a_busy_machine,
];

const BRIEF: &str = " --time-limit 0.2";
const SMALL: &str = " --memory-limit 128 --time-limit 20";

fn looping_and_ignoring_sigterm_is_tle(trial: &Trial) {
    trial.obey(&["spin 30"], BRIEF).is("TLE", "CPU time");
}

fn sleeping_or_stopping_is_tle_by_the_clock(trial: &Trial) {
    trial.obey(&["sleep 0"], " --time-limit 0.05").is("TLE", "wall time");
    trial.obey(&["stop 0"], " --time-limit 0.05").is("TLE", "wall time");
}

fn the_time_of_all_threads_counts(trial: &Trial) {
    trial.obey(&["spin-twice 0.15"], BRIEF).is("TLE", "CPU time");
}

fn growing_past_the_limit_is_mle(trial: &Trial) {
    trial.obey(&["grow 512"], SMALL).is("MLE", "128 MiB");
}

fn an_oversized_global_array_is_mle(trial: &Trial) {
    for size in ["300L << 20", "8L << 30"] {
        let source = format!(
            "volatile char a[{size}];\nint main(void) {{ for (long i = 0; i < 300L << 20; i++) a[i] = 1; }}"
        );
        trial.submit("global.c", &source, SMALL).is("MLE", "128 MiB");
    }
}

fn reserving_without_touching_is_accepted(trial: &Trial) {
    trial.obey(&["reserve 256"], SMALL).is("AC", "");
}

fn deep_recursion_is_accepted_within_memory_and_mle_beyond(trial: &Trial) {
    trial.obey(&["recurse 1000000"], " --memory-limit 256 --time-limit 20").is("AC", "");
    trial.obey(&["recurse 8000000"], SMALL).is("MLE", "128 MiB");
}

fn aborting_or_failing_after_a_right_answer_is_rte(trial: &Trial) {
    trial.obey(&["abort 0"], "").is("RTE", "SIGABRT");
    trial.obey(&["exit 1"], "").is("RTE", "status 1");
}

fn a_flood_is_ole_only_on_standard_output(trial: &Trial) {
    trial.obey(&["flood 100"], "").is("OLE", "8 MiB");
    trial.obey(&["sparse 20"], "").is("OLE", "8 MiB");
    trial.obey(&["flood 100"], " --output-limit 70").is("OLE", "70 MiB");
    trial.obey(&["chatter 50"], "").is("AC", "");
}

fn input_may_be_left_unread_or_mapped_but_not_changed(trial: &Trial) {
    let unread = format!("nothing 0 {}", "x".repeat(20 << 20));
    assert_eq!(
        trial.obey(&[&unread, "map 0", "overwrite-input 0"], "").each_case("verdict"),
        "AC|AC|RTE"
    );
}

fn half_the_limit_is_always_accepted_on_a_busy_machine(trial: &Trial) {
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
        let output = trial.command("grade p hostile.c --json --jobs 2 --time-limit 0.2").output();
        is_over.store(true, Ordering::Relaxed);
        crate::support::Run::from(output.unwrap())
    });
    assert_eq!(run.each_case("verdict"), ["AC"; 100].join("|"));
}
