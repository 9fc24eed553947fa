//! The problems inside the binary.

use std::fs;

use serde_json::json;

use crate::support::{Desk, in_repository};

const PROBLEMS: [&str; 8] =
    ["average", "guess", "klotski", "klotski-moves", "rush-hour", "sokoban", "sokoban-cody", "sum"];

fn examples(problem: &str, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(in_repository(&format!("problems/{problem}/submissions/{folder}")));
    let paths: Vec<_> =
        entries.unwrap().map(|entry| entry.unwrap().path().display().to_string()).collect();
    assert!(!paths.is_empty());
    paths
}

fn grade(problem: &str, path: &str, flags: &str) -> crate::support::Run {
    let desk = Desk::empty();
    let mut command =
        desk.command(crate::support::BINARY, &format!("grade {problem} --json{flags}"));
    command.arg(path).output().unwrap().into()
}

#[test]
fn they_are_listed_from_any_folder() {
    let run = Desk::empty().run("list --json");
    assert_eq!(run.each("problem"), PROBLEMS.join("|"));
    assert!(run.json()[2..].iter().all(|problem| problem["cases"].as_u64().unwrap() >= 22));
}

#[test]
fn the_rust_examples_earn_full_points() {
    for problem in PROBLEMS {
        let path =
            examples(problem, "accepted").into_iter().find(|path| path.ends_with(".rs")).unwrap();
        grade(problem, &path, "").has(0, &[json!({"verdict": "AC", "score": 100.0})]);
    }
}

#[test]
#[ignore = "needs every language's toolchain"]
fn the_quick_ones_pass_their_audit_with_every_example_run() {
    for problem in ["average", "guess", "sum"] {
        let run = Desk::empty().run(&format!("verify {problem} --json"));
        let found = &run.has(0, &[json!({"errors": []})]).json()[0];
        let examples = found["submissions"].as_array().unwrap();
        assert!(
            examples.len() >= 4 && examples.iter().all(|example| example["as_expected"] == true),
            "{found}"
        );
    }
}

/// An audit would wait for the slow examples on every case.
#[test]
#[ignore = "needs every language's toolchain"]
fn every_puzzle_example_gets_its_folders_verdict() {
    for problem in &PROBLEMS[2..7] {
        for (folder, verdict) in
            [("accepted", "AC"), ("wrong_answer", "WA"), ("time_limit_exceeded", "TLE")]
        {
            for path in examples(problem, folder) {
                assert_eq!(
                    grade(problem, &path, " --fail-fast").each("verdict"),
                    verdict,
                    "{path}"
                );
            }
        }
    }
}
