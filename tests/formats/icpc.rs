//! The ICPC format's promises in comments, its static validator and its code limit.

use super::{desk, program, results, succeeds, survives_export};
use crate::support::Desk;

fn package(keys: &str) -> Desk {
    let desk = desk();
    desk.write("p/problem.yaml", format!("problem_format_version: 2025-09\nname: Sum\n{keys}"));
    desk.write("p/gridjudge.yaml", "time_limit: 2\n")
        .write("p/submissions/accepted/right.c", desk.read("right.c"));
    desk.cases("p/data/secret", &[("1 2\n", "3\n"), ("100 1\n", "101\n")]);
    desk
}

#[test]
fn a_comment_outranks_the_folders_promise() {
    let desk = package("");
    let promise = |verdicts: &str, source: &str| {
        desk.write(
            "p/submissions/accepted/odd.c",
            format!("// @EXPECTED_RESULTS@: {verdicts}\n{source}"),
        );
        desk.run("verify p").status
    };
    assert_eq!(promise("WRONG-ANSWER, TIMELIMIT", &desk.read("small.c")), 0);
    assert_eq!(promise("RUN-ERROR", &desk.read("small.c")), 1);
    assert_eq!(promise("WRONG-ANSWER", &desk.read("right.c")), 1);
    assert_eq!(promise("COMPILER-ERROR", "no C"), 0);
}

#[test]
fn a_source_past_the_code_limit_is_ce() {
    let desk = package("limits: {code: 1}\n");
    let padded = |bytes: usize| format!("{:bytes$}", desk.read("right.c"));
    desk.write("fits.c", padded(1024)).write("long.c", padded(1025));
    desk.run("grade p fits.c --json").is("AC", "");
    desk.run("grade p long.c --json").is("CE", "1025 bytes, and the code limit is 1 KiB");
}

#[test]
fn the_static_validator_reads_the_source_and_has_its_own_points() {
    let desk = package("type: scoring\n");
    desk.write(
        "p/data/secret/test_group.yaml",
        "static_validation_score: 20\nstatic_validator_args: [goto]\n",
    );
    let forbids = r#"static char text[9999]; fread(text, 1, 9998, fopen(words[2], "r"));
        return strcmp(words[1], "c") ? 1 : strstr(text, words[4]) ? 43 : 42;"#;
    desk.write("p/static_validator/forbid.c", program(forbids));
    desk.write("jumps.c", desk.read("right.c") + "// goto\n");
    assert_eq!(results(&desk, "p right.c jumps.c small.c"), "AC 100|WA 80|WA 60");
    succeeds(&desk, "verify p");
    succeeds(&desk, "regen p --check");
    survives_export(&desk, "right.c jumps.c small.c");
}

#[test]
#[ignore = "needs pyctd, of the Python package checktestdata"]
fn checktestdata_validates_inputs() {
    let desk = package("");
    desk.write("p/input_validators/sum.ctd", "INT(1, 100) SPACE INT(1, 100) NEWLINE\r\n");
    assert!(succeeds(&desk, "verify p").contains("0 errors"));
    desk.write("p/data/secret/2.in", "101 0\n");
    let run = desk.run("verify p");
    assert!(run.status == 1 && (run.out + &run.err).contains("integer 101 outside of range"));
}
