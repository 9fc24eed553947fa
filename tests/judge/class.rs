//! `grade --each` on what course systems export.

mod names;

use serde_json::json;

use crate::judge::{RIGHT, WRONG, desk};
use crate::support::{BINARY, Run, zipped};

const MAIN: &str = "mod part;\nfn main() { part::main() }";

fn part(source: &str) -> String {
    source.replace("fn main", "pub fn main")
}

#[test]
fn every_kind_of_entry_gets_a_row_and_the_rest_go_on() {
    let desk = desk();
    let nested = zipped(&[("inner.zip", &zipped(&[("a.rs", RIGHT.as_bytes())]))]);
    let files: [(&str, &[u8]); 11] = [
        ("1 élève ü.rs", RIGHT.as_bytes()),
        ("2 folder/week 3/sol.rs", WRONG.as_bytes()),
        ("2 folder/week 3/notes.docx", b"\0"),
        ("2 folder/old.zip", &zipped(&[("main.rs", RIGHT.as_bytes())])),
        ("3.zip", &zipped(&[("work/sol.rs", RIGHT.as_bytes()), ("__MACOSX/work/._sol.rs", b"\0")])),
        ("4/upload.zip", &nested),
        ("5.zip", b"not a zip"),
        ("6.pdf", b"%PDF"),
        ("7/notes.txt", b""),
        ("10.rs", b"?"),
        (".DS_Store", b"\0"),
    ];
    let wrapped: Vec<String> = files.iter().map(|(name, _)| format!("class/{name}")).collect();
    let wrapped: Vec<(&str, &[u8])> =
        wrapped.iter().zip(files).map(|(name, (_, bytes))| (&**name, bytes)).collect();
    wrapped.iter().for_each(|(name, bytes)| _ = desk.write(name, bytes));
    desk.write("class.zip", zipped(&wrapped));
    for class in ["class", "class.zip"] {
        let run = desk.run(&format!("grade add --each {class} --json"));
        assert_eq!(run.status, 0);
        assert_eq!(run.each("submission"), "1 élève ü.rs|2 folder|3.zip|4|5.zip|6.pdf|7|10.rs");
        assert_eq!(run.each("verdict"), "AC|WA|AC|AC|CE|CE|CE|CE");
        let reasons = [
            "not a readable zip",
            "6.pdf is in no known language",
            "no source file",
            "the source does not",
        ];
        for (row, reason) in run.json()[4..].iter().zip(reasons) {
            assert!(row["message"].as_str().unwrap().starts_with(reason), "{row}");
        }
    }
}

#[test]
fn canvas_files_are_grouped_by_student_under_their_own_names() {
    let desk = desk();
    desk.write("class/first_101_5001_main-2.rs", MAIN)
        .write("class/first_101_5002_part-1.rs", part(RIGHT));
    desk.write("class/second_LATE_102_5003_sol.rs", RIGHT)
        .write("class/second_LATE_102_5004_sol-1.rs", WRONG);
    desk.write("class/second_103_5005_work.zip", zipped(&[("a.rs", RIGHT.as_bytes())]));
    desk.write("class/third_104_text.html", "<p>");
    let run = desk.run("grade add --each class --json");
    assert_eq!(run.each("submission"), "first|second (103)|second (102)|third");
    assert_eq!([run.each("id"), run.each("verdict")], ["101|103|102|104", "AC|AC|WA|CE"]);
}

#[test]
fn names_that_only_look_like_an_export_stay_apart() {
    for (names, flags) in [
        (["cs_101_20261001_a.txt", "cs_101_20261002_a.txt"], ""),
        (["20261201_093012_one.txt", "20261201_101500_two.txt"], ""),
        (["week3_2026_101_one.txt", "week3_2026_102_two.txt"], ""),
        (["cs_101_901_one.txt", "cs_101_902_two.txt"], " --no-grouping"),
    ] {
        let desk = desk();
        names.iter().for_each(|name| _ = desk.write(&format!("class/{name}"), "3"));
        let run = desk.run(&format!("grade add --outputs --case 1 --each class --json{flags}"));
        assert_eq!(run.each("submission"), names.join("|"));
    }
}

