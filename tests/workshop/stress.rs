//! `stress`. Every search here is bounded by `--count`, and never by the clock.

use std::fs;

use serde_json::json;

use crate::support::{Desk, Run, in_repository};
use crate::workshop::generated::{ADDER, NO_MINUS, desk, list};

const KLOTSKI: &str = include_str!("../../problems/klotski/submissions/accepted/bfs.rs");
const SOKOBAN: &str = include_str!("../../problems/sokoban/submissions/accepted/dijkstra.rs");
const NO_SIGN: &str = include_str!("../../problems/sum/submissions/wrong_answer/no_sign.rs");

fn stress(desk: &Desk, arguments: &str) -> Run {
    desk.run(&format!("stress {arguments} --time 10000 --json"))
}

fn input(run: &Run) -> String {
    run.each("input")
}

/// The program, but it prints `instead` for an input of which `condition` holds.
fn spoiled(program: &str, condition: &str, instead: &str) -> String {
    let reading = "std::io::read_to_string(std::io::stdin()).unwrap()";
    assert!(program.contains(reading));
    let spoiler = format!(
        "fn read() -> String {{ let input = {reading};
            if {condition} {{ {instead}; std::process::exit(0) }} input }}"
    );
    program.replace(reading, "read()") + &spoiler
}

#[test]
fn right_programs_pass_every_built_in_input() {
    for (problem, program) in [("klotski", KLOTSKI), ("sokoban", SOKOBAN)] {
        let run =
            stress(Desk::empty().write("a.rs", program), &format!("{problem} a.rs --count 24"));
        run.has(0, &[json!({"verdict": "AC", "input": null})]);
        assert!(run.json()[0]["tried"].as_u64().unwrap() >= 16, "{run:?}");
    }
}

#[test]
fn a_board_shrinks_to_the_cause_with_any_jobs_and_the_saved_case_fails() {
    let desk = Desk::empty();
    desk.write("a.rs", spoiled(KLOTSKI, "input.contains('#')", "println!(\"99\")"));
    desk.write("p/gridjudge.yaml", "checker: klotski");
    desk.cases("p", &[("1\nfield 1 by 1 ; move A to 0 : 0\nA\n", "0")]);
    let run = stress(&desk, "p a.rs --count 50 --jobs 1 --save p/found");
    run.has(1, &[json!({"verdict": "WA", "answer": desk.read("p/found.ans")})]);
    let squares: String = input(&run).lines().skip(2).collect();
    assert!(squares.len() == 2 && squares.contains('#'), "{run:?}");
    assert_eq!(stress(&desk, "p a.rs --count 50 --jobs 4").out, run.out);
    assert_eq!(desk.read("p/found.in"), input(&run));
    assert_eq!(desk.run("grade p a.rs --json").each_case("verdict"), "AC|WA");
    stress(&desk, "p a.rs --save p/found").is_refused("--save overwrites nothing");
}

#[test]
fn boards_without_a_solution_and_solved_ones_are_among_the_inputs() {
    for (right, wrong) in [("-1", "0"), ("0", "1")] {
        let desk = Desk::empty();
        let wrapper = format!(
            "macro_rules! println {{ ($($part:tt)*) => {{ for word in format!($($part)*).split(' ') \
             {{ std::println!(\"{{}}\", if word == \"{right}\" {{ \"{wrong}\" }} else {{ word }}) }} }} }}"
        );
        let code: Vec<&str> = KLOTSKI.lines().filter(|line| !line.starts_with("//!")).collect();
        desk.write("a.rs", wrapper + &code.join("\n"));
        let run = stress(&desk, "klotski a.rs --count 200");
        assert_eq!(run.has(1, &[json!({"verdict": "WA"})]).each("answer").trim(), right);
    }
}

#[test]
fn a_level_keeps_its_verdict_while_it_shrinks() {
    let desk = Desk::empty();
    // With fewer than two boxes it is wrong in another way, but only where shrinking leads.
    let condition = "input.matches(['$', '*']).count() > 1 || input.len() < 21";
    let fault = "assert_eq!(input.matches(['$', '*']).count(), 1)";
    desk.write("a.rs", spoiled(SOKOBAN, condition, fault));
    let run = stress(&desk, "sokoban a.rs --count 50");
    let level = input(run.has(1, &[json!({"verdict": "RTE"})]));
    assert_eq!(level.matches(['$', '*']).count(), 2, "{level}");
    assert!(level.len() <= 30, "{level}");
}

