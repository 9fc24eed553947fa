//! The text checkers, through `check`.

use std::fs;

use serde_json::{Value, json};

use crate::judge::{desk, utf16};
use crate::support::{Desk, Run, in_repository};

fn check(checker: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Run {
    let desk = Desk::empty();
    desk.write("p/problem.yaml", "")
        .write("p/gridjudge.yaml", format!("checker: {checker}"))
        .write("p/1.in", "");
    desk.write("p/1.ans", answer).write("output", output).run("check p p/1.in output --json")
}

#[test]
fn the_edges_give_their_verdicts() {
    for line in include_str!("../fixtures/edges.jsonl").lines() {
        let edge: Value = serde_json::from_str(line).unwrap();
        let [flags, answer, output, verdict] =
            ["flags", "answer", "output", "verdict"].map(|field| edge[field].as_str().unwrap());
        assert_eq!(
            check(&format!("tokens {flags}"), answer, output).each("verdict"),
            verdict,
            "{line}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_cases_of_problemtools_give_their_verdicts() {
    let folders = fs::read_dir(in_repository("../shared/comparison/problemtools")).unwrap();
    let folders: Vec<_> =
        folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert_eq!(folders.len(), 24);
    for folder in folders {
        let read = |name| fs::read(folder.join(name)).unwrap_or_default();
        let flags = String::from_utf8(read("args.txt")).unwrap().replace('\n', " ");
        let verdict = if read("expected_exit_code.txt").starts_with(b"42") { "AC" } else { "WA" };
        let run = check(&format!("tokens {flags}"), read("judge.ans"), read("user.out"));
        assert_eq!(run.each("verdict"), verdict, "{folder:?}");
    }
}

#[test]
fn each_checker_minds_what_it_should() {
    for (checker, answer, output, verdict) in [
        ("tokens", "Yes 1", "yES\n\n1 ", "AC"),
        ("tokens", "1 2", "12", "WA"),
        ("tokens", "1", "1 2", "WA"),
        ("tokens", "1.0", "1", "WA"),
        ("tokens case_sensitive", "Yes", "yes", "WA"),
        ("tokens space_change_sensitive", "1 2\n", "1  2\n", "WA"),
        ("tokens space_change_sensitive", "a 2\n", "A 2\n", "AC"),
        ("tokens float_absolute_tolerance 0.5", "100", "1.005e2", "AC"),
        ("tokens float_absolute_tolerance 0.5", "100", "100.5000000000000000001", "WA"),
        ("tokens float_relative_tolerance 0.01", "-100", "-101", "AC"),
        ("tokens float_relative_tolerance 0.01", "0", "1e-9", "WA"),
        ("lines", "a b\nc\n", "a b  \nc\n\n", "AC"),
        ("lines", "a b\nc\n", "a\nb c\n", "WA"),
        ("lines", "a\n", " a\n", "WA"),
        ("exact", "a\n", "a\n", "AC"),
        ("exact", "a\n", "a", "WA"),
    ] {
        assert_eq!(
            check(checker, answer, output).each("verdict"),
            verdict,
            "{checker}: {output:?}"
        );
    }
}

#[test]
fn letter_case_counts_outside_packages_unless_it_is_waived() {
    let desk = desk();
    desk.cases("p", &[("say hello", "HELLO")])
        .run("grade p obedient.rs --json")
        .is("WA", "`ignore_case`");
    desk.write("p/gridjudge.yaml", "checker: tokens float_tolerance 1")
        .run("grade p obedient.rs --json")
        .is("WA", "");
    desk.write("p/gridjudge.yaml", "checker: tokens ignore_case")
        .run("grade p obedient.rs --json")
        .is("AC", "");
    desk.cases("q/data/secret", &[("say hello", "HELLO")])
        .run("grade q obedient.rs --json")
        .is("AC", "");
}

#[test]
fn files_as_editors_save_them_are_like_clean_ones() {
    check("exact", utf16("é 3\r\n"), "é 3\n").is("AC", "");
    check("exact", "3\n", "\u{feff}3\r\n").is("AC", "");
    check("exact\nraw: true", "3\r\n", "3\n").is("WA", r"\r");
}

#[test]
fn a_difference_far_into_a_long_text_is_shown_briefly() {
    let answer: String = (0..200_000).map(|number| format!("{number}\n")).collect();
    let run = check("tokens", &answer, answer.replace("\n150000\n", "\n15000O\n"));
    assert!(run.is("WA", "+ output   150001 | 15000O").out.len() < 1000);
    check("tokens", &answer, answer.replace('\n', " \t")).is("AC", "");
}

#[test]
fn the_answer_is_the_flags_else_the_neighbours_else_the_references() {
    let desk = desk();
    desk.write("add/gridjudge.yaml", "reference: ../right.rs").write("new.in", "20 1\n");
    desk.pipe("21", "check add new.in - --json")
        .has(0, &[json!({"verdict": "AC", "score": 100.0})]);
    desk.write("new.ans", "22").pipe("21", "check add new.in --json").is("WA", "`22`");
    desk.write("other", "23").pipe("21", "check add new.in --answer other --json").is("WA", "`23`");
}

#[test]
fn an_output_is_never_its_own_answer() {
    let desk = desk();
    desk.write("new.in", "1 1")
        .write("new.out", "3")
        .run("check add new.in new.out")
        .is_refused("--answer");
}