#[test]
fn a_note_beside_a_wrapped_class_does_not_hide_it() {
    let files: [(&str, &[u8]); 3] = [("README.txt", b""), ("all/a.txt", b"3"), ("all/b.txt", b"4")];
    let run = desk()
        .write("c.zip", zipped(&files))
        .run("grade add --outputs --case 1 --each c.zip --json");
    assert_eq!(run.each("verdict"), "AC|WA");
}

#[test]
fn of_several_files_for_a_case_only_the_persons_own_output_counts() {
    let desk = desk();
    for (name, text) in [
        ("a/1/expected.txt", "3"),
        ("a/1/output.txt", "9"),
        ("b/input/1.txt", "1 2"),
        ("b/output/1.txt", "3"),
        ("c/draft/1.out", "9"),
        ("c/final/1.out", "3"),
        ("d/1.sol", "3"),
        ("d/1.txt", "notes"),
    ] {
        desk.write(&format!("class/{name}"), text);
    }
    let run = desk.run("grade add --outputs --case 1 --each class --json");
    assert_eq!(run.each("verdict"), "WA|AC|CE|AC");
}

#[test]
fn a_report_does_not_overwrite_a_source_or_an_answer() {
    let desk = desk();
    desk.write("class/a.rs", RIGHT)
        .write("class/b.rs", RIGHT)
        .run("grade add --each class --html class/a.rs")
        .is_refused("overwritten");
    desk.run("grade add right.rs --csv add/1.ans").is_refused("overwritten");
}

#[test]
fn moodle_files_and_folders_are_grouped_by_student() {
    let desk = desk();
    desk.write("class/Élève A_11_assignsubmission_file_main.rs", MAIN);
    desk.write("class/Élève A_11_assignsubmission_file_part.rs", part(RIGHT));
    desk.write("class/Élève B_12_assignsubmission_file_/sol.rs", WRONG);
    desk.write("class/Élève C_13_assignsubmission_file/sol.rs", RIGHT);
    desk.write("class/Élève C_13_assignsubmission_onlinetext/onlinetext.html", "<p>");
    let run = desk.run("grade add --each class --json");
    assert_eq!([run.each("name"), run.each("verdict")], ["Élève A|Élève B|Élève C", "AC|WA|AC"]);
}

#[test]
fn a_class_may_hand_in_answers() {
    let desk = desk();
    desk.write("class/a/1.out", "3").write("class/a/2.out", "-3").write("class/c/essay.pdf", "");
    desk.write("class/b.zip", zipped(&[("1.txt", b"3"), ("2.txt", b"3")]));
    assert_eq!(desk.run("grade add --outputs --each class --json").each("score"), "100.0|50.0|0.0");
}

#[cfg(unix)]
#[test]
fn a_link_in_a_submission_leads_nowhere() {
    let desk = desk();
    desk.write("class/a/2.out", "0");
    std::os::unix::fs::symlink(desk.path("add/1.ans"), desk.path("class/a/1.out")).unwrap();
    desk.run("grade add --outputs --each class --json").has(0, &[json!({"score": 0.0})]);
}

#[test]
fn only_a_judge_error_changes_the_exit_status() {
    let desk = desk();
    desk.write("class/a.rs", RIGHT).write("class/b.pdf", "");
    let output =
        desk.command(BINARY, "grade add --each class --json").env("PATH", desk.path("")).output();
    Run::from(output.unwrap()).has(3, &[json!({"verdict": "JE"}), json!({"verdict": "CE"})]);
}

#[test]
fn what_is_no_class_is_refused() {
    let desk = desk();
    desk.write("empty/.keep", "").run("grade add --each empty").is_refused("no submission");
    desk.run("grade add --each right.rs").is_refused("a folder or a zip");
    desk.run("grade add --each nowhere").is_refused("nowhere: ");
}

#[test]
fn the_table_has_a_line_for_each_and_a_sum() {
    let desk = desk();
    let run =
        desk.write("class/a.rs", RIGHT).write("class/b.rs", WRONG).run("grade add --each class");
    let lines: Vec<Vec<&str>> =
        run.out.lines().map(|line| line.split_whitespace().take(4).collect()).collect();
    assert_eq!(
        lines[3..],
        [["a.rs", "AC", "100", "2/2"], ["b.rs", "WA", "50", "1/2"], ["1", "AC,", "1", "WA"]]
    );
}
