//! The inputs that `regen` makes.

use serde_json::json;

use crate::support::Desk;

pub const ECHO: &str = include_str!("../fixtures/echo.rs");
pub const NO_MINUS: &str = include_str!("../fixtures/no_minus.rs");
pub const ADDER: &str = include_str!("../../problems/sum/submissions/accepted/sum.rs");

/// A desk with the problem `p`, which has a generator, a reference and no case.
pub fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("p/generators/echo.rs", ECHO).write("p/submissions/accepted/add.rs", ADDER);
    desk
}

/// Lists the cases `secret/NN`, for which the generator prints `words`.
pub fn list<'a>(desk: &'a Desk, words: &str, seeds: &str) -> &'a Desk {
    let entry = format!(
        "- input: data/secret/{{seed}}.in\n  command: generators/echo.rs {words}\n  seeds: {seeds}"
    );
    desk.write("p/gridjudge.yaml", format!("time_limit: 2\ngenerate:\n{entry}\n"))
}

#[track_caller]
fn changes(desk: &Desk, flags: &str, cases: &[&str]) {
    let names: Vec<String> = cases.iter().map(|case| format!("secret/{case}")).collect();
    desk.run(&format!("regen p --json{flags}")).has(0, &[json!({ "changed": names })]);
}

#[test]
fn listed_inputs_are_made_and_answered_and_until_then_nothing_is_graded() {
    let desk = desk();
    let before = list(&desk, "{seed} 5", "9..10").snapshot("p");
    let grade = || desk.run("grade p p/submissions/accepted/add.rs --json");
    grade().is_refused("case secret/09 has no input file");
    desk.run("regen p --check --json").has(1, &[json!({"changed": ["secret/09", "secret/10"]})]);
    assert_eq!(desk.snapshot("p"), before);
    changes(&desk, "", &["09", "10"]);
    assert_eq!(
        ["in", "ans"].map(|kind| desk.read(&format!("p/data/secret/09.{kind}"))),
        ["9 5\n", "14\n"]
    );
    grade().is("AC", "");
    changes(&desk, " --check", &[]);
}

#[test]
fn only_what_changed_is_made_again() {
    let desk = desk();
    changes(list(&desk, "{seed} clock", "1..2"), "", &["01", "02"]);
    changes(&desk, "", &[]);
    changes(list(&desk, "{seed} clock", "1..3"), "", &["03"]);
    std::fs::remove_file(desk.path("p/data/secret/02.in")).unwrap();
    changes(&desk, "", &["02"]);
    desk.write("p/generators/echo.rs", ECHO.replace('\n', "\r\n"));
    changes(&desk, "", &[]);
    desk.write("p/generators/echo.rs", format!("{ECHO}// edited"));
    changes(&desk, "", &["01", "02", "03"]);
    assert_eq!(desk.run("regen p --check").status, 1);
    changes(&desk, " --fresh", &["01", "02", "03"]);
}

#[test]
fn only_what_changed_is_answered_again() {
    let desk = desk();
    let clock = "fn main() { println!(\"{:?}\", std::time::SystemTime::now()) }";
    list(&desk, "{seed}", "1..2").write("p/submissions/accepted/add.rs", clock);
    changes(desk.write("p/data/secret/hand.in", "1"), "", &["01", "02", "hand"]);
    changes(desk.write("p/statement/problem.en.md", "Edited."), "", &[]);
    changes(desk.write("p/data/secret/01.ans", "edited"), "", &["01"]);
    changes(desk.write("p/data/secret/hand.in", "2"), "", &["hand"]);
    desk.write("p/submissions/accepted/add.rs", format!("{clock} // edited"));
    changes(&desk, "", &["01", "02", "hand"]);
    changes(desk.write("p/problem.yaml", "name: Edited"), "", &["01", "02", "hand"]);
}

#[test]
fn it_removes_only_the_cases_that_it_made_and_nobody_edited() {
    let desk = desk();
    desk.write("p/data/secret/hand.in", "7 7");
    changes(list(&desk, "{seed} 1", "1..4"), "", &["01", "02", "03", "04", "hand"]);
    desk.write("p/data/secret/03.in", "30 1").write("p/data/secret/04.ans", "5 \n");
    changes(list(&desk, "{seed} 1", "1"), "", &["02", "03"]);
    // The edited ones are the setter's from now on.
    changes(desk.write("p/gridjudge.yaml", ""), "", &["01"]);
    let left = Vec::from_iter(desk.snapshot("p/data/secret").into_keys()).join(" ");
    assert_eq!(left, "03.ans 03.in 04.ans 04.in hand.ans hand.in");
}

#[test]
fn it_overwrites_no_input_that_it_did_not_make() {
    let desk = desk();
    let before = list(&desk, "{seed} 1", "1..2").write("p/data/secret/02.in", "7 7").snapshot("p");
    desk.run("regen p").is_refused("02.in: gridjudge.yaml lists this input, but regen did not");
    assert_eq!(desk.snapshot("p"), before);
    // As after a lost lock: the file is what the generator prints.
    changes(desk.write("p/data/secret/02.in", "2 1\n"), "", &["01", "02"]);
    let before = desk.write("p/data/secret/01.in", "7 7").snapshot("p");
    desk.run("regen p --fresh").is_refused("01.in: this was edited after regen made it");
    assert_eq!(desk.snapshot("p"), before);
}

