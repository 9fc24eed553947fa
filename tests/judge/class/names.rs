//! The names that Canvas and Moodle give to files, and what else lies in a class's folder.

use serde_json::json;

use super::{MAIN, part};
use crate::judge::{RIGHT, WRONG, desk};
use crate::support::zipped;

const UUID: &str = "3f2b8c1e-9a47-4d65-b0c3-5e7d1a2f4c68";

#[test]
fn a_file_gets_back_the_very_name_that_it_was_uploaded_under() {
    let desk = desk();
    let by_path = |name: &str| format!("#[path = \"{name}\"]\n{MAIN}");
    for (name, text) in [
        ("Ann Lee_11_assignsubmission_file_main.rs", MAIN.replace("part", "_util")),
        ("Ann Lee_11_assignsubmission_file__util.rs", part(RIGHT)),
        ("raybob_102_5001_main-7.rs", MAIN.to_owned()),
        (&format!("raybob_102_5002_part-{UUID}.rs"), part(RIGHT)),
        (&format!("raycy_103_5003_main-1-{UUID}.rs"), MAIN.to_owned()),
        ("raycy_103_5004_part-2-1.rs", part(RIGHT)),
        ("raydi_104_5005_main.rs", by_path("part-1.rs").replace("]\n", "] ")),
        ("raydi_104_5006_part-1.rs", part(RIGHT)),
    ] {
        desk.write(&format!("class/{name}"), text);
    }
    let run = desk.run("grade add --each class --json");
    assert_eq!(
        [run.each("name"), run.each("verdict")],
        ["Ann Lee|raybob|raycy|raydi", "AC|AC|AC|AC"]
    );
}

#[test]
fn a_replaced_upload_is_named_in_every_report_of_that_person() {
    let desk = desk();
    desk.write("class/leeann_101_5001_main.rs", MAIN)
        .write("class/leeann_101_5002_part-7.rs", part(WRONG))
        .write(&format!("class/leeann_101_5003_part-{UUID}.rs"), part(RIGHT))
        .write("class/raybob_102_5004_text.txt", "");
    let said = format!("part-7.rs: replaced by the later upload part-{UUID}.rs");
    let table = desk.run("grade add --each class --csv g.csv --html g.html --record r").out;
    assert!(
        table.lines().any(|line| line.starts_with("leeann") && line.contains(&said)),
        "{table}"
    );
    for report in ["g.csv", "g.html", "r/leeann/feedback.html"] {
        assert!(desk.read(report).contains(&said), "{report}");
    }
    desk.run("grade add --each class --json")
        .has(0, &[json!({"verdict": "AC", "left_out": [said]}), json!({"name": "raybob"})]);
}

#[test]
fn canvas_is_known_by_its_anonymous_names_and_by_short_numbers() {
    for (owners, expected) in [
        (["LATE_anon_aB3xK", "anon_ab3xk"], "aB3xK|ab3xk"),
        (["leeann_7", "raybob_LATE_12"], "7|12"),
    ] {
        let desk = desk();
        for (serial, (owner, second)) in (5..).zip(owners.into_iter().zip(["-3", "0"])) {
            desk.write(&format!("class/{owner}_{serial}1_1.out"), "3");
            desk.write(&format!("class/{owner}_{serial}2_2.out"), second);
        }
        let run = desk.run("grade add --outputs --each class --json");
        assert_eq!([run.each("id"), run.each("verdict")], [expected, "AC|WA"]);
    }
}

#[test]
fn an_answer_keeps_the_number_of_its_case() {
    let desk = desk();
    desk.cases("p/data/secret", &[("1 2", "3")]).write("class/leeann_101_5001_secret-1-2.out", "3");
    desk.write("class/leeann_101_5002_notes.txt", "");
    assert_eq!(desk.run("grade p --outputs --each class --json").each("verdict"), "AC");
}

#[test]
fn the_teachers_own_files_get_no_row_and_are_named() {
    let desk = desk();
    desk.write("class/ann.txt", "3").write("class/bob.md", "3").write("class/report_cy.pdf", "");
    let grade = "grade add --outputs --case 1 --each class --json";
    let first =
        desk.run(&format!("{grade} --csv class/a.csv --html class/b.html --record class/c"));
    desk.write("class/d.jsonl", &first.out).write("class/e.csv", "Full name;Email\nAnn;a@a.test");
    for name in ["README.md", "LICENSE", "Grades-CS101 week 3.xlsx", "notes (1).txt", "x marks.ods"]
    {
        desk.write(&format!("class/{name}"), "3");
    }
    let run = desk.write("class/foxdi_104_5001_data.csv", "name,id\nA,1").run(grade);
    assert_eq!(run.each("submission"), "ann.txt|bob.md|foxdi|report_cy.pdf");
    let strays = "Grades-CS101 week 3.xlsx, LICENSE, README.md, a.csv, b.html, c, d.jsonl, e.csv, notes (1).txt, x marks.ods";
    assert!(run.err.contains(strays), "{run:?}");
}

#[test]
fn a_roster_beside_a_wrapped_class_does_not_hide_it() {
    let files: [(&str, &[u8]); 3] = [("roster.csv", b""), ("all/a.txt", b"3"), ("all/b.txt", b"4")];
    let desk = desk();
    let run =
        desk.write("c.zip", zipped(&files)).run("grade add --outputs --case 1 --each c.zip --json");
    assert_eq!(run.each("verdict"), "AC|WA");
}
