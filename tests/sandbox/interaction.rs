//! A program against an interactor, each in its own sandbox.

use crate::sandbox::trial::{Trial, in_every_mode, tests};

tests![a_crash_after_the_rejection_is_wa, never_flushing_is_tle_by_the_clock,];

/// Rejects anything but `done`, and then says nothing more.
const INTERACTOR: &str = r#"#include <stdio.h>
#include <string.h>
int main(void) { char word[8] = ""; return scanf("%7s", word) == 1 && !strcmp(word, "done") ? 42 : 43; }"#;

fn converse(trial: &Trial, body: &str) -> crate::support::Run {
    trial.pose(&["nothing 0"]);
    trial.desk.write("p/problem.yaml", "validation: custom interactive");
    trial.desk.write("p/output_validators/interactor.c", INTERACTOR);
    trial.desk.write(
        "a.c",
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}"),
    );
    trial.grade("a.c --time-limit 0.1")
}

fn a_crash_after_the_rejection_is_wa(trial: &Trial) {
    converse(trial, r#"puts("done");"#).is("AC", "");
    converse(trial, r#"puts("no"); fflush(stdout); if (getchar() == EOF) abort();"#).is("WA", "");
}

fn never_flushing_is_tle_by_the_clock(trial: &Trial) {
    converse(trial, r#"puts("done"); getchar();"#).is("TLE", "wall time");
}

fn talk(trial: &Trial, interactor: &str, (name, source): (&str, &str)) -> crate::support::Run {
    trial.pose(&["nothing 0"]);
    trial.desk.write("p/problem.yaml", "validation: custom interactive");
    trial.desk.write("p/output_validators/interactor.py", interactor).write(name, source);
    trial.grade(&format!("{name} --time-limit 0.3"))
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and Python"]
fn a_closed_output_ends_the_input_and_thinking_is_not_the_programs_time() {
    let interactor = "import os, sys, time\nos.write(1, b'3 4')\ntime.sleep(2.2)\nos.close(1)\n\
                      sys.exit(42 if input() == '7' else 43)";
    in_every_mode(|trial| {
        let adder = "import sys\nprint(sum(map(int, sys.stdin.read().split())))";
        talk(trial, interactor, ("a.py", adder)).is("AC", "");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock, Python and Node"]
fn node_says_all_to_a_slow_interactor_before_it_exits() {
    let interactor = "import sys, time\ntime.sleep(0.5)\n\
                      sys.exit(42 if len(sys.stdin.read()) == 3000001 else 43)";
    in_every_mode(|trial| {
        talk(trial, interactor, ("a.js", "console.log('x'.repeat(3e6)); process.exit(0);"))
            .is("AC", "");
    });
}
