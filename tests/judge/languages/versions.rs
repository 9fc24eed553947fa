//! One person's several versions and programs.

use super::{left_out, write_all};
use crate::judge::{RIGHT, WRONG, desk};
use crate::support::zipped;

#[test]
fn the_later_upload_is_graded_and_the_earlier_one_is_named() {
    let desk = desk();
    let zip = zipped(&[("add.rs", RIGHT.as_bytes())]);
    let pairs: [(&str, &str, &[u8]); 6] = [
        ("add.rs", "add (1).rs", RIGHT.as_bytes()),
        ("add_v2.rs", "add.rs", RIGHT.as_bytes()),
        ("main.rs", "add.rs", RIGHT.as_bytes()),
        ("add.rs", "add2.rs", RIGHT.as_bytes()),
        ("week3.rs", "Week3 FINAL.rs", RIGHT.as_bytes()),
        ("add.rs", "work.zip", &zip),
    ];
    for (id, (older, newer, bytes)) in (101..).zip(pairs) {
        let student = char::from(id as u8);
        desk.write(&format!("class/{student}_{id}_9001_{newer}"), bytes);
        desk.write(&format!("class/{student}_{id}_5001_{older}"), WRONG);
    }
    let run = desk.run("grade add --each class --json");
    assert_eq!(run.each("verdict"), "AC|AC|AC|AC|AC|AC", "{run:#?}");
    for (row, (older, newer, _)) in run.json().iter().zip(pairs) {
        assert_eq!(left_out(row), format!("{older}: {newer} was uploaded later"));
    }
}

#[test]
fn where_nothing_settles_it_the_row_says_so() {
    let desk = desk();
    let others = ["add (1).rs", "add_v2.rs", "main.rs", "add2.rs", "add - Copy.rs"];
    for (number, other) in others.iter().enumerate() {
        write_all(&desk, &format!("class/{number}"), &[("add.rs", RIGHT), (other, WRONG)]);
    }
    let rows = desk.run("grade add --each class --json").json();
    assert_eq!(rows.len(), others.len());
    for (row, other) in rows.iter().zip(others) {
        let message = row["message"].as_str().unwrap();
        assert!(row["verdict"] == "CE" && message.contains(other), "{row}");
        assert!(message.contains("nothing says which is the newest"), "{row}");
    }
}

#[test]
fn a_program_that_is_not_graded_is_named() {
    let desk = desk();
    let files = [
        ("add.rs", RIGHT),
        ("add (1).rs", RIGHT),
        ("add_old.rs", WRONG),
        ("add.ipynb", "{}"),
        ("brute.rs", WRONG),
        ("plot.py", "print(1)"),
    ];
    write_all(&desk, "work", &files);
    desk.write("work/all.zip", zipped(&[("add.rs", WRONG.as_bytes())]));
    let said = left_out(&desk.run("grade add work --json").is("AC", "").json()[0]);
    for name in files[1..].iter().map(|file| file.0).chain(["all.zip"]) {
        assert!(said.contains(&format!("{name}: ")), "{said}");
    }
}

#[test]
fn a_modules_versions_are_settled_too() {
    let desk = desk();
    let main = "mod part;\nfn main() { println!(\"{}\", part::N) }";
    let files = [
        ("main.rs", main),
        ("part.rs", "pub fn n() {} pub const N: i32 = 4;"),
        ("part (1).rs", "pub fn n() {} pub const N: i32 = 3;"),
    ];
    write_all(&desk, "work", &files);
    desk.run("grade add work").is_refused("versions of one file (part.rs, part (1).rs)");
    for (serial, (name, text)) in (5001..).zip(files) {
        desk.write(&format!("class/ann_101_{serial}_{name}"), text);
    }
    desk.write("class/bo_102_6001_add.rs", RIGHT);
    assert_eq!(desk.run("grade add --each class --case 1 --json").each("verdict"), "AC|AC");
}

#[test]
fn an_examples_entrypoint_chooses_among_its_programs() {
    let desk = desk();
    write_all(&desk, "add/submissions/accepted/two", &[("main.rs", WRONG), ("b.rs", RIGHT)]);
    desk.write("add/submissions/submissions.yaml", "accepted/two: {entrypoint: b.rs}");
    let verified = desk.run("verify add");
    assert!(verified.status == 0 && verified.out.contains("accepted/two"), "{verified:#?}");
    desk.write("add/3.in", "-20 22\n").run("regen add");
    assert_eq!(desk.read("add/3.ans"), "2\n");
}
