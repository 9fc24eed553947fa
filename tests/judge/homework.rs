//! A homework, from a course system's export to the file that it imports.

use std::io::Read;

use super::utf16;
use crate::support::homework::{self, RULES, WORKSHEET_HEADINGS, columns, half, right};
use crate::support::{Desk, zipped};

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (500),Week 3 (501),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,10.00,(read only)
\"One, Student\",101,0001,s1,A,9.00,,90
\"Two, Student\",102,0002,s2,A,8.00,,80
\"Three, Student\",103,0003,s3,A,7.00,,70
\"Four, Student\",104,0004,s4,A,6.00,,60
\"Five, Student\",105,0005,s5,A,5.00,,50
\"Six, Student\",106,0006,s6,A,4.00,3.50,40
\"Seven, Student\",107,0007,s7,A,4.00,EX,40
\"Student, Test\",999,,abc,A,,1.00,0
";

fn desk() -> Desk {
    let desk = Desk::empty();
    homework::write(&desk, "week3");
    desk
}

/// On time and resubmitted; late; a pair; missing; a file that fits nothing; excused.
fn canvas() -> Desk {
    let desk = desk();
    for (name, source) in [
        ("onestudent_101_9001_double.rs", half(2)),
        ("onestudent_101_9002_double-1.rs", right(2)),
        ("onestudent_101_9003_Triple.rs", right(3)),
        ("onestudent_101_9004_q3.rs", right(-1)),
        ("twostudent_LATE_102_9005_double.rs", right(2)),
        ("twostudent_LATE_102_9006_hw3_triple.rs", half(3)),
        ("pair_103_9007_q3.rs", half(-1)),
        ("sixstudent_106_9008_double.rs", right(2)),
        ("sixstudent_106_9009_double_triple.rs", right(3)),
    ] {
        desk.write(&format!("export/{name}"), source);
    }
    desk.write("grades.csv", CANVAS);
    desk.write(
        "groups.csv",
        "name,canvas_user_id,group_name\nStudent Three,103,Pair\nStudent Four,104,Pair\n",
    );
    desk
}

const FROM_CANVAS: &str = "grade week3 --each export --roster grades.csv --groups groups.csv --gradebook out.csv --column 501";

#[test]
fn a_canvas_export_becomes_the_file_that_canvas_imports() {
    let desk = canvas();
    let run = desk.run(&format!("{FROM_CANVAS} --csv all.csv --html all.html --json"));
    assert_eq!(run.status, 0, "{run:#?}");
    assert_eq!(
        columns(&desk.read("all.csv"), &["id", "double", "triple", "negate", "total", "late"]),
        "101,20,30,50,100,no|103,0,0,25,25,no|104,0,0,25,25,no|106,20,0,0,20,no|102,20,15,0,35,yes|\
         105,0,0,0,0,no|107,0,0,0,0,no"
    );
    let expected = "\
Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (501)
,,,,,Manual Posting
    Points Possible,,,,,10.00
\"One, Student\",101,0001,s1,A,10
\"Two, Student\",102,0002,s2,A,3.5
\"Three, Student\",103,0003,s3,A,2.5
\"Four, Student\",104,0004,s4,A,2.5
\"Five, Student\",105,0005,s5,A,0
\"Six, Student\",106,0006,s6,A,3.50
\"Seven, Student\",107,0007,s7,A,EX
\"Student, Test\",999,,abc,A,1.00
";
    assert_eq!(desk.read("out.csv"), expected);
    assert!(
        run.err.contains(
            "Six, Student keeps the export's grade: double_triple.rs: it fits double and triple"
        ),
        "{}",
        run.err
    );
    let late = Vec::from_iter(run.json().into_iter().filter(|line| line["late"] == true));
    assert_eq!(
        (run.json().len(), late.len(), &late[1]["points"], &late[1]["problem"]),
        (21, 3, &15.0.into(), &"triple".into())
    );
    assert!(desk.read("all.html").contains("hw3_triple.rs: taken for triple"));

    // However it was saved, and with a lone problem too.
    let semicolons = CANVAS.replace(", ", "~").replace(',', ";").replace('~', ", ");
    for saved in [
        utf16(&CANVAS.replace('\n', "\r\n")),
        format!("\u{feff}sep=;\n{semicolons}\n;;;;\n").into_bytes(),
    ] {
        desk.write("grades.csv", saved)
            .write("week3/set.yaml", utf16(&RULES.replace('\n', "\r\n")));
        assert_eq!((desk.run(FROM_CANVAS).status, &*desk.read("out.csv")), (0, expected));
    }
}

