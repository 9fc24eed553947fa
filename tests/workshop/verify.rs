//! `verify`: each fault is planted in a sound problem.

use serde_json::json;

use crate::support::{Desk, Run};
use crate::workshop::package;

const RIGHT: &str = include_str!("../../problems/sum/submissions/accepted/sum.rs");
const WRONG: &str = include_str!("../../problems/sum/submissions/wrong_answer/no_sign.rs");
const METADATA: &str = "problem_format_version: 2025-09\nname: Sum\nuuid: 1\n";
const VALIDATOR: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let is_valid = text.split_whitespace().map(|n| n.parse::<i8>().is_ok()).eq([true; 2]);
    std::process::exit(if is_valid { 42 } else { 43 })
}"#;

fn sound() -> Desk {
    let desk = package(
        METADATA,
        &[("sample/1", "1 2", "3"), ("secret/1", "5 -8", "-3"), ("secret/2", "4 4", "8")],
    );
    desk.write("p/statement/problem.en.md", "Add.").write("p/input_validators/v.rs", VALIDATOR);
    desk.write("p/submissions/accepted/a.rs", RIGHT)
        .write("p/submissions/wrong_answer/w.rs", WRONG);
    desk
}

/// Plants each file in turn, and expects the finding. The builds stay cached between them.
fn finds(kind: &str, status: i32, faults: &[(&[(&str, &str)], &str)]) {
    let desk = sound();
    let clean = desk.snapshot("p");
    for (files, finding) in faults {
        files.iter().for_each(|(name, text)| _ = desk.write(&format!("p/{name}"), text));
        let run = desk.run("verify p --json");
        assert!(run.status == status && run.each(kind).contains(finding), "{finding}: {run:#?}");
        std::fs::remove_dir_all(desk.path("p")).unwrap();
        clean.iter().for_each(|(name, text)| _ = desk.write(&format!("p/{name}"), text));
    }
}

#[test]
fn a_sound_problem_has_no_finding_and_a_table() {
    let desk = sound();
    let run = desk.run("verify p --json");
    run.has(0, &[json!({"problem": "p", "errors": [], "warnings": [], "time_limit": 1.0})]);
    let wrong = &run.json()[0]["submissions"][1];
    assert_eq!(
        [&wrong["submission"], &wrong["expected"], &wrong["verdict"]],
        ["wrong_answer/w.rs", "WA", "WA"]
    );
    assert!(desk.run("verify p").out.contains("  . W.\n"));
}

#[test]
fn errors_are_found() {
    let checker = |body: &str| {
        format!(
            "fn main() {{ let _ = std::io::read_to_string(std::io::stdin()); std::process::exit({body}) }}"
        )
    };
    finds(
        "errors",
        1,
        &[
            (&[("data/secret/3.in", "1 1\n")], "secret/3: a file of the case is missing"),
            (&[("data/secret/2.in", "4 400\n")], "secret/2: the input is invalid"),
            (&[("data/secret/2.ans", "9\n")], "accepted/a.rs: secret/2 is WA"),
            (
                &[
                    ("data/secret/2.ans", "9\n"),
                    ("gridjudge.yaml", "reference: submissions/accepted/a.rs"),
                ],
                "secret/2: stale",
            ),
            (&[("data/invalid_input/1.in", "1 2\n")], "no validator rejects it"),
            (
                &[
                    ("data/invalid_output/1.in", "1 2"),
                    ("data/invalid_output/1.ans", "3"),
                    ("data/invalid_output/1.out", "3"),
                ],
                "does not reject",
            ),
            (&[("submissions/wrong_answer/r.rs", RIGHT)], "some case must be WA"),
            (&[("submissions/time_limit_exceeded/w.rs", WRONG)], "may only be AC or TLE"),
            (&[("submissions/rejected/c.rs", "?")], "rejected/c.rs: CE"),
            (&[("submissions/partially_accepted/r.rs", RIGHT)], "some points but not all"),
            (
                &[("submissions/submissions.yaml", "'*/{w,x}.rs': {secret/1: {permitted: [AC]}}")],
                "secret/1 is WA",
            ),
            (
                &[("submissions/submissions.yaml", "wrong_answer: {score: [60, 70]}")],
                "and earns 50",
            ),
            (&[("statement/problem.en.md", "![](lost.png)")], "the picture lost.png"),
            (&[("input_validators/v.rs", "?")], "does not compile"),
            (&[("output_validator/c.rs", &checker("42"))], "the checker accepts random words"),
            (&[("output_validator/c.rs", &checker("43"))], "the checker rejects the stored answer"),
            (&[("output_validator/c.rs", &checker("1"))], "on binary garbage"),
            (&[("input_validators/v.viva", "INT(0,1)")], "v.viva cannot run here"),
            (&[("data/secret/2.in", "4\r4\r")], "a carriage return"),
        ],
    );
}

#[test]
fn warnings_are_found_and_do_not_fail_it() {
    finds(
        "warnings",
        0,
        &[
            (&[("statement/problem.en.md", "$\\nosuch$")], "is shown as written"),
            (&[("data/secret/2.in", "\u{feff}4 4\n")], "2.in: the file has a byte-order mark"),
            (&[("data/secret/2.ans", "8\r\n")], "2.ans: the file has carriage returns"),
            (
                &[("data/secret/3.in", "4 4\n"), ("data/secret/3.ans", "8\n")],
                "secret/3 (as secret/2): a duplicate",
            ),
            (
                &[("data/secret/10.in", "0 0\n"), ("data/secret/10.ans", "0\n")],
                "secret/10 runs before secret/2",
            ),
            (
                &[("problem.yaml", "problem_format_version: 2025-09\nautor: x")],
                "does not define `autor`",
            ),
            (&[("problem.yaml", "problem_format_version: 2025-09")], "has no `uuid`"),
            (&[("problem.yaml", "limits: {patience: 3}")], "the limit `patience`"),
            (&[("submissions/accepted/a.swift", "")], "accepted/a.swift: not run"),
            (&[("submissions/odd/r.rs", RIGHT)], "promises no verdict"),
        ],
    );
}

#[test]
fn a_validator_finds_its_cases_files() {
    let desk = package(METADATA, &[("secret/1", "", "")]);
    desk.write("p/data/secret/1.files/own", "42");
    desk.write("p/input_validators/v.rs", "fn main() { std::process::exit(std::fs::read_to_string(\"own\").unwrap().parse().unwrap()) }");
    desk.run("verify p --json").has(0, &[json!({"errors": []})]);
}

#[test]
fn write_stores_the_derived_limit_once() {
    let desk = sound();
    desk.write("p/problem.yaml", format!("{METADATA}limits: {{time_resolution: 3}}"));
    desk.write("p/gridjudge.yaml", "# kept\nmemory_limit: 99");
    for _ in 0..2 {
        desk.run("verify p --write --json").has(0, &[json!({"time_limit": 3.0})]);
        assert_eq!(desk.read("p/gridjudge.yaml"), "# kept\nmemory_limit: 99\ntime_limit: 3\n");
    }
}

#[test]
fn a_broken_problem_in_a_folder_does_not_hide_the_others() {
    let desk = Desk::empty();
    desk.write("all/a.zip", "no zip").cases("all/b", &[("1\n", "1\n")]);
    for command in ["verify all --json", "regen --check all --json"] {
        let run: Run = desk.run(command);
        assert_eq!((run.status, &*run.each("problem")), (2, "a|b"));
    }
}
