//! Challenges: posing them, judging pasted answers, and what `verify` says of broken ones.

use gridjudge_base::{Cache, Error, Fault};
use gridjudge_grading::language::Languages;
use gridjudge_grading::{IsolationPolicy, Judge, Judgement, Tier};
use gridjudge_problem::{Problem, Verdict};
use gridjudge_workshop::challenge::{self, Challenge};

use crate::support::{Desk, in_repository};
use crate::workshop::package;

/// Prints its first argument, in which `SEED` stands for the second and `LONG` for 2 MiB.
const GENERATOR: &str = r#"fn main() {
    let words: Vec<String> = std::env::args().collect();
    let seed = words[2].parse::<i32>().unwrap().to_string();
    println!("{}", words[1].replace("SEED", &seed).replace("LONG", &"1 ".repeat(1 << 20)));
}"#;
const SUM: &str = include_str!("../../problems/sum/submissions/accepted/sum.rs");
const VALIDATOR: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    std::process::exit(if text.split_whitespace().count() == 2 { 42 } else { 43 })
}"#;
const CHECKER: &str = r#"fn main() {
    let words: Vec<String> = std::env::args().collect();
    let output = std::io::read_to_string(std::io::stdin()).unwrap();
    let say = |to: &str, text: &str| std::fs::write(format!("{}{to}message.txt", words[3]), text);
    say("judge", "secret").unwrap();
    match &*output {
        "crash\n" => std::process::exit(1),
        "0\n" => say("team", "too small").unwrap(),
        _ => {}
    }
    std::process::exit(if output == std::fs::read_to_string(&words[2]).unwrap() { 42 } else { 43 })
}"#;

struct Host {
    judge: Judge,
    problem: Problem,
}

impl Host {
    fn of(desk: &Desk, root: &std::path::Path) -> Self {
        let cache = Cache::open(&desk.path("cache"), 1024).unwrap();
        let isolation = IsolationPolicy::AtMost(Tier::UserNamespaces);
        let judge = Judge::new(cache, Languages::from_environment().unwrap(), isolation);
        Self { judge, problem: gridjudge_problem::load(root, "p").unwrap() }
    }

    fn pose(&self, seed: u64) -> Challenge {
        challenge::pose(&self.judge, &self.problem, seed).unwrap()
    }

    fn judge(&self, challenge: &Challenge, answer: &str) -> Result<Judgement, Error> {
        challenge::judge(&self.judge, &self.problem, challenge, answer)
    }
}

fn sum(settings: &str) -> Desk {
    let desk = package("problem_format_version: 2025-09\n", &[("secret/1", "1 2", "3")]);
    desk.write("p/g.rs", GENERATOR).write("p/submissions/accepted/sum.rs", SUM);
    desk.write("p/gridjudge.yaml", settings);
    desk
}

#[test]
fn each_bundled_puzzle_poses_by_the_seed_and_accepts_its_answer_as_pasted() {
    let desk = Desk::empty();
    for name in ["klotski", "klotski-moves", "rush-hour", "sokoban", "sokoban-cody"] {
        let host = Host::of(&desk, &in_repository("problems").join(name));
        assert!(challenge::is_offered(&host.problem));
        let (posed, other) = (host.pose(u64::MAX), host.pose(7));
        assert!(posed.proved && posed.input != other.input && host.pose(7) == other, "{name}");
        assert_eq!(posed.input.starts_with("1111"), name == "sokoban-cody");

        let pasted = format!("\u{feff}{}", posed.answer.trim_end().replace('\n', "\r\n"));
        let right = host.judge(&posed, &pasted).unwrap();
        assert_eq!((right.verdict, right.score), (Verdict::AC, Some(100.0)), "{name}");
        assert!(right.costs.cost >= Some(if name == "rush-hour" { 36 } else { 60 }));
        assert_eq!(right.costs.counts.contains_key("pushes"), name.starts_with("sokoban"));
        for wrong in ["", "\0<b>", &other.answer] {
            let wrong = host.judge(&posed, wrong).unwrap();
            assert_eq!((wrong.verdict, wrong.score), (Verdict::WA, Some(0.0)), "{name}");
        }
        let damaged = Challenge { answer: "?".to_owned(), ..posed };
        assert_eq!(host.judge(&damaged, &pasted).unwrap_err().fault, Fault::Judge, "{name}");
    }
}