#[test]
fn one_failure_changes_no_file() {
    let desk = desk();
    changes(list(&desk, "{seed} 1", "1..3"), "", &["01", "02", "03"]);
    desk.write("p/input_validators/no_minus.rs", NO_MINUS);
    for (words, status, said) in [
        ("crash", 1, "told to crash"),
        ("-1 2", 2, "a number is negative"),
        ("one two", 1, "the reference exited"),
    ] {
        let last = format!("- {{input: data/secret/z.in, command: generators/echo.rs {words}}}");
        let settings = list(&desk, "{seed} 2", "1..2").read("p/gridjudge.yaml");
        let before = desk.write("p/gridjudge.yaml", settings + &last).snapshot("p");
        let run = desk.run("regen p");
        let is_told = [said, "secret/z", words].iter().all(|part| run.err.contains(part));
        assert!(run.status == status && is_told, "{run:?}");
        assert_eq!(desk.snapshot("p"), before);
    }
}

#[test]
fn a_new_validator_sees_the_inputs_that_were_made_before() {
    let desk = desk();
    changes(list(&desk, "{seed} -1", "1"), "", &["01"]);
    desk.write("p/input_validators/no_minus.rs", NO_MINUS).run("regen p").is_refused("negative");
}

#[test]
fn a_salt_changes_the_seeds_in_the_same_way_for_ever() {
    let desk = desk();
    let settings = list(&desk, "{seed} 0", "1").read("p/gridjudge.yaml");
    changes(desk.write("p/gridjudge.yaml", settings + "salt: 7"), "", &["01"]);
    assert_eq!(desk.read("p/data/secret/01.in"), "462233837 0\n");
}

#[test]
fn a_builtin_generator_gives_what_the_command_prints_with_any_jobs() {
    for (checker, flags, implied) in [
        ("klotski", "klotski --size 3x4 --count 2 --cost 4..9", ""),
        ("sokoban", "sokoban --size 6x6 --cost 8..20", ""),
        ("sokoban-cody", "sokoban --size 6x6 --cost 8..20", " --notation cody"),
    ] {
        let desk = Desk::empty();
        let entry = format!("input: 'a{{seed}}.in', command: 'builtin:{flags} --seed {{seed}}'");
        for (folder, jobs) in [("p", 1), ("q", 3)] {
            let settings = format!("checker: {checker}\ngenerate: [{{{entry}, seeds: 4..6}}]");
            desk.write(&format!("{folder}/gridjudge.yaml"), settings);
            assert_eq!(desk.run(&format!("regen {folder} --jobs {jobs}")).status, 0);
        }
        assert_eq!(
            desk.read("p/a05.in"),
            desk.run(&format!("generate {flags} --seed 5{implied}")).out
        );
        assert_eq!(desk.read("p/gridjudge.lock").matches("proved: true").count(), 3);
        assert_eq!(desk.snapshot("p"), desk.snapshot("q"));
    }
}

#[test]
fn a_wrong_list_is_refused_with_the_cause() {
    for (entry, said) in [
        ("input: ../a.in, command: g.rs", "a file inside the problem"),
        ("input: /a.in, command: g.rs", "a file inside the problem"),
        ("input: a.txt, command: g.rs", "would not be a case's input"),
        ("input: a.in, comand: g.rs", "`comand`, expected one of `input`, `command`"),
        ("input: a.in, command: ''", "the command is empty"),
        ("input: a.in, command: 'g.rs \"a'", "a quote is not closed"),
        ("input: a.in, command: 'g.rs {seed}'", "needs `seeds`"),
        ("input: a.in, command: g.rs, seeds: 1", "the command needs `{seed}`"),
        ("input: a.in, command: 'g.rs {seed}', seeds: 1..2", "`input` needs `{seed}`"),
        ("input: a.in, command: 'g.rs {seed}', seeds: 2..1", "FIRST..LAST"),
        ("input: 'a{seed}.in', command: 'g.rs {seed}', seeds: 0..18446744073709551615", "limit"),
        ("input: a.in, command: g.rs}, {input: A.in, command: g.rs", "listed twice"),
        ("input: a.in, command: python3 g.py", "no such generator"),
        ("input: a.in, command: ../outside.rs", "outside the problem"),
        ("input: a.in, command: builtin:klotsky", "did you mean `klotski`"),
        ("input: a.in, command: builtin:klotski --cots 5", "'--cost'"),
        ("input: a.in, command: builtin:klotski --size 99x99", "the limit is 64"),
        ("input: a.in, command: builtin:sokoban --size 6x5", "made by `builtin:sokoban"),
    ] {
        let desk = Desk::empty();
        let settings = format!("checker: klotski\ngenerate: [{{{entry}}}]");
        desk.write("p/gridjudge.yaml", settings).write("outside.rs", ECHO);
        desk.run("regen p").is_refused(said);
        assert_eq!(desk.snapshot("p").len(), 1);
    }
}
