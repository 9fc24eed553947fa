//! Group work, in each form that Moodle and Canvas export.

use crate::judge::desk;
use crate::support::{Desk, Run};

/// Each group's number is that of a participant in the other.
const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Group,Grade\n\
    \"Participant 7\",\"Bob Ray\",bob@a.test,Submitted,\"Team Blue\",\n\
    \"Participant 8\",\"Ann Lee\",ann@a.test,Submitted,\"Team Red\",\n\
    \"Participant 9\",\"Cy Red\",cy@a.test,Submitted,\"Team Red\",\n\
    \"Participant 10\",\"Di Fox\",di@a.test,\"No submission\",\"Team Green\",\n";
const RED_ALONE_IS_RIGHT: &str = "Ann Lee AC|Bob Ray WA|Cy Red AC|Di Fox CE";

fn class(right: &[&str], wrong: &[&str], roster: &str) -> Desk {
    let desk = desk();
    for (entries, answer) in [(right, "3"), (wrong, "4")] {
        entries.iter().for_each(|entry| _ = desk.write(&format!("class/{entry}"), answer));
    }
    desk.write("roster.csv", roster);
    desk
}

fn grade(right: &[&str], wrong: &[&str], roster: &str) -> Run {
    class(right, wrong, roster)
        .run("grade add --outputs --case 1 --each class --roster roster.csv --json")
}

fn grades(run: &Run) -> String {
    let line = |row: &serde_json::Value| {
        ["name", "verdict"].map(|field| row[field].as_str().unwrap()).join(" ")
    };
    let mut lines = Vec::from_iter(run.json().iter().map(line));
    lines.sort();
    lines.join("|")
}

#[test]
fn every_member_gets_the_groups_grade_in_each_of_moodles_forms() {
    let forms: [(&[&str], &[&str]); 4] = [
        (&["Team Red_7_assignsubmission_file/1.out"], &["Team Blue_8_assignsubmission_file/1.out"]),
        (&["Team Red_7_assignsubmission_file_1.out"], &["Team Blue_8_assignsubmission_file_1.out"]),
        (
            &[
                "Team Red_7_assignsubmission_file/1.out",
                "Team Red_7_assignsubmission_onlinetext/onlinetext.html",
            ],
            &["Team Blue_9_assignsubmission_file/1.out"],
        ),
        (
            &[
                "Team Red-Ann Lee_8_assignsubmission_file_/1.out",
                "Team Red-Cy Red_9_assignsubmission_file_/1.out",
            ],
            &["Team Blue-Bob Ray_7_assignsubmission_file_/1.out"],
        ),
    ];
    for (right, wrong) in forms {
        let run = grade(right, wrong, WORKSHEET);
        assert_eq!(grades(&run), RED_ALONE_IS_RIGHT, "{right:?}");
        assert_eq!(run.each("id"), "Participant 7|Participant 8|Participant 9|Participant 10");
        assert!(!run.err.contains("warning"), "{run:?}");
    }
}

#[test]
fn blind_marking_goes_by_the_participants_number_or_the_group() {
    let english = "Identifier,Status,Group\nParticipant 7,,Blue\nParticipant 8,,Red\n";
    let german = "ID,Status,Gruppe\nTeilnehmer/in7,,Blue\nTeilnehmer/in8,,Red\n";
    for (right, wrong, roster) in [
        ("Red_7", "Blue_8", english),
        ("Red-Participant_8", "Blue-Participant_7", english),
        ("Participant_8", "Participant_7", english),
        ("Red_7", "Blue_8", german),
        ("Teilnehmerin_8", "Teilnehmerin_7", german),
    ] {
        let [right, wrong] =
            [right, wrong].map(|owner| format!("{owner}_assignsubmission_file/1.out"));
        let found = grades(&grade(&[&right], &[&wrong], roster));
        assert_eq!(
            found.replace("Participant ", "").replace("Teilnehmer/in", ""),
            "7 WA|8 AC",
            "{right}"
        );
    }
}