#[test]
fn a_judge_error_keeps_the_exports_grade() {
    let desk = desk();
    desk.write("week3/double/gridjudge.yaml", "checker: testlib:check.rs")
        .write("week3/double/check.rs", "fn main() { std::process::exit(3) }");
    desk.write("export/sixstudent_106_9008_double.rs", right(2)).write("grades.csv", CANVAS);
    let run = desk.run("grade week3 --each export --roster grades.csv --gradebook out.csv --column 501 --csv all.csv");
    assert!(
        run.status == 3
            && run.err.contains("Six, Student keeps the export's grade: the judge failed"),
        "{run:#?}"
    );
    assert!(
        desk.read("out.csv").contains("s6,A,3.50\n")
            && columns(&desk.read("all.csv"), &["double", "total"]).starts_with(",|")
    );
}

/// On time to the minute; two days late; a pair, a day late; after it closed; missing.
fn moodle() -> Desk {
    let desk = desk();
    let rows = [
        (1, "One", "", "Sunday, 31 January 2021, 11:59 PM"),
        (2, "Two", "", "Tuesday, 2 February 2021, 9:00 AM"),
        (3, "Three", "Pair", "Monday, 1 February 2021, 12:00 AM"),
        (4, "Four", "Pair", "Monday, 1 February 2021, 12:00 AM"),
        (5, "Five", "", "Friday, 5 February 2021, 12:00 PM"),
        (6, "Six", "", "-"),
    ];
    let rows = rows.map(|(number, name, group, sent)| {
        format!("\"Participant 7{number}\",\"Student {name}\",s{number}@example.org,,{group},,50.00,Yes,\"{sent}\",-,\" \"\"kept\"\"\"\n")
    });
    desk.write("sheet.csv", format!("\u{feff}{WORKSHEET_HEADINGS}\n{}", rows.concat()));
    let all = zipped(&[
        ("hw/double.rs", right(2).as_bytes()),
        ("hw/triple/main.rs", right(3).as_bytes()),
        ("hw/q3.rs", half(-1).as_bytes()),
    ]);
    for owner in ["Student One_71", "Student Two_72", "Pair_1", "Student Five_75"] {
        desk.write(&format!("export/{owner}_assignsubmission_file/work.zip"), &all);
    }
    desk
}

const FROM_MOODLE: &str = "grade week3 --each export --roster sheet.csv --gradebook out.csv";

#[test]
fn a_moodle_export_becomes_its_worksheet_and_its_feedback() {
    let desk = moodle();
    let run = desk.run(&format!("{FROM_MOODLE} --record records --feedback-zip feedback.zip"));
    assert!(run.status == 0 && run.out.contains("2 days late, which costs 20%"), "{run:#?}");
    assert!(run.err.contains("in negate, most of the class failed 2 (5 of 5)"), "{}", run.err);
    assert_eq!(columns(&desk.read("out.csv"), &["Grade"]), "37.5|30|33.75|33.75|0|0");
    let untouched =
        ["Full name", "Last modified (submission)", "Last modified (grade)", "Feedback comments"];
    assert_eq!(
        columns(&desk.read("out.csv"), &untouched),
        columns(&desk.read("sheet.csv"), &untouched)
    );

    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("feedback.zip")).unwrap()).unwrap();
    let mut page = String::new();
    zip.by_name("Student Four_74_assignsubmission_file_feedback.html")
        .unwrap()
        .read_to_string(&mut page)
        .unwrap();
    assert!(
        zip.len() == 5 && page.contains("67.5 of 100 points") && !page.contains("Student Three"),
        "{page}"
    );
    assert_eq!(desk.read("records/Pair (Student Four)/feedback.html"), page);
    assert_eq!(desk.read("records/Pair (Student Four)/negate/outputs/2.out"), "-7\n");
}

