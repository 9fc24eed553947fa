//! How a package's arguments reach its programs, and what its validators must have seen.

use serde_json::json;

use crate::workshop::{REFEREE, package};

#[test]
fn constants_are_filled_into_a_groups_file() {
    let metadata =
        "problem_format_version: 2025-09\ntype: scoring\nconstants: {eps: 0.5, pts: 30, top: 1.50}";
    let desk =
        package(metadata, &[("secret/1", "say 1.4", "1"), ("secret/2", "arguments", "1.50+010")]);
    let group = "max_score: {{pts}}\noutput_validator_args: [float_tolerance, {{eps}}]\ninput_validator_args: [{{top}}]\nargs: [{{top}}, 010]";
    desk.write("p/data/secret/test_group.yaml", group);
    desk.run("grade p obedient.rs --json").has(0, &[json!({"score": 30.0})]);
    let validator = "fn main() { std::process::exit(42 + i32::from(std::env::args().nth(1).unwrap() != \"1.50\")) }";
    let run = desk
        .write("p/input_validators/v.rs", validator)
        .run("regen p --reference obedient.rs --json");
    run.has(0, &[json!({"changed": ["secret/1"]})]);
}

#[test]
fn flags_in_every_spelling_reach_the_validator_as_words() {
    let desk = package("validation: custom", &[("secret/1", "", "flags=alpha+beta")]);
    desk.write("p/output_validators/v.rs", REFEREE)
        .write("p/domjudge-problem.ini", "special_compare_args = alpha beta");
    desk.run("grade p obedient.rs --json").is("AC", "");
    desk.write("p/domjudge-problem.ini", "")
        .write("p/output_validators/no.rs", "fn main() { std::process::exit(43) }");
    desk.write("p/data/testdata.yaml", "output_validator_flags: {name: v, flags: alpha beta}");
    desk.run("grade p obedient.rs --json").is("AC", "");
    desk.write("p/data/testdata.yaml", "output_validator_flags: {name: w, flags: alpha}");
    desk.run("grade p obedient.rs").is_refused("no output validator `w`");
}

#[test]
fn regen_answers_no_input_that_was_not_found_valid() {
    for (name, text, cause) in [
        ("v.viva", "INT(0,1) NEWLINE", "v.viva cannot run here"),
        (
            "v.rs",
            "fn main() { std::process::exit(43) }",
            "1.in: input_validators/v.rs exited with status 43",
        ),
    ] {
        let desk = package("", &[("secret/1", "say 5", "old")]);
        desk.write(&format!("p/input_validators/{name}"), text);
        desk.run("regen p --reference obedient.rs").is_refused(cause);
        assert_eq!(desk.read("p/data/secret/1.ans"), "old\n");
        assert_eq!(desk.run("verify p").status, 1);
    }
}
