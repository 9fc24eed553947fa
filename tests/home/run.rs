//! `run`.

use serde_json::json;

use crate::formats::{printing, program};
use crate::support::Desk;

#[test]
fn the_output_is_passed_on_as_it_is() {
    let desk = Desk::empty();
    desk.write("sum.c", printing("a + b"))
        .write("my input", "\u{feff}19 23\r\n")
        .write("in", "1 2");
    desk.write("both.c", program(r#"printf("out\r "); fputs("err", stderr);"#));
    assert_eq!(desk.run("run sum.c in").out, "3\n");
    assert_eq!(desk.pipe(&desk.read("my input"), "run sum.c").out, "42\n");
    let run = desk.run("run both.c in");
    assert_eq!((run.status, &*run.out, &*run.err), (0, "out\r ", "err"));
    desk.run("run both.c in --json")
        .has(0, &[json!({"verdict": null, "output": "out\r ", "stderr": "err"})]);
}

#[test]
fn a_failure_is_named_after_what_was_printed() {
    let desk = Desk::empty();
    desk.write("exit.c", program(r#"puts("so far"); return 3;"#))
        .write("loop.c", program("for (;;);"))
        .write("bad.c", "no C");
    let run = desk.run("run exit.c");
    assert!(
        run.status == 1 && run.out == "so far\n" && run.err.contains("exited with status 3"),
        "{run:?}"
    );
    desk.run("run loop.c --time-limit 0.1 --json").is("TLE", "0.1 s");
    let run = desk.run("run bad.c");
    assert!(run.status == 1 && run.err.contains("CE") && run.err.contains("bad.c:1"), "{run:?}");
    desk.run("run exit.c missing.in").is_refused("missing.in: cannot be read");
}