#[test]
fn the_teachers_spreadsheet_has_the_last_word_however_it_is_saved() {
    let desk = moodle();
    let plain = "\
id,name,group,problem,points,reason,comment,due,days
s2@example.org,,,,,,,2021-02-02 09:00,
,,pair,,,,,,1
,Student Five,,,,,,2021-02-06,
,\"Six, Student\",,negate,12.5,on paper,\"Good, <b>but</b> late\",,
";
    let excel = "ID;Name;Group;Problem;Points;Reason;Comment;Due;Days\r\nS2@example.org;;;;;;;02.02.2021 09:00;\r\n\
        ;;Pair;;;;;;1\r\n;student five;;;;;;06.02.2021;\r\n;Student Six;;Negate;12,5;on paper;Good, <b>but</b> late;;\r\n;;;;;;;;\r\n";
    for saved in [plain.into(), utf16(excel)] {
        let run = desk
            .write("mine.csv", saved)
            .run(&format!("{FROM_MOODLE} --adjustments mine.csv --record records"));
        assert_eq!(
            columns(&desk.read("out.csv"), &["Grade"]),
            "37.5|37.5|37.5|37.5|37.5|6.25",
            "{run:#?}"
        );
        let page = desk.read("records/Student Six/feedback.html");
        assert!(
            page.contains("&#60;b&#62;but")
                && !page.contains("on paper")
                && run.out.contains("on paper")
        );
    }
    for (lines, cause) in [
        (
            "name,problem,points,reason\nNobody,double,1,x",
            "line 2: `Nobody` is nobody in this class",
        ),
        ("name,problem,points,reason\nStudent One,doubel,1,x", "did you mean `double`?"),
        ("name,problem,points\nStudent One,double,1", "points need a `reason`"),
        ("name,problem,pionts\nStudent One,double,1", "did you mean `points`?"),
        ("name,due\nStudent One,2/3/2021", "its day or its month first"),
        (
            "name,problem,points,reason\nStudent One,double,1,x\nStudent One,double,2,y",
            "line 2 gives the same person",
        ),
    ] {
        desk.write("mine.csv", lines)
            .run(&format!("{FROM_MOODLE} --adjustments mine.csv"))
            .is_refused(cause);
    }
    let run = desk
        .write("mine.csv", "name,problem,points,reason\nStudent One,double,3500,x")
        .run(&format!("{FROM_MOODLE} --adjustments mine.csv"));
    assert!(run.err.contains("give Student One 3500 points for double, which is worth"), "{run:?}");
}

#[test]
fn gradescopes_export_has_its_people_and_its_times() {
    let desk = desk();
    let metadata = "---
submission_11:
  :submitters:
  - :name: Student One
    :sid: '0001'
    :email: s1@example.org
  - :name: Student Two
    :sid:
    :email: s2@example.org
  :created_at: 2021-02-01 23:30:00.123456000 Z
  :results:
    output: !binary |-
      *a *b &c
  :history:
  - :created_at: 2021-01-01 00:00:00.000000000 Z
";
    desk.write("export/submission_metadata.yml", metadata)
        .write("export/submission_11/double.rs", right(2));
    let run = desk.run("grade week3 --each export --csv -");
    assert_eq!(
        columns(&run.out, &["name", "id", "total", "late"]),
        "Student One,0001,16,yes|Student Two,s2@example.org,16,yes"
    );
}

#[test]
fn classrooms_repositories_are_matched_by_their_users_and_never_dated() {
    let desk = desk();
    for user in ["first-user", "first"] {
        let repository = format!("hw-3-submissions/hw-3-{user}");
        desk.write(&format!("{repository}/.git/HEAD"), "")
            .write(&format!("{repository}/README.md"), "");
        desk.write(
            &format!("{repository}/src/double.rs"),
            "mod twice;\nfn main() { twice::run() }\n",
        );
        desk.write(
            &format!("{repository}/src/twice.rs"),
            right(2).replace("fn main", "pub fn run"),
        );
    }
    desk.write("roster.csv", "identifier,github_username,github_id,name\ns1,first-user,1,Student One\ns2,first,2,Student Two\n");
    let run = desk.run("grade week3 --each hw-3-submissions --roster roster.csv --csv -");
    assert_eq!(
        columns(&run.out, &["id", "total", "late", "notes"]),
        "s2,20,no,|s1,20,no,",
        "{run:#?}"
    );
}

#[test]
fn all_or_nothing_gives_no_part_and_wrong_rules_are_refused() {
    let desk = desk();
    desk.write("export/a/double.rs", half(2))
        .write("export/a/triple.rs", right(3))
        .write("grades.csv", CANVAS);
    let grade = |rules: &str, flags: &str| {
        desk.write("week3/set.yaml", rules).run(&format!("grade week3 --each export {flags}"))
    };
    assert_eq!(columns(&grade("", "--csv -").out, &["double", "total"]), "50,150");
    assert_eq!(
        columns(&grade("scoring: all-or-nothing", "--csv -").out, &["double", "total"]),
        "0,100"
    );
    for (rules, cause) in [
        ("points: {doubel: 5}", "did you mean `double`?"),
        ("points: {double: -5}", "line 1: a problem's points"),
        ("late: 10", "percent_a_day"),
        ("due: 2021-02-01\ncloses: 2021-01-01", "due after the set closes"),
    ] {
        grade(rules, "--json").is_refused(cause);
    }
    grade("", "--roster grades.csv --gradebook out.csv")
        .is_refused("one of: Week 2 (500), Week 3 (501)");
    grade("", "--roster grades.csv --gradebook grades.csv --column 501")
        .is_refused("would be overwritten");
}

#[test]
fn a_class_that_is_given_without_each_is_pointed_to_it() {
    canvas().run("grade week3 export").is_refused("give its work as --each DIR");
}
