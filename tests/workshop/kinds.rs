//! Problems with programs of their own, in each version of the format.

use serde_json::json;

use crate::support::{Desk, zipped};
use crate::workshop::{REFEREE, package};

const MODERN: &str = "problem_format_version: 2025-09\n";
/// Ends as the output says: its first word is the status, and the rest goes to standard error.
const TESTLIB_CHECKER: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    let (status, said) = output.split_once(' ').unwrap();
    eprint!("{said}");
    std::process::exit(status.parse().unwrap());
}"#;

fn numbered(metadata: &str, cases: &[(&str, &str)]) -> Desk {
    let names: Vec<String> =
        (1..=cases.len()).map(|number| format!("secret/{number:02}")).collect();
    let cases: Vec<_> =
        names.iter().zip(cases).map(|(name, (input, answer))| (&**name, *input, *answer)).collect();
    package(metadata, &cases)
}

#[test]
fn a_validator_decides_wherever_a_version_keeps_it() {
    for (metadata, place) in [
        ("validation: custom\nvalidator_flags: a", "output_validators/one/v.rs"),
        ("validation: custom\nvalidator_flags: a", "output_validators/v.rs"),
        (
            "problem_format_version: 2023-07-draft\nvalidator_flags: a",
            "output_validator/deeper/v.rs",
        ),
        ("problem_format_version: 2025-09\nvalidator_flags: a", "output_validator/v.rs"),
    ] {
        let desk =
            numbered(metadata, &[("say yes", "expect=yes flags=a+b"), ("say no", "expect=yes")]);
        desk.write(&format!("p/{place}"), REFEREE)
            .write("p/data/testdata.yaml", "output_validator_flags: b");
        let run = desk.run("grade p obedient.rs --json");
        assert_eq!(run.is("WA", "wanted yes\nmore").each_case("verdict"), "AC|WA");
        desk.write("out", "yes").run("check p p/data/secret/02.in out --json").is("AC", "");
    }
}

#[test]
fn a_validator_that_misbehaves_is_the_judges_error() {
    let faults = [
        ("exit=0", "must exit with 42 or 43"),
        ("exit=101", "exited with status 101"),
        ("sleep", "took more than 1 s"),
        ("write=score.txt:NaN", "malformed score `NaN`"),
        ("write=score.txt:", "malformed score"),
        ("write=score.txt:1 write=score_multiplier.txt:1", "both"),
        ("write=nextpass.in:1", "the limit is 1"),
    ];
    let desk = numbered(
        &format!("{MODERN}limits: {{validation_time: 1}}"),
        &faults.map(|(orders, _)| ("say 1", orders)),
    );
    let run = desk.write("p/output_validator/v.rs", REFEREE).run("grade p obedient.rs --json");
    run.has(3, &[json!({"verdict": "JE", "score": null})]);
    for (case, (_, said)) in run.json()[0]["cases"].as_array().unwrap().iter().zip(faults) {
        assert!(
            case["verdict"] == "JE" && case["message"].as_str().unwrap().contains(said),
            "{case}"
        );
    }
    desk.write("p/output_validator/v.rs", "?")
        .run("grade p obedient.rs --json")
        .is("JE", "does not compile");
}

#[test]
fn a_changed_validator_makes_a_class_be_graded_again() {
    let desk = numbered(MODERN, &[("say yes", "expect=yes")]);
    desk.write("class/a.rs", desk.read("obedient.rs")).write("p/output_validator/v.rs", REFEREE);
    assert_eq!(desk.run("grade p --each class --json").each("verdict"), "AC");
    desk.write("p/output_validator/v.rs", "fn main() { std::process::exit(43) }");
    assert_eq!(desk.run("grade p --each class --json").each("verdict"), "WA");
}

#[test]
fn a_scripted_validator_is_built_and_starts_among_its_files() {
    let desk = numbered(MODERN, &[("say yes", ""), ("say no", "")]);
    desk.write("p/output_validator/build", "#!/bin/sh\necho yes > wanted\n");
    let run = "#!/bin/sh\nread a; read b < wanted; [ \"$(echo $a)\" = $b ] && exit 42; exit 43\n";
    assert_eq!(
        desk.write("p/output_validator/run", run)
            .run("grade p obedient.rs --json")
            .each_case("verdict"),
        "AC|WA"
    );
}

