//! A program against an interactor, each in its own sandbox.

use crate::sandbox::trial::{Trial, in_every_mode};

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

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn a_crash_after_the_rejection_is_wa() {
    in_every_mode(|trial| {
        converse(trial, r#"puts("done");"#).is("AC", "");
        converse(trial, r#"puts("no"); fflush(stdout); if (getchar() == EOF) abort();"#)
            .is("WA", "");
    });
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and gcc"]
fn never_flushing_is_tle_by_the_clock() {
    in_every_mode(|trial| {
        converse(trial, r#"puts("done"); getchar();"#).is("TLE", "wall time");
    });
}
