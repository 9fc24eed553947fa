//! What `feedback.html` shows a student.

use crate::support::Desk;

const INPUT: &str = "31337";
const ANSWER: &str = "424242";
/// It echoes its input, as its output on the first secret case and else as it crashes.
const TATTLER: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    if input.contains(' ') { panic!("{input}") } else { print!("{input}") }
}"#;
const VALIDATOR: &str = r#"fn main() {
    let words: Vec<String> = std::env::args().collect();
    let say = |to: &str, text: &str| std::fs::write(format!("{}{to}message.txt", words[3]), text);
    let answer = std::fs::read_to_string(&words[2]).unwrap();
    say("judge", &format!("for the jury: {answer}")).unwrap();
    if answer.starts_with('8') { say("team", "try higher").unwrap() }
    if answer.starts_with('0') { panic!("the key is under the mat") }
    std::process::exit(43)
}"#;

fn package() -> Desk {
    let desk = Desk::empty();
    desk.write("p/problem.yaml", "name: P").write("class/ann.rs", TATTLER);
    desk.cases("p/data/sample", &[("777\n", "888\n"), ("555\n", "666\n")]);
    desk.cases("p/data/secret", &[(INPUT, ANSWER), ("crash 90210\n", "1\n")]);
    desk
}

/// Which of these the page holds. Its footer's hash could hold any digits.
fn shown<const N: usize>(desk: &Desk, flags: &str, texts: [&str; N]) -> [bool; N] {
    let run = desk.run(&format!("grade p --each class --time-limit 5 --record r{flags}"));
    assert!(run.status != 2, "{run:?}");
    let page = desk.read("r/ann.rs/feedback.html");
    let hash = page.split("Problem hash of p: ").nth(1).unwrap().split('.').next().unwrap();
    texts.map(|text| page.replace(hash, "").contains(text))
}

#[test]
fn secret_cases_show_what_is_revealed_and_the_teacher_keeps_all() {
    let desk = package();
    let texts = ["- expected 1 | 888", ANSWER, "- expected 1 | 424242", "90210"];
    assert_eq!(shown(&desk, " --reveal all", texts), [true; 4]);
    assert_eq!(shown(&desk, " --reveal message", texts), [true, true, false, false]);
    assert_eq!(shown(&desk, " --html c.html", texts), [true, false, false, false]);
    assert_eq!(shown(&desk, " --case secret", [INPUT, ANSWER, "not shown"]), [false, false, true]);
    for report in ["c.html", "r/ann.rs/record.json"].map(|name| desk.read(name)) {
        assert!(report.contains(ANSWER) && report.contains("90210"));
    }
}

#[test]
fn a_checker_speaks_to_the_student_only_through_its_team_message() {
    let desk = package();
    desk.write("p/problem.yaml", "validation: custom\nvalidator_flags: salt")
        .write("p/output_validators/check.rs", VALIDATOR);
    let texts = ["try higher", "for the jury", "salt"];
    // The later runs reuse the results of the first.
    assert_eq!(shown(&desk, "", texts), [true, false, false]);
    assert_eq!(shown(&desk, " --reveal message", texts), [true, false, false]);
    assert_eq!(shown(&desk, " --reveal all", texts), [true, true, false]);
    desk.write("p/data/sample/1.ans", "0\n");
    assert_eq!(
        shown(&desk, " --reveal all", ["under the mat", "no fault of yours"]),
        [false, true]
    );
}

#[test]
fn an_interactor_keeps_its_secret_on_a_sample_too() {
    let desk = package();
    desk.write("p/problem.yaml", "validation: custom interactive")
        .write("p/output_validators/talk.rs", VALIDATOR);
    let texts = ["try higher", "for the jury", "<pre>777"];
    assert_eq!(shown(&desk, " --reveal message", texts), [true, false, false]);
    assert_eq!(shown(&desk, " --reveal all", texts), [true; 3]);
}

#[test]
fn a_replay_is_shown_only_with_its_case() {
    let desk = Desk::empty();
    desk.cases("p", &[("#####\n#.$@#\n#####", "1 1\nL")])
        .write("p/gridjudge.yaml", "checker: sokoban");
    desk.write("class/ann.rs", r#"fn main() { println!("1 1\nR") }"#);
    let texts = ["<svg", "A best first step", ".$@"];
    assert_eq!(shown(&desk, " --reveal message", texts), [false; 3]);
    assert_eq!(shown(&desk, " --reveal all", texts), [true; 3]);
}

#[test]
fn answers_without_the_samples_keep_each_result_under_its_own_case() {
    let desk = package();
    desk.write("answers/ann/secret-1.out", "5").write("answers/ann/secret-2.out", "1");
    let run = desk.run("grade p --outputs --each answers --record r --html c.html");
    assert!(run.out.contains(" 1/2 "), "{run:?}");
    assert!(!desk.read("r/ann/feedback.html").contains(&format!("`{ANSWER}`")));
    let page = desk.read("c.html");
    assert!(page.contains("href=\"#p1-3\"") && page.contains("id=\"p1-3\""));
}

#[test]
fn a_sample_that_shows_other_files_is_secret() {
    let desk = package();
    desk.write("p/data/sample/1.ans.statement", "some number\n");
    assert_eq!(shown(&desk, "", ["`888`", "`666`"]), [false, true]);
}