#[test]
fn who_failed_first_decides_an_interactive_verdict() {
    let rows = [
        ("tell=right_listen expect=right tell=bye", "AC"),
        ("tell=right expect=right tell=unheard", "AC"),
        ("tell=wrong_listen expect=right", "WA"),
        ("tell=wrong_crash expect=right", "WA"),
        ("tell=wrong_sleep expect=right", "WA"),
        ("tell=right expect=right expect=more", "WA"),
        ("tell=crash expect=right", "RTE"),
        ("tell=right_crash expect=right", "RTE"),
        ("tell=unflushed_listen expect=right", "TLE"),
        ("tell=right_sleep expect=right", "TLE"),
        ("tell=right_flood expect=right", "OLE"),
        ("tell=listen exit=7", "JE"),
        ("tell=drain_right tell=3_4 close expect=right", "AC"),
        ("tell=drain_crash close expect=right", "RTE"),
        ("tell=right_close_listen expect=right drain tell=bye", "AC"),
        ("tell=close_sleep expect=right", "WA"),
        ("tell=listen_right doze doze doze tell=go expect=right", "AC"),
    ];
    for metadata in
        ["validation: custom interactive", "problem_format_version: 2025-09\ntype: [interactive]"]
    {
        let desk = numbered(metadata, &rows.map(|(orders, _)| ("a secret", orders)));
        desk.write("p/output_validator/v.rs", REFEREE)
            .write("talker.rs", include_str!("../fixtures/talker.rs"));
        let run = desk.run("grade p talker.rs --time-limit 0.5 --output-limit 1 --json -j 4");
        assert_eq!(
            run.each_case("verdict"),
            rows.map(|(_, verdict)| verdict).join("|"),
            "{}",
            run.out
        );
        desk.run("check p p/data/secret/01.in talker.rs").is_refused("only a program");
    }
}

#[test]
fn each_pass_gets_the_validators_input_and_keeps_its_notes() {
    for metadata in [
        "problem_format_version: 2025-09\ntype: pass-fail multi-pass",
        "validation: custom multi-pass",
    ] {
        let cases = [
            ("say a", "expect=a passes=3"),
            ("say a", "expect=a passes=4"),
            ("fail a", "passes=2"),
        ];
        let desk = numbered(&format!("{metadata}\nlimits: {{validation_passes: 3}}"), &cases);
        let run = desk.write("p/output_validators/v.rs", REFEREE).run("grade p obedient.rs --json");
        assert_eq!(run.each_case("verdict"), "AC|JE|RTE");
        assert!(run.each_case("message").starts_with("a++|"), "{run:?}");
    }
}

#[test]
fn testlibs_statuses_are_verdicts_and_points() {
    let said = [
        "0 ok",
        "1 wrong answer 7",
        "2 format",
        "4 extra",
        "8 eof",
        "7 points 25.5 near",
        "7 points 0",
        "3 FAIL",
        "7 points x",
    ];
    let desk = Desk::empty();
    let inputs = said.map(|said| format!("say {said}"));
    desk.cases("p", &inputs.each_ref().map(|input| (&**input, "")));
    desk.write("p/check.rs", TESTLIB_CHECKER)
        .write("p/gridjudge.yaml", "checker: testlib:check.rs");
    let run = desk
        .write("obedient.rs", include_str!("../fixtures/obedient.rs"))
        .run("grade p obedient.rs --json");
    assert_eq!(run.each_case("verdict"), "AC|WA|WA|WA|WA|AC|WA|JE|JE");
    assert!(run.each_case("score").starts_with("100.0|0.0|0.0|0.0|0.0|25.5|0.0"));
    assert!(run.each_case("message").contains("|wrong answer 7|"));
}

#[test]
fn a_testlib_checker_reads_its_interactors_log() {
    let interactor = r#"fn main() {
        let arguments: Vec<String> = std::env::args().collect();
        print!("{}", std::fs::read_to_string(&arguments[1]).unwrap());
        let heard = std::io::stdin().lines().next().unwrap().unwrap();
        std::fs::write(&arguments[2], format!("{heard} logged")).unwrap();
        std::process::exit(heard.parse::<i32>().map_or(1, |_| 0));
    }"#;
    let desk = Desk::empty();
    desk.write("p/1.in", "0\n").write("p/2.in", "1\n").write("p/3.in", "word\n");
    desk.write("p/talk.rs", interactor).write("p/check.rs", TESTLIB_CHECKER);
    desk.write("p/gridjudge.yaml", "checker: testlib:check.rs\ninteractor: testlib:talk.rs");
    desk.write("talker.rs", include_str!("../fixtures/talker.rs"))
        .run("grade p talker.rs")
        .is_refused("no answer");
    let run =
        desk.write("zero.rs", "fn main() { println!(\"0\") }").run("regen p --reference zero.rs");
    assert_eq!((run.status, &*desk.read("p/1.ans")), (0, "0 logged"));
    let run = desk.run("grade p talker.rs --json");
    assert_eq!(run.is("WA", "2: logged").each_case("verdict"), "AC|WA|WA");
}

