//! `--csv`, `--html` and `--record`.

mod closed_pipe;
mod feedback;

use std::collections::HashMap;

use serde_json::Value;

use crate::judge::{RIGHT, WRONG, desk};
use crate::support::Desk;

const MARKUP: &str = "<script>alert(1)</script>";

fn class() -> Desk {
    let desk = desk();
    desk.write("class/élève, un.rs", RIGHT).write("class/second.rs", WRONG);
    desk.write("class/=1+1.rs", format!("fn main() {{ println!({MARKUP:?}) }}"));
    desk
}

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_spreadsheet_is_marked_as_utf8_and_holds_no_formula() {
    let desk = class();
    desk.write("roster.csv", "name,id\nSecond,22\n@Absent,-1\n");
    assert_eq!(
        desk.run("grade add --each class --roster roster.csv --csv class/grades.csv").status,
        0
    );
    let text = desk.read("class/grades.csv");
    assert!(text.starts_with('\u{feff}') && text.ends_with("\r\n"));
    let column =
        |name| rows(&text).iter().map(|row| row[name].clone()).collect::<Vec<String>>().join("|");
    assert_eq!(column("submission"), "'=1+1.rs|second.rs|élève, un.rs|'@Absent");
    assert_eq!([column("id"), column("handed_in")], ["|22||'-1", "yes|yes|yes|no"]);
    assert_eq!([column("points"), column("cases_passed")], ["0|50|100|0", "0|1|2|0"]);
    assert!(
        column("first_failure").contains("|2: line 1, token 1: expected `-3`, found `13`||nothing")
    );
    assert_eq!(desk.run("grade add --each class --csv class/grades.csv --json").json().len(), 3);
}

#[test]
fn a_puzzles_rows_carry_its_costs() {
    let desk = desk();
    let run = desk
        .write("mine", "[-5 5 5]")
        .run("grade sokoban-cody --case sample/1 --outputs mine --csv -");
    let row = &rows(&run.out)[0];
    assert_eq!(
        ["points", "cost", "moves", "pushes"].map(|name| &*row[name]),
        ["50", "4", "3", "1"]
    );
}

#[test]
fn the_page_stands_alone_and_keeps_a_contestants_text_as_text() {
    let desk = class();
    assert_eq!(desk.run("grade add --each class --html out/page.html").status, 0);
    let page = desk.read("out/page.html");
    for part in [
        "élève, un",
        "- expected 1 | -3\n+ output   1 | 13",
        "alert(1)",
        "href=\"#p2-2\"",
        "id=\"p2-2\"",
    ] {
        assert!(page.contains(part), "{part}");
    }
    for part in [MARKUP, " src=", "<link", "href=\"http", "url("] {
        assert!(!page.contains(part), "{part}");
    }
}

#[test]
fn a_record_holds_one_persons_work_even_when_results_are_reused() {
    let desk = class();
    desk.write("add/gridjudge.yaml", "checker: tokens ignore_case").run("grade add --each class");
    assert_eq!(
        desk.run("grade add --each class --record records --reveal all --json").each("reused"),
        "true|true|true"
    );
    let files = desk.snapshot("records/second.rs");
    let names =
        ["feedback.html", "outputs/1.out", "outputs/2.out", "record.json", "source/second.rs"];
    assert_eq!(files.keys().collect::<Vec<_>>(), names);
    assert_eq!([&files["outputs/2.out"], &files["source/second.rs"]], ["13\n", WRONG]);
    let record: Value = serde_json::from_str(&files["record.json"]).unwrap();
    assert_eq!(
        (&record["version"], &record["result"]["limits"]["memory_mib"]),
        (&1.into(), &1024.into())
    );
    // Appeals compare hashes across releases.
    assert_eq!(
        record["problem_hash"],
        "602de21876a6e8de748e0fad7e2093b9420b2cbe5dcbc5a76c6bbd9ba7ea3863"
    );
    let page = &files["feedback.html"];
    assert!(
        page.contains("+ output   1 | 13") && !page.contains("élève") && !page.contains("alert")
    );
}

#[test]
fn a_record_is_never_lost_to_a_later_run() {
    let desk = class();
    desk.write("records/second.rs/notes.txt", "the teacher's own");
    let keep = || desk.run("grade add --each class --record records");
    keep();
    let first = desk.snapshot("records");
    assert_eq!(first["second.rs (2)/source/second.rs"], WRONG);
    keep();
    assert_eq!(desk.snapshot("records"), first);
    desk.write("class/second.rs", RIGHT);
    assert!(keep().err.contains("replaced 1 record"));
    assert_eq!(desk.read("records/second.rs (2)/source/second.rs"), RIGHT);
    assert_eq!(desk.read("records/.earlier/second.rs (2).1/source/second.rs"), WRONG);
    assert_eq!(desk.read("records/second.rs/notes.txt"), "the teacher's own");
}

#[test]
fn a_large_output_is_recorded_whole() {
    let desk = desk();
    let word = "x".repeat(100_000);
    desk.cases("p", &[(&format!("say {word}"), &word)]).write("class/a.rs", crate::judge::OBEDIENT);
    desk.run("grade p --each class");
    for (folder, reused) in [("one", "false"), ("two", "true")] {
        assert_eq!(
            desk.run(&format!("grade p --each class --record {folder} --json")).each("reused"),
            reused
        );
        assert_eq!(desk.read(&format!("{folder}/a.rs/outputs/1.out")).trim_end(), word);
    }
}

#[test]
fn a_bad_destination_is_refused_before_any_grading() {
    let desk = desk();
    for (flags, message) in [
        ("--csv add", "this is a folder"),
        ("--csv right.rs", "would be overwritten"),
        ("--html wrong.rs/page.html", "cannot be written"),
        ("--record wrong.rs", "cannot be written"),
        ("--csv same --html same", "one place"),
        ("--csv - --json", "one place"),
    ] {
        desk.run(&format!("grade add right.rs {flags}")).is_refused(message);
    }
    assert_eq!(desk.read("right.rs"), RIGHT);
}