#[test]
fn a_group_is_found_whatever_moodle_made_of_its_name() {
    for (name, owner, other_name, other_owner) in [
        ("R&D: a_b", "Ramp;D a b_7", "Default group", "Default group"),
        ("Default group", "Default group", "Blue", "Blue_8"),
        ("C++", "C++_7", "C#", "C#_8"),
        ("7", "7_7", "8", "8_8"),
        ("Ann Lee", "Ann Lee_8", "Blue", "Blue_9"),
    ] {
        let roster = WORKSHEET.replace("Team Red", name).replace("Team Blue", other_name);
        let [right, wrong] =
            [owner, other_owner].map(|owner| format!("{owner}_assignsubmission_file_1.out"));
        assert_eq!(grades(&grade(&[&right], &[&wrong], &roster)), RED_ALONE_IS_RIGHT, "{name}");
    }
}

#[test]
fn a_groups_number_is_never_taken_for_a_participants() {
    let entries = ["Team Red_9_assignsubmission_file/1.out", "7_8_assignsubmission_file/1.out"];
    for roster in [&WORKSHEET.replace("Group", "Other"), "name,id\nBob Ray,7\nAnn Lee,8\nCy Red,9"]
    {
        let run = grade(&entries, &[], roster);
        assert!(grades(&run).starts_with("7 AC|Ann Lee CE|Bob Ray CE|Cy Red CE"), "{run:?}");
        assert!(run.each("id").starts_with("null|null|"));
        let notes = |row: usize| run.json()[row]["notes"].to_string();
        assert!(
            notes(1).contains("column `group`") && notes(2).contains("may be theirs"),
            "{run:?}"
        );
    }
}

#[test]
fn canvas_files_a_groups_work_under_one_member() {
    let roster = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
        \"Lee, Ann\",101,,ann,A,C++,5,\n\"Ray, Bob\",102,,bob,A,C#,6,\n\
        \"Red, Cy\",103,,cy,A,C++,5,\n\"Fox, Di\",104,,di,A,,,\n";
    let right = ["c_LATE_103_5001_1.out", "difox_104_5003_1.out"];
    let run = grade(&right, &["c_102_5002_1.out"], roster);
    assert_eq!(grades(&run), "Fox, Di AC|Lee, Ann AC|Ray, Bob WA|Red, Cy AC");

    let gradebook = "Student,ID\n\"Lee, Ann\",101\n\"Ray, Bob\",102\n";
    let run = grade(&["teamred_101_5001_1.out"], &[], gradebook);
    let notes = run.each("notes");
    assert!(notes.contains("column `group`") && notes.contains("may be theirs"), "{notes}");
}

#[test]
fn a_roster_can_share_any_entry_and_a_members_own_comes_first() {
    let by_group = "name,team\nAnn Lee,Red\nBob Ray,Red\nCy Red,Red\n";
    let run = grade(&["red.txt"], &["bob_ray.txt"], by_group);
    assert_eq!(grades(&run), "Ann Lee AC|Bob Ray WA|Cy Red AC");
    assert!(run.json()[0]["notes"].to_string().contains("not red.txt"), "{run:?}");
    let by_entry = "name,submission\nAnn Lee,x.txt\nBob Ray,\nCy Red,x.txt\n";
    assert_eq!(grades(&grade(&["x.txt"], &[], by_entry)), "Ann Lee AC|Bob Ray CE|Cy Red AC");
}

#[test]
fn a_groups_program_runs_once_and_each_member_has_a_record() {
    let desk = class(&[], &[], WORKSHEET);
    let clock = "fn main() { println!(\"{:?}\", std::time::SystemTime::now()) }";
    desk.write("class/Team Red_7_assignsubmission_file/a.rs", clock);
    let run = desk.run("grade add --each class --roster roster.csv --record r --json");
    assert_eq!(run.each("group"), "Team Red|Team Red|null|null");
    let [ann, cy] =
        ["Ann Lee", "Cy Red"].map(|name| desk.snapshot(&format!("r/Team Red ({name})")));
    assert_eq!(ann["outputs/1.out"], cy["outputs/1.out"]);
    assert!(cy["feedback.html"].contains("Cy Red") && !cy["feedback.html"].contains("Ann Lee"));
}
