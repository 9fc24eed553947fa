//! `--roster`. The class hands in answers, so that nothing need be built.

mod groups;

use serde_json::json;

use crate::judge::{desk, utf16};
use crate::support::Run;

fn grade(entries: &[&str], roster: impl AsRef<[u8]>) -> Run {
    let desk = desk();
    entries.iter().for_each(|entry| _ = desk.write(&format!("class/{entry}"), "3"));
    desk.write("class/roster.csv", roster);
    desk.run("grade add --outputs --case 1 --each class --roster class/roster.csv --json")
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let clean = "name,id\nÉlève Un,007\nÉlève Deux,008\n";
    for roster in [
        clean.as_bytes().to_vec(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n").replace(',', ";")).into_bytes(),
        utf16(&clean.replace(',', "\t")),
        clean.chars().map(|letter| letter as u8).collect(),
        format!("Week 3\n\n{clean},\n").into_bytes(),
        "Student ID, Last name, First name\n007, Un, Élève\n008, Deux, Élève".into(),
        format!("```\n{}```\n", clean.replace("007", "007.0")).into_bytes(),
        "007,Élève Un\n008,Élève Deux\n".into(),
        "#,Name,ID\n# a remark, in passing\n1,Élève Un,007\n2,Élève Deux,008\n".into(),
        "Prénom,Nom,ID\nÉlève,Un,007\nÉlève,Deux,008\n".into(),
        "Nom;Matricule\nÉlève Un;007\nÉlève Deux;008\n".into(),
    ] {
        let present = json!({"name": "Élève Un", "id": "007", "handed_in": true, "score": 100.0});
        let absent = json!({"name": "Élève Deux", "id": "008", "handed_in": false, "score": 0.0});
        assert_eq!(grade(&["eleve_un.txt"], roster).has(0, &[present, absent]).err, "");
    }
}

#[test]
fn names_stay_as_they_were_typed() {
    let joined = "علی\u{200c}رضا کریمی";
    let rosters: [(&[u8], &str); 4] = [
        (b"name,id\n\xa3ukasz \xafak,1\n", "Łukasz Żak"),
        (b"name,id\n\xce\xeb\xfc\xe3\xe0 \xc8\xe2\xe0\xed\xee\xe2\xe0,1\n", "Ольга Иванова"),
        (&format!("name,id\n{joined},1\n").into_bytes(), joined),
        ("name,id\n山田\u{3000}花子,1\n".as_bytes(), "山田\u{3000}花子"),
    ];
    for (roster, name) in rosters {
        let desk = desk();
        desk.write("class/2.txt", "3").write("roster.csv", roster);
        let flags = "--roster roster.csv --csv g.csv --html g.html --record r";
        let table = desk.run(&format!("grade add --outputs --case 1 --each class {flags}")).out;
        let files =
            ["g.csv", "g.html", &format!("r/{name}/feedback.html")].map(|file| desk.read(file));
        assert!(table.contains(name) && files.iter().all(|text| text.contains(name)), "{table}");
    }
}

#[test]
fn a_large_class_is_matched_by_every_kind_of_name() {
    let word = |number: usize| {
        String::from_iter([number / 26, number % 26].map(|at| (b'a' + at as u8) as char))
    };
    let (mut roster, mut entries) = ("name,id\n".to_owned(), Vec::new());
    for number in 0..1000 {
        let (first, last, id) =
            (format!("F{}", word(number / 32)), format!("L{}", word(number % 32)), 5000 + number);
        roster += &format!("{first} {last},{id}\n");
        let entry = match number % 4 {
            0 => format!("{last}{first}_{id}_9{id}_a.txt"),
            1 => format!("{first} {last}_{number}_assignsubmission_file_a.txt"),
            2 => format!("week3 {id}.txt"),
            _ => format!("week3 {last}, {first}.txt"),
        };
        entries.push((entry, id.to_string()));
    }
    let desk = desk();
    for (entry, id) in &entries {
        desk.write(&format!("class/{entry}"), id);
    }
    desk.write("roster.csv", roster);
    let rows =
        desk.run("grade add --outputs --case 1 --each class --roster roster.csv --json").json();
    assert_eq!(rows.len(), entries.len());
    for row in rows {
        // Each wrong answer is its author's id.
        let found = format!("found `{}`", row["id"].as_str().unwrap());
        assert!(row["message"].as_str().unwrap().ends_with(&found), "{row}");
    }
}

#[test]
fn people_are_found_by_id_login_or_name() {
    let roster = "Student,ID,SIS Login ID\n  Points Possible,,\n\"One, Pupil\",101,p1\n\
                  \"Two, Pupil\",102,p2\n\"Three, Pupil\",103,p3\n\"Four, Élève\",104,p4\n";
    let entries = [
        "nickname_101_900_a.txt",
        "p2.txt",
        "threepupil_999_901_a.txt",
        "week3 E\u{301}le\u{300}ve Four.txt",
    ];
    assert_eq!(grade(&entries, roster).each("id"), "101|102|103|104");
}

#[test]
fn an_exports_number_is_trusted_without_a_warning_only_with_part_of_the_name() {
    let entries = ["nickname_101_900_a.txt", "twonick_102_901_a.txt"];
    let run = grade(&entries, "name,id\nPupil One,101\nPupil Two,102");
    assert_eq!(run.each("id"), "101|102");
    assert_eq!(run.err, "warning: nickname is taken to be Pupil One\n");
}

#[test]
fn a_name_outranks_an_exports_number_that_is_someone_elses_id() {
    let run =
        grade(&["Pupil One_2_assignsubmission_file_a.txt"], "name,id\nPupil One,1\nLearner Two,2");
    assert_eq!([run.each("id"), run.each("handed_in")], ["1|2", "true|false"]);
}

#[test]
fn a_name_and_an_id_that_disagree_give_the_work_to_nobody_until_the_roster_says() {
    let entries = ["onepupil_1002_5002_a.txt"];
    let run = grade(&entries, "name,id\nPupil A. One,1002\nPupil One,1003");
    assert!(run.each("handed_in") == "true|false|false" && run.err.contains("matches 2 people"));
    let roster = format!("name,id,submission\nPupil A. One,1002,{}\nPupil One,1003,", entries[0]);
    assert_eq!(grade(&entries, roster).each("name"), "Pupil A. One|Pupil One");
}

#[test]
fn doubtful_entries_are_given_to_nobody_and_reported() {
    let run = grade(&["Pupil One.txt", "stranger.txt"], "name,id\nPupil One,1\nPupil One,2\n");
    assert_eq!(run.each("id"), "null|null|1|2");
    assert!(
        run.err.contains("matches 2 people") && run.err.contains("stranger.txt matches nobody"),
        "{run:?}"
    );
}

#[test]
fn a_broken_roster_is_refused_with_its_line() {
    for (roster, message) in [
        ("", "roster.csv: line 1: the roster is empty"),
        ("name,id\n", "roster.csv: line 1: nobody"),
        ("name,id\nA,1\nB,1\n", "roster.csv: line 3: the same id as in line 2"),
        ("name,id\nOne, Pupil,1\n", "roster.csv: line 2: more cells"),
        ("name,id\n\"A,1\nB,2\n", "roster.csv: line 2: a quote"),
        ("a,b,c\nx,y,z\n", "roster.csv: line 1: no column"),
        ("PK\x03\x04\x14\0", "save it as CSV"),
        ("n\0a\0m\0e\0\n\0A\0", "UTF-16 without a byte-order mark"),
    ] {
        grade(&["a.txt"], roster).is_refused(message);
    }
}
