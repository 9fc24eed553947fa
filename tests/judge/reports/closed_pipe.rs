//! A reader that leaves early, as `head` does, costs no file.

use crate::judge::{RIGHT, desk};
use crate::support::{BINARY, Desk, Run};

fn unread(desk: &Desk, arguments: &str) -> Run {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    desk.command(BINARY, arguments).stdout(writer).output().unwrap().into()
}

#[test]
fn a_class_gets_all_its_reports() {
    let desk = desk();
    desk.write("class/a.txt", "3").write("class/b.txt", "4");
    let grade = "grade add --outputs --case 1 --each class";
    for (flags, file) in [
        ("--csv g.csv", "g.csv"),
        ("--json --html g.html", "g.html"),
        ("--csv - --html h.html", "h.html"),
        ("--record r", "r/b.txt/record.json"),
    ] {
        let run = unread(&desk, &format!("{grade} {flags}"));
        assert_eq!((run.status, &*run.err), (0, ""));
        assert!(desk.read(file).contains("b.txt"), "{flags}");
    }
    assert_eq!(unread(&desk, grade).status, 141);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_behind_standard_output_is_an_error_that_costs_no_report() {
    let desk = desk();
    desk.write("a.txt", "3");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut command = desk.command(BINARY, "grade add --outputs --case 1 a.txt --csv g.csv");
    let run = Run::from(command.stdout(full).output().unwrap());
    assert!(run.status == 3 && run.err.lines().count() == 1 && desk.read("g.csv").contains("AC"));
}

#[test]
fn regen_goes_on_to_the_later_problems() {
    let desk = Desk::empty();
    desk.write("a/1.in", "1 2\n").write("b/1.in", "3 4\n").write("right.rs", RIGHT);
    assert_eq!(unread(&desk, "regen a b --reference right.rs").status, 0);
    assert_eq!(desk.read("b/1.ans"), "7\n");
}

#[test]
fn stress_saves_its_input() {
    let desk = desk();
    desk.write("gen.rs", "fn main() { println!(\"5 -8\") }")
        .write("add/gridjudge.yaml", "reference: r.rs");
    desk.write("add/r.rs", RIGHT);
    let mut command = desk.command(BINARY, "stress add wrong.rs --save found --generator");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::from(command.arg("gen.rs {seed}").stdout(writer).output().unwrap());
    assert!(run.status == 1 && desk.path("found.ans").exists(), "{run:?}");
}
