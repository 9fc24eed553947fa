//! `new`.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Desk, in_repository};

const ONE_PUSH: &str = "#####\n#@$.#\n#####\n";
const STUCK: &str = "#####\n#$@.#\n#####\n";

fn secret_inputs(desk: &Desk, problem: &str) -> HashSet<String> {
    let files = desk.snapshot(&format!("{problem}/data/secret")).into_iter();
    files.filter(|(name, _)| name.ends_with(".in")).map(|(_, text)| text).collect()
}

#[test]
#[ignore = "needs python3"]
fn every_template_passes_verify_and_stress_finds_its_wrong_submission() {
    let puzzles = ["klotski", "klotski-moves", "rush-hour", "sokoban", "sokoban-cody"];
    for template in ["plain", "checker", "interactive"].into_iter().chain(puzzles) {
        let desk = Desk::empty();
        desk.run(&format!("new p --template {template} --json")).has(0, &[json!({"problem": "p"})]);
        desk.run("verify p --json").has(0, &[json!({"errors": [], "warnings": []})]);
        desk.run("regen p --check --json").has(0, &[json!({"changed": []})]);
        for (folder, verdict) in [("accepted", "AC"), ("wrong_answer", "WA")] {
            let examples = desk.snapshot(&format!("p/submissions/{folder}"));
            let example = format!("p/submissions/{folder}/{}", examples.keys().next().unwrap());
            desk.run(&format!("stress p {example} --count 20 --time 10000 --json")).is(verdict, "");
        }
    }
}

#[test]
fn a_puzzles_template_works_in_an_empty_folder_of_any_name() {
    let desk = Desk::empty();
    desk.write("a:#b/.git/HEAD", "kept");
    assert_eq!(desk.run("new a:#b --template sokoban-cody").status, 0);
    assert_eq!(desk.run("list a:#b --json").each("title"), "a:#b");
    desk.run("grade a:#b a:#b/submissions/accepted/dijkstra.rs --json").is("AC", "");
    assert_eq!(desk.read("a:#b/.git/HEAD"), "kept");
}

#[test]
fn each_board_or_level_of_a_file_becomes_a_case_with_its_answer() {
    let boards = "Two\nfield 2 by 1 ; move A to 1 : 0\nA.\nfield 2 by 1 ; move A to 1 : 0\nAB\n";
    let levels = format!("; first\n{ONE_PUSH}\n; second\n######\n#. $@#\n######\n");
    for (text, flags, checker, answers) in [
        (boards, "", "klotski", ["1\n", "-1\n"]),
        (boards, " --template klotski-moves", "klotski-moves", ["1\nA R\n", "-1\n"]),
        (&levels, "", "sokoban", ["1 1\nR\n", "2 2\nLL\n"]),
        (&levels, " --template sokoban-cody", "sokoban-cody", ["[5]\n", "[-5 -5]\n"]),
        ("11111\n14231\n11111\n\n11111\n13241\n11111\n", "", "sokoban-cody", ["[3]\n", "[-3]\n"]),
    ] {
        let desk = Desk::empty();
        let run = desk.pipe(text, &format!("new p --from - --json{flags}"));
        run.has(0, &[json!({"cases": 2, "left_out": []})]);
        assert!(desk.read("p/gridjudge.yaml").contains(&format!("checker: {checker}\n")));
        assert_eq!(
            ["01", "02"].map(|case| desk.read(&format!("p/data/secret/{case}.ans"))),
            answers
        );
        desk.run("verify p --json").has(0, &[json!({"errors": []})]);
    }
}

#[test]
fn a_level_without_a_solution_is_left_out_and_named() {
    let desk = Desk::empty();
    let run = desk.write("l.xsb", [STUCK, ONE_PUSH].join("\n")).run("new p --from l.xsb --json");
    run.has(1, &[json!({"cases": 1, "left_out": [1]})]);
    assert!(run.err.contains("level 1 is left out: the level has no solution"), "{run:?}");
    assert_eq!(Vec::from_iter(desk.snapshot("p/data/secret").keys()), ["02.ans", "02.in"]);
}

