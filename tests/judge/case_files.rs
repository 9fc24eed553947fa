//! A file that looks like part of a case is used or refused, and a run sees one state of it.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::judge::{RIGHT, WRONG, desk};
use crate::support::BINARY;

#[test]
fn cases_may_be_named_in_different_ways_side_by_side() {
    let desk = desk();
    for folder in ["p", "q/data/secret"] {
        desk.cases(folder, &[("1 2", "3")]);
        desk.write(&format!("{folder}/2.in.txt"), "5 -8")
            .write(&format!("{folder}/2.ans.txt"), "-3");
        let run = desk.run(&format!("grade {} wrong.rs --json", &folder[..1]));
        assert_eq!(run.each_case("verdict"), "AC|WA");
    }
}

#[test]
fn a_stray_part_of_a_case_is_refused_by_name() {
    for (files, message) in [
        (&["p/3.ans"][..], "3.ans: this looks like part of a case"),
        (&["p/3.inn", "p/3.out"], "3.out: this looks like"),
        (&["p/test3.txt", "p/answer3.txt"], "answer3.txt: this looks like"),
        (&["p/3.in.gz", "p/3.ans.gz"], "3.ans.gz: this looks like"),
        (&["p/in3.txt"], "case 3 has no answer file"),
        (&["p/1.sol"], "either could be the answer of case 1"),
        (&["q/data/secret/in2.txt", "q/data/secret/out2.txt"], "in2.txt: this looks like"),
        (&["q/data/hidden/2.in", "q/data/hidden/2.ans"], "hidden/2.in: this looks like"),
        (&["q/tests/2.in", "q/tests/2.ans"], "tests/2.in: this looks like"),
        (&["q/2.in", "q/2.ans"], "q/2.in: this looks like"),
        (&["q/data/secret/testdata.yml"], "must be called testdata.yaml"),
    ] {
        let desk = desk();
        desk.cases("p", &[("1 2", "3")]).cases("q/data/secret", &[("1 2", "3")]);
        files.iter().for_each(|name| _ = desk.write(name, "7"));
        desk.run(&format!("grade {} right.rs", &files[0][..1])).is_refused(message);
    }
}

#[test]
fn notes_programs_and_own_outputs_are_no_cases() {
    let desk = desk();
    for name in
        ["a.out", "mine.out", "input_format.txt", "read_input2.py", "1.in.bak", "problem.txt"]
    {
        desk.write(&format!("add/{name}"), "7");
    }
    assert_eq!(desk.run("grade add right.rs --json").is("AC", "").each_case("name"), "1|2");
}

#[test]
fn bytes_that_a_right_program_would_fail_on_are_the_problems_error() {
    for (name, bytes, cause) in [
        ("2.in", &b"5\r-8\r"[..], "2.in: line 1: a carriage return"),
        ("2.ans", b"1\ncaf\xe9\n", "2.ans: line 2: text in another encoding than UTF-8"),
        ("2.in", b"5\0 \08\0", "UTF-16 without a byte-order mark"),
        ("2.ans", b"-3\n\x1a", "end-of-file mark"),
    ] {
        let desk = desk();
        desk.write(&format!("add/{name}"), bytes).run("grade add right.rs").is_refused(cause);
        if name.ends_with(".in") {
            desk.run("regen add --reference right.rs").is_refused(cause);
        }
        let raw = desk.write("add/gridjudge.yaml", "raw: true").run("grade add right.rs --json");
        assert!(raw.each_case("verdict").starts_with("AC|"));
    }
}

#[test]
fn the_output_limit_leaves_room_for_the_answers() {
    let desk = desk();
    desk.cases("p", &[("", &"y".repeat(10 << 20))]);
    desk.write("long.rs", "fn main() { println!(\"{}\", \"y\".repeat(10 << 20)) }");
    desk.run("grade p long.rs --json").is("AC", "");
    desk.run("grade p long.rs --json --output-limit 9")
        .is_refused("larger than the output limit of 9 MiB");
    desk.write("p/gridjudge.yaml", "output_limit: 8")
        .run("grade p long.rs")
        .is_refused("1.ans: this answer is larger");
}

#[test]
fn an_edit_during_a_run_changes_no_verdict_and_is_not_cached() {
    let desk = desk();
    let slow = |source: &str| {
        source.replacen(
            "fn main() {",
            "fn main() { std::thread::sleep(std::time::Duration::from_millis(300));",
            1,
        )
    };
    desk.write("class/a.rs", WRONG)
        .write("class/b.rs", slow(RIGHT))
        .write("class/c.rs", slow(WRONG));
    let grade = "grade add --each class --jobs 1 --json";
    let mut child = desk.command(BINARY, grade).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("a.rs"));
    desk.write("add/1.ans", "99");
    let scores =
        Vec::from_iter(lines.map(|line| {
            serde_json::from_str::<serde_json::Value>(&line).unwrap()["score"].clone()
        }));
    assert!(child.wait().unwrap().success());
    assert_eq!(scores, [100.0, 50.0]);
    let again = [50.0, 100.0, 50.0].map(|score| json!({"score": score, "reused": true}));
    desk.write("add/1.ans", "3\n").run(grade).has(0, &again);
}