#[test]
fn a_legal_but_dear_solution_fails_only_with_optimal() {
    let desk = Desk::empty();
    desk.write("p/gridjudge.yaml", "checker: sokoban").write("p/1.in", "#####\n#@$.#\n#####\n");
    desk.write("a.rs", spoiled(SOKOBAN, "input.contains(\"# @$.#\")", "println!(\"3 1\\nlrR\")"));
    desk.write("g.rs", "fn main() { println!(\"######\\n# @$.#\\n######\") }");
    let run = |flag: &str| {
        let arguments = format!("stress p a.rs --count 2 --time 10000 --json{flag} --generator");
        let mut command = desk.command(crate::support::BINARY, &arguments);
        Run::from(command.arg("g.rs {seed}").output().unwrap())
    };
    assert!(run("").is("AC", "").err.contains("2 inputs earned fewer than full points"));
    run(" --optimal").is("WA", "the best is 2");
}

#[test]
fn shrinking_stays_within_the_problems_own_validators() {
    let desk = Desk::empty();
    desk.write("p/gridjudge.yaml", "checker: klotski").write("p/data/secret/1.in", "");
    let refusing = |text: &str| NO_MINUS.replace("'-'", &format!("\"{text}\""));
    desk.write("a.rs", "fn main() {}").write("p/input_validators/v.rs", refusing(" by 1 "));
    assert_eq!(input(stress(&desk, "p a.rs --count 9").is("WA", "")).lines().count(), 4);
    desk.write("p/input_validators/v.rs", refusing("field"));
    stress(&desk, "p a.rs --count 9").is_refused("no input could be a case");
}

#[test]
fn for_other_problems_it_reports_the_smallest_failing_input() {
    let desk = desk();
    let small =
        "- {input: 'data/secret/z{seed}.in', command: 'generators/echo.rs -1 {seed}', seeds: 1}";
    let settings = list(&desk, "-1000000000000 {seed}", "1").read("p/gridjudge.yaml");
    desk.write("p/gridjudge.yaml", settings + small).write("wrong.rs", NO_SIGN);
    let run = stress(&desk, "p wrong.rs --count 9 --jobs 1");
    run.has(1, &[json!({"verdict": "WA", "tried": 1})]);
    assert!(input(&run).starts_with("-1 "), "{run:?}");
    assert_eq!(run.each("generator") + "\n", format!("generators/echo.rs {}", input(&run)));
    assert_eq!(stress(&desk, "p wrong.rs --count 9 --jobs 4").out, run.out);
    assert_ne!(input(&stress(&desk, "p wrong.rs --count 9 --seed 2")), input(&run));
    desk.write("right.rs", ADDER);
    stress(&desk, "p right.rs --count 9").has(0, &[json!({"verdict": "AC", "tried": 9})]);
    assert!(!desk.path("p/data").exists());
}

#[test]
fn a_fault_of_the_problem_is_never_the_submissions() {
    let desk = desk();
    desk.write("a.rs", "fn main() {}").write("p/input_validators/no_minus.rs", NO_MINUS);
    for (words, status, said) in [
        ("crash {seed}", 3, "told to crash"),
        ("-1 {seed}", 2, "a number is negative"),
        ("one {seed}", 3, "the reference exited"),
    ] {
        let run = stress(list(&desk, words, "1"), "p a.rs --count 3");
        assert!(run.status == status && run.out.is_empty() && run.err.contains(said), "{run:?}");
    }
}

#[test]
fn a_checker_that_rejects_the_reference_too_blames_no_submission() {
    let desk = desk();
    desk.write("p/problem.yaml", "problem_format_version: 2025-09").write("a.rs", ADDER);
    desk.write("p/output_validator/v.rs", "fn main() { std::process::exit(43) }");
    let run = stress(list(&desk, "1 {seed}", "1"), "p a.rs --count 3");
    assert!(run.status == 3 && run.err.contains("the reference itself gets WA"), "{run:?}");
}

#[test]
fn a_wrong_call_is_refused_and_a_compile_error_is_a_verdict() {
    let desk = Desk::empty();
    desk.cases("p", &[("1", "1")]).write("a.rs", "fn main( {");
    stress(&desk, "p a.rs").is_refused("p has no generator");
    stress(&desk, "p a.rs --generator g.rs").is_refused("needs {seed}");
    stress(&desk, "p a.rs --optimal").is_refused("needs a problem with a puzzle checker");
    stress(&desk, "klotski a.rs --reference a.rs").is_refused("no use with a puzzle");
    stress(&desk, "klotski missing.rs").is_refused("missing.rs");
    stress(&desk, "klotski a.rs").has(1, &[json!({"verdict": "CE", "tried": 0, "input": null})]);
}

#[test]
#[ignore = "needs python3"]
fn the_mistake_in_each_bundled_wrong_submission_is_found_and_small() {
    let desk = Desk::empty();
    for problem in desk.run("list --json").each("problem").split('|') {
        let folder = in_repository(&format!("problems/{problem}/submissions/wrong_answer"));
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            desk.write(&name, fs::read(file.path()).unwrap());
            let run = stress(&desk, &format!("{problem} {name} --count 100"));
            let found = input(run.is("WA", ""));
            assert!(found.len() <= 50, "{problem}, {name}: {found}");
        }
    }
}