#[test]
fn a_solution_in_the_file_stays_unless_the_solver_beats_it() {
    let level = "#####\n#@  #\n#   #\n# $ #\n# . #\n#####\n";
    for (steps, stays) in [("drD", true), ("rdD", true), ("2(r)dlD", false), ("D", false)] {
        let desk = Desk::empty();
        desk.pipe(&format!("{level}\nSolution\n{steps}\n"), "new p --from -");
        let answer = desk.read("p/data/secret/01.ans");
        assert!(answer.starts_with("3 1\n") && (!stays || answer.contains(steps)), "{answer}");
    }
}

#[test]
fn a_bundled_puzzle_gets_fresh_secret_cases_from_the_seed() {
    gets_fresh_secret_cases("klotski-moves", "bfs.rs");
}

#[test]
#[ignore = "needs python3"]
fn a_bundled_problem_with_a_validator_gets_fresh_secret_cases_from_the_seed() {
    gets_fresh_secret_cases("sum", "sum.rs");
}

fn gets_fresh_secret_cases(problem: &str, accepted: &str) {
    let desk = Desk::empty();
    for arguments in ["a --seed 1 --jobs 1", "b --seed 1 --jobs 3", "c --seed 2", "d", "e"] {
        let run = desk.run(&format!("new {arguments} --from {problem}"));
        assert_eq!(run.status, 0, "{run:?}");
    }
    assert_eq!(desk.snapshot("a/data"), desk.snapshot("b/data"));
    assert_ne!(desk.read("a/problem.yaml"), desk.read("b/problem.yaml"));
    let public = in_repository(&format!("problems/{problem}"));
    let all = [public.to_str().unwrap(), "a", "c", "d", "e"].map(|at| secret_inputs(&desk, at));
    for (index, one) in all.iter().enumerate() {
        // Two tiny inputs may be alike by chance.
        let is_fresh = |other| one.intersection(other).count() < 3;
        assert!(one.len() >= 10 && all[..index].iter().all(is_fresh), "{problem}: {index}");
    }
    desk.run(&format!("grade a a/submissions/accepted/{accepted} --json")).is("AC", "");
}

#[test]
fn grading_a_class_on_a_bundled_problem_points_to_new() {
    let run = Desk::empty().write("class/ann/01.out", "2").run("grade sum --outputs --each class");
    assert!(run.err.contains("are public; `gridjudge new DIR --from sum`"), "{run:?}");
}

#[test]
fn ones_own_problem_is_copied_as_it_is() {
    let desk = Desk::empty();
    desk.cases("mine", &[("1", "2")]).write("mine/.timelimit", "3");
    desk.run("new deep/copy --from mine --json").has(0, &[json!({"problem": "copy", "cases": 1})]);
    assert_eq!(desk.snapshot("deep/copy"), desk.snapshot("mine"));
}

#[test]
fn a_refusal_leaves_no_trace() {
    let desk = Desk::empty();
    desk.cases("in/mine", &[("1", "2")]).write("in/notes.txt", "Dear all,");
    desk.write("in/stuck.xsb", STUCK)
        .write("in/open.xsb", format!("{ONE_PUSH}\n#####\n#@$. \n#####"));
    let before = desk.snapshot("in");
    for (arguments, said) in [
        ("mine", "this exists"),
        ("notes.txt", "this exists"),
        ("p --template chess", "interactive"),
        ("p --from nowhere", "no such problem"),
        ("p --from in/notes.txt", "notes.txt: line 1: no board found"),
        ("p --from in/open.xsb", "open.xsb: line 6"),
        ("p --from in/stuck.xsb", "no level has an answer"),
        ("p --from in/stuck.xsb --seed 1", "--seed has no use"),
        ("p --from in/stuck.xsb --template plain", "needs a puzzle's --template"),
        ("p --from sum --template plain", "--template has no use"),
        ("p --from in/mine --seed 1", "can make no fresh cases"),
    ] {
        desk.run(&format!("new in/{arguments}")).is_refused(said);
        assert!(desk.snapshot("in") == before && !desk.path("in/p").exists());
    }
}
