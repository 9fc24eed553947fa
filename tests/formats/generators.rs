//! The list of generators that BAPCtools keeps.

use super::{desk, edit, generator, program, results, succeeds};
use crate::support::Desk;

const LIST: &str = "solution: /submissions/accepted/right.c
data:
  sample:
    data:
    - '': {in: 1 2}
  secret:
    data:
    - small: gen.c 5 6
    - random: gen.c 100 {seed:1}
    - several: {generate: 'gen.c {count} 0', count: 2}
    - copied: {copy: manual/hard}
    - both: both.c {name}
";

fn package() -> Desk {
    let desk = desk();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 2}\n",
    );
    desk.write("p/generators/generators.yaml", LIST).write("p/generators/gen.c", generator());
    desk.write("p/generators/manual/hard.in", "7 8\n")
        .write("p/submissions/accepted/right.c", desk.read("right.c"));
    desk.write("p/generators/both.c", program(r#"fputs("9 9\n", fopen("testcase.in", "w")); fputs(" 18\n", fopen("testcase.ans", "w"));
            fputs("output_validator_args: [float_tolerance, '1']\n", fopen("testcase.yaml", "w"));"#));
    desk
}

#[test]
fn regen_makes_the_cases_under_the_same_names_and_seeds() {
    let desk = package();
    succeeds(&desk, "regen p");
    let made = desk.snapshot("p/data");
    let inputs = made.iter().filter(|(name, _)| name.ends_with(".in"));
    let inputs = Vec::from_iter(inputs.map(|(name, text)| format!("{name}: {text}"))).concat();
    assert_eq!(
        inputs,
        "sample/1.in: 1 2\nsecret/2-small.in: 5 6\nsecret/3-random.in: 100 2055633341\n\
        secret/4-several-1.in: 1 0\nsecret/5-several-2.in: 2 0\nsecret/6-copied.in: 7 8\nsecret/7-both.in: 9 9\n"
    );
    assert_eq!(made["secret/7-both.ans"], " 18\n");
    assert!(made["secret/7-both.yaml"].contains("float_tolerance"));
    succeeds(&desk, "regen p --check");
    assert_eq!(results(&desk, "p right.c"), "AC 100");
    desk.run("stress p small.c --count 1 --json").is("WA", "expected");
}

#[test]
fn a_fault_in_the_list_stops_regen_and_not_grading() {
    let desk = package();
    succeeds(&desk, "regen p");
    edit(&desk, "p/generators/generators.yaml", "count: 2", "count: many");
    desk.run("regen p").is_refused("generators.yaml: line 10");
    assert_eq!(results(&desk, "p right.c"), "AC 100");
}

#[test]
fn a_validator_can_tell_from_its_name_that_it_is_to_generate() {
    let desk = package();
    let both = r#"int printf(const char *, ...); char *strstr(const char *, const char *), *strrchr(const char *, int);
        int main(int count, char **words) { return strstr(strrchr(words[0], '/'), "generat") ? printf("3 4\n") < 0 : 42; }"#;
    desk.write("p/input_validators/both.c", both).write("p/generators/twin.c", both);
    edit(&desk, "p/generators/generators.yaml", "gen.c 5 6", "twin.c");
    succeeds(&desk, "regen p");
    assert_eq!(desk.read("p/data/secret/2-small.in"), "3 4\n");
}
