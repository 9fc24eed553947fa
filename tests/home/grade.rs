//! What `grade` shows of a failure, and its flags for trying things.

use crate::formats::{printing, program};
use crate::support::Desk;

#[test]
fn a_failure_shows_the_input_the_difference_and_standard_error() {
    let desk = Desk::empty();
    desk.cases("p", &[("19 23\n", "42\n")])
        .write("a.c", program(r#"fputs("thinking\n", stderr); puts("41");"#));
    let out = desk.run("grade p a.c").out;
    assert!(
        ["- expected 1 | 42", "standard error:\n        thinking", "input:\n        19 23"]
            .iter()
            .all(|part| out.contains(part)),
        "{out}"
    );
}

#[test]
fn rounding_is_named_and_a_tolerance_accepts_it() {
    let desk = Desk::empty();
    desk.cases("p", &[("", "yes 0.3333333 1000000\n")]);
    let graded = |output: &str, flags: &str| {
        desk.write("1.out", output).run(&format!("grade p --outputs 1.out --json{flags}"))
    };
    graded("yes 0.333333 1000000", "")
        .is("WA", "only rounding differs, so `grade --tolerance 1e-6`");
    graded("yes 0.333333 1000000", " --tolerance 1e-6").is("AC", "");
    graded("yes 0.333 1000000", " --tolerance 1e-6").is("WA", "outside the tolerance");
    for output in [
        "yes 0.3333333 1000001",
        "yes 0.4 1000000",
        "no 0.333333 1000000",
        "YES 0.333333 1000000",
        "yes 0.333333",
    ] {
        assert!(!graded(output, "").is("WA", "").out.contains("rounding"), "{output}");
    }
    graded("", " --tolerance -1").is_refused("a number from 0");
    desk.write("p/gridjudge.yaml", "checker: exact\n");
    graded("", " --tolerance 1e-6").is_refused("checker is `exact`");
}

#[test]
fn an_input_without_an_answer_is_run_beside_the_others_if_that_is_asked_for() {
    let desk = Desk::empty();
    desk.cases("p", &[("1 2\n", "3\n")])
        .write("p/mine.in", "40 2\n")
        .write("a.c", printing("a + b"));
    desk.run("grade p a.c").is_refused("--run-unanswered");
    let run = desk.run("grade p a.c --run-unanswered");
    assert!(
        run.status == 0
            && run.out.contains("1 of 1 case")
            && run.out.contains("output:\n        42"),
        "{run:#?}"
    );
    desk.write("p/gridjudge.yaml", "run_unanswered: true\n").write("class/ann.c", desk.read("a.c"));
    assert_eq!(desk.run("grade p a.c --json").is("AC", "").each_case("name"), "1");
    desk.run("grade p --each class").is_refused("has no answer");
}

#[test]
fn debug_checks_rusts_arithmetic() {
    let desk = Desk::empty();
    desk.cases("p", &[("", "0\n")])
        .write("a.rs", r#"fn main() { println!("{}", std::hint::black_box(255_u8) + 1); }"#);
    desk.run("grade p a.rs --json").is("AC", "");
    desk.run("grade p a.rs --debug --json").is("RTE", "overflow");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root, user namespaces, Landlock, and g++ with its sanitizers"]
fn the_sanitizers_work_in_every_tier() {
    let source = r#"#include <cstdio>
#include <thread>
#include <vector>
int main() {
    int kind, *block = new int[2]{};
    std::thread([&] { std::scanf("%d", &kind); }).join();
    std::vector<int> numbers(1);
    if (kind == 1) kind = (delete[] block, block[1]);
    else if (kind == 2) kind += 2147483647;
    else if (kind == 3) kind = numbers[1];
    std::printf("%d\n", kind);
}"#;
    crate::sandbox::trial::in_every_mode(|trial| {
        trial
            .desk
            .cases("faults", &[("0", "0"), ("1", ""), ("2", ""), ("3", "")])
            .write("a.cpp", source);
        let run = crate::support::Run::from(
            trial.command("grade faults a.cpp --debug --json").output().unwrap(),
        );
        assert_eq!(run.each_case("verdict"), "AC|RTE|RTE|RTE", "{run:#?}");
        let details = run.each_case("detail");
        let said = [
            "heap-use-after-free",
            "a.cpp:8",
            "runtime error: signed integer overflow",
            "out-of-bounds index 1",
        ];
        assert!(said.iter().all(|part| details.contains(part)), "{details}");
    });
}