#[test]
fn a_program_gets_a_seed_that_fits_an_int_and_line_ends_never_count() {
    let desk = sum("checker: exact\noutput_limit: 1\nchallenge: g.rs 'SEED -5' {seed}");
    let host = Host::of(&desk, &desk.path("p"));
    let posed = host.pose(u64::MAX);
    let seed: i64 = posed.input.strip_suffix(" -5\n").unwrap().parse().unwrap();
    assert_eq!((&posed.answer, posed.proved), (&format!("{}\n", seed - 5), false));
    let verdict = |text: String| host.judge(&posed, &text).unwrap().verdict;
    for ending in ["", "\n", "\r\n", "\r\n\r\n"] {
        assert_eq!(verdict(format!("{}{ending}", seed - 5)), Verdict::AC);
    }
    assert_eq!(verdict(format!("{} ", seed - 5)), Verdict::WA);
    assert_eq!(verdict("1".repeat(2 << 20)), Verdict::OLE);
}

#[test]
fn a_custom_checker_tells_the_solver_only_what_is_meant_for_them() {
    let desk = sum("challenge: g.rs 'SEED 1' {seed}");
    let host = Host::of(desk.write("p/output_validator/check.rs", CHECKER), &desk.path("p"));
    let posed = host.pose(1);
    for (answer, message) in [(&*posed.answer, ""), ("0", "too small"), ("-1", "wrong answer")] {
        let attempt = host.judge(&posed, answer).unwrap();
        assert_eq!([attempt.message, attempt.detail], [message, ""]);
    }
    assert_eq!(host.judge(&posed, "crash").unwrap_err().fault, Fault::Judge);
}

#[test]
fn verify_names_what_is_wrong_with_a_challenge() {
    let desk = sum("");
    desk.write("p/input_validators/v.rs", VALIDATOR);
    let errors = |command: &str| {
        desk.write("p/gridjudge.yaml", format!("time_limit: 5\nchallenge: {command}"));
        desk.run("verify p --json").each("errors")
    };
    assert_eq!(errors("g.rs 'SEED 1' {seed}"), "[]");
    for (command, finding) in [
        ("g.rs 1 2", "needs `{seed}`"),
        ("g.rs '1 {seed}", "a quote is not closed"),
        ("missing.rs {seed}", "no such generator"),
        ("g.rs {seed}", "exited with status 101"),
        ("g.rs SEED {seed}", "the input is invalid"),
        ("g.rs 'SEED x' {seed}", "the reference"),
        ("g.rs LONG {seed}", "larger than the limit of 1 MiB"),
        ("g.rs '1 2' {seed}", "different seeds give the same input"),
        ("builtin:klotski --cots 5 --seed {seed}", "--cots"),
        ("builtin:klotski --size 2x2 --cost 99 --time-limit 0.1 --seed {seed}", "gave up"),
    ] {
        let errors = errors(command);
        assert!(errors.contains("challenge: ") && errors.contains(finding), "{command}: {errors}");
    }
    assert_eq!(desk.run("grade p p/submissions/accepted/sum.rs").status, 0);
}

#[test]
fn an_interactive_problem_has_no_challenge() {
    let desk = sum("challenge: g.rs 'SEED 1' {seed}");
    desk.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: interactive\n");
    let host = Host::of(desk.write("p/output_validator/check.rs", CHECKER), &desk.path("p"));
    assert!(host.problem.generation.challenge.is_some() && !challenge::is_offered(&host.problem));
    let refusal = challenge::pose(&host.judge, &host.problem, 1).unwrap_err();
    assert!(refusal.to_string().contains("interactive"), "{refusal}");
}