#[test]
fn a_testlib_interactors_points_wait_for_the_program_to_end() {
    let desk = Desk::empty();
    desk.write("p/1.in", "").write("p/gridjudge.yaml", "interactor: testlib:talk.rs");
    desk.write("p/talk.rs", "fn main() { eprint!(\"points 80\"); std::process::exit(7) }");
    desk.write("a.rs", "fn main() { std::thread::sleep(std::time::Duration::from_millis(300)) }");
    desk.run("grade p a.rs --json").has(0, &[json!({"score": 80.0})]);
}

#[test]
fn an_interactor_that_is_slow_to_read_still_rejects_first() {
    let desk =
        numbered("validation: custom interactive", &[("", "tell=wrong_crash doze expect=right")]);
    desk.write("p/output_validator/v.rs", REFEREE)
        .write("talker.rs", include_str!("../fixtures/talker.rs"));
    desk.run("grade p talker.rs --json").is("WA", "wanted right");
}

#[test]
fn a_case_has_its_own_arguments_and_files_and_the_included_ones() {
    let cases =
        [("arguments", "a+b c"), ("read own", "mine"), ("read own", ""), ("read shared", "7")];
    let desk = numbered(&format!("{MODERN}constants: {{size: 7}}"), &cases);
    desk.write("p/data/secret/01.yaml", "args: [a, b c]")
        .write("p/data/secret/02.files/own", "mine");
    desk.write("p/include/default/shared", "{{size}}");
    assert_eq!(desk.run("grade p obedient.rs --json").each_case("verdict"), "AC|AC|RTE|AC");
}

#[test]
fn an_included_driver_starts_the_submission() {
    let desk = numbered(&format!("{MODERN}constants: {{size: 7}}"), &[("", "14")]);
    desk.write(
        "p/include/rust/main.rs",
        "mod work; fn main() { println!(\"{}\", work::twice({{size}})) }",
    );
    desk.write("work.rs", "pub fn twice(n: i32) -> i32 { 2 * n }")
        .run("grade p work.rs --json")
        .is("AC", "");
}

#[test]
fn an_output_only_problem_takes_answers_without_a_flag() {
    let desk =
        numbered(&format!("{MODERN}type: submit-answer"), &[("", "expect=a"), ("", "expect=b")]);
    desk.write("p/output_validator/v.rs", REFEREE)
        .write("mine/01.out", "a")
        .write("mine/02.out", "a");
    assert_eq!(desk.run("grade p mine --json").each_case("verdict"), "AC|WA");
}

#[test]
fn domjudges_zip_keeps_its_name_limit_and_validator() {
    let files: [(&str, &[u8]); 5] = [
        ("domjudge-problem.ini", b"name = 'Title'\nspecial_compare = 'own'\n"),
        (".timelimit", b"3.5"),
        ("output_validators/own/v.rs", REFEREE.as_bytes()),
        ("data/secret/1.in", b"say yes"),
        ("data/secret/1.ans", b"expect=y"),
    ];
    let run = package("", &[]).write("d.zip", zipped(&files)).run("grade d.zip obedient.rs --json");
    assert_eq!(run.is("AC", "").json()[0]["limits"]["time_seconds"], 3.5);
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_problems_program_or_files_outside() {
    for link in ["output_validator/data", "data/secret/01.files/data"] {
        let desk = numbered(MODERN, &[("say 1", "")]);
        desk.write("p/output_validator/v.rs", REFEREE).write("p/data/secret/01.files/other", "");
        std::os::unix::fs::symlink(desk.path("obedient.rs"), desk.path("p").join(link)).unwrap();
        desk.run("grade p obedient.rs").is_refused("outside the problem");
    }
}

#[test]
fn regen_keeps_an_answer_that_only_the_validator_understands() {
    let desk = numbered(MODERN, &[("say yes", "expect=yes"), ("say yes", "expect=no")]);
    let run = desk
        .write("p/output_validator/v.rs", REFEREE)
        .run("regen p --reference obedient.rs --json");
    run.has(0, &[json!({"changed": ["secret/02"]})]);
}
