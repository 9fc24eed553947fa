//! Each verdict from a real program, and the flags of `grade`.

use serde_json::json;

use crate::judge::{RIGHT, desk};
use crate::support::{BINARY, Run};

fn obey(order: &str, answer: &str, flags: &str) -> Run {
    desk().cases("p", &[(order, answer)]).run(&format!("grade p obedient.rs --json{flags}"))
}

#[test]
fn a_right_program_is_accepted_with_every_field() {
    let run = desk().run("grade add right.rs --json");
    let limits = json!({"time_seconds": 2.0, "memory_mib": 1024, "output_mib": 8});
    run.has(
        0,
        &[json!({"problem": "add", "submission": "right.rs", "language": "rust",
        "verdict": "AC", "score": 100.0, "message": "", "limits": limits})],
    );
    assert!(["full", "partial"].contains(&&*run.each("isolation")));
    assert_eq!([run.each_case("name"), run.each_case("score")], ["1|2", "100.0|100.0"]);
    for field in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(run.json()[0]["cases"][0][field].as_u64().unwrap() > 0, "{field}");
    }
}

#[test]
fn a_wrong_answer_shows_a_diff_and_earns_the_other_cases() {
    let run = desk().run("grade add wrong.rs --json");
    run.is("WA", "- expected 1 | -3\n+ output   1 | 13").has(1, &[json!({"score": 50.0})]);
}

#[test]
fn each_limit_has_its_verdict() {
    obey("spin", "", " --time-limit 0.1").is("TLE", "0.1 s");
    obey("grow", "", " --memory-limit 64").is("MLE", "64 MiB");
    obey("flood", "", " --output-limit 1").is("OLE", "1 MiB");
}

#[test]
fn a_failed_run_earns_nothing_for_a_right_answer() {
    obey("fail 3", "3", "").is("RTE", "status 1").has(1, &[json!({"score": 0.0})]);
    obey("divide 3", "3", "").is("RTE", "divide by zero");
}

#[test]
fn noise_does_not_fail_a_right_program() {
    obey("chatter 3", "3", "").is("AC", "");
    desk()
        .write("warns.rs", format!("fn Unused() {{}}\n{RIGHT}"))
        .run("grade add warns.rs --json")
        .is("AC", "");
}

#[test]
fn silence_and_invisible_bytes_are_explained() {
    obey("rest", "3", "").is("WA", "nothing was printed");
    obey("say 42NUL", "42", "").is("WA", r"42\x00");
}

#[test]
fn a_compile_error_quotes_the_compiler() {
    let run = desk().write("bad.rs", "fn main() { nowhere() }").run("grade add bad.rs --json");
    run.is("CE", "nowhere").has(1, &[json!({"score": 0.0, "cases": []})]);
}

#[test]
fn a_missing_toolchain_is_the_judges_error() {
    let desk = desk();
    let output =
        desk.command(BINARY, "grade add right.rs --json").env("PATH", desk.path("")).output();
    Run::from(output.unwrap()).is("JE", "rustc").has(3, &[json!({"score": null})]);
}

#[test]
fn neither_the_program_nor_its_compiler_can_read_the_answer() {
    let desk = desk();
    let answer = desk.path("p/1.ans").display().to_string();
    desk.cases("p", &[(&format!("read {answer}"), "the-secret\n")]);
    desk.write("quote.rs", format!("fn main() {{ print!(include_str!({answer:?})) }}"));
    for (program, verdict) in [("obedient.rs", "RTE"), ("quote.rs", "CE")] {
        desk.run(&format!("grade p {program} --json --no-isolation")).is("AC", "");
        assert!(
            !desk
                .run(&format!("grade p {program} --json"))
                .is(verdict, "")
                .out
                .contains("the-secret")
        );
    }
}

#[test]
fn nothing_runs_without_isolation_unless_it_is_waived() {
    let desk = desk();
    let run = desk.run("grade add right.rs --sandbox none");
    assert!(
        run.status == 3 && run.err.contains("--no-isolation") && run.err.contains("WSL2"),
        "{run:?}"
    );
    desk.run("grade add right.rs --no-isolation --json").has(0, &[json!({"isolation": "none"})]);
}

#[test]
fn every_case_runs_unless_told_otherwise_with_any_number_of_jobs() {
    let desk = desk();
    desk.cases("p", &[("say 1", "1"), ("say 0", "2"), ("fail 3", "3"), ("say 4", "4")]);
    for jobs in [1, 4] {
        let grade = |flags| desk.run(&format!("grade p obedient.rs --json --jobs {jobs}{flags}"));
        assert_eq!(grade("").is("WA", "2: ").each_case("verdict"), "AC|WA|RTE|AC");
        let cut_short = grade(" --fail-fast");
        assert_eq!([cut_short.each_case("verdict"), cut_short.each("score")], ["AC|WA", "25.0"]);
        assert_eq!(grade(" --case 4 --case 1").is("AC", "").each_case("name"), "1|4");
    }
    desk.run("grade p obedient.rs --case 5").is_refused("no case `5`");
}

#[test]
fn a_source_may_come_from_standard_input() {
    desk().pipe(RIGHT, "grade add - --language rust --json").is("AC", "");
}

#[test]
fn wrong_calls_are_refused() {
    let desk = desk();
    desk.write("notes.txt", "");
    for (arguments, message) in [
        ("grade nowhere right.rs", "nowhere: no such problem"),
        ("grade add nowhere.rs", "nowhere.rs: "),
        ("grade add notes.txt", "--language"),
        ("grade add right.rs --language rsut", "rust"),
        ("grade add right.rs --time-limit -1", "expected seconds"),
        ("grade add right.rs --time-limit nan", "expected seconds"),
        ("grade add right.rs --jobs 0", "from 1"),
        ("grade add right.rs --roster notes.txt", "--roster"),
        ("grade add", "SUBMISSION"),
    ] {
        desk.run(arguments).is_refused(message);
    }
}

#[test]
fn a_contestants_control_bytes_do_not_reach_the_terminal() {
    let run = desk().cases("p", &[("say \x1b[2Jgone", "3")]).run("grade p obedient.rs");
    assert!(run.out.contains(r"\x1b[2Jgone") && !run.out.contains('\x1b'), "{run:?}");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = desk();
    let run = Run::from(desk.command(BINARY, "list").stdout(writer).output().unwrap());
    assert_eq!((run.status, &*run.err), (141, ""));
}
