//! A package's own scoring. Each case's input says whether the program gets it right.

use serde_json::json;

use crate::support::Desk;
use crate::workshop::{REFEREE, package};

const MODERN: &str = "problem_format_version: 2025-09\ntype: scoring";

/// A wrong sample; a group `a` that is right; a group `b` whose first of three cases is wrong.
pub fn grouped(metadata: &str, file: &str, groups: [&str; 5]) -> Desk {
    let names = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2", "secret/b/3"];
    let is_wrong = |name: &str| ["sample/1", "secret/b/1"].contains(&name);
    let desk = package(
        metadata,
        &names.map(|name| (name, if is_wrong(name) { "say 0" } else { "say 1" }, "1")),
    );
    for (folder, text) in ["", "sample/", "secret/", "secret/a/", "secret/b/"]
        .iter()
        .zip(groups)
        .filter(|(_, text)| !text.is_empty())
    {
        desk.write(&format!("p/data/{folder}{file}"), text);
    }
    desk
}

fn score(desk: &Desk) -> String {
    desk.run("grade p obedient.rs --json").each("score")
}

#[test]
fn modern_groups_add_up_as_their_files_say() {
    for (secret, a, b, points) in [
        ("", "max_score: 40", "max_score: 60", "40.0"),
        ("", "max_score: 40", "{max_score: 60, score_aggregation: sum}", "80.0"),
        ("", "max_score: 40", "{max_score: 60, score_aggregation: min}", "40.0"),
        (
            "",
            "{max_score: 40, require_pass: sample}",
            "{max_score: 60, score_aggregation: sum}",
            "40.0",
        ),
        (
            "score_aggregation: min",
            "max_score: 100",
            "{max_score: 90, score_aggregation: sum}",
            "60.0",
        ),
        ("max_score: 10", "", "", "8.0"),
        (
            "",
            "scoring: {score: 30, aggregation: min}",
            "scoring: {score: 70, aggregation: min}",
            "30.0",
        ),
    ] {
        assert_eq!(
            score(&grouped(MODERN, "test_group.yaml", ["", "", secret, a, b])),
            points,
            "{a}; {b}"
        );
    }
    grouped(
        MODERN,
        "test_group.yaml",
        ["", "", "", "{max_score: 1, require_pass: secret/b}", "max_score: 99"],
    )
    .run("grade p obedient.rs")
    .is_refused("neither `sample` nor an earlier group");
}

#[test]
fn legacy_groups_add_up_as_their_flags_say_under_either_header() {
    let root = "{on_reject: continue, grader_flags: ignore_sample}";
    let any = "grader_flags: accept_if_any_accepted";
    for (header, secret, b, points) in [
        ("type: scoring", any, "{accept_score: 50, grader_flags: min}", "20.0"),
        (MODERN, any, "{accept_score: 50, grader_flags: min}", "20.0"),
        ("type: scoring", any, "{accept_score: 9, grader_flags: avg}", "26.0"),
        ("type: scoring", any, "{accept_score: 9, reject_score: 1, on_reject: break}", "21.0"),
        (
            "type: scoring",
            "grader_flags: always_accept max",
            "{accept_score: 25, grader_flags: sum}",
            "50.0",
        ),
        ("type: scoring", "grader_flags: first_error", "accept_score: 50", "0.0"),
    ] {
        let desk = grouped(
            header,
            "testdata.yaml",
            [root, "", secret, "{accept_score: 20, grader_flags: min}", b],
        );
        assert_eq!(score(&desk), points, "{secret}; {b}");
    }
}

#[test]
fn a_packages_own_grader_adds_up_its_groups() {
    let desk = grouped(
        "type: scoring",
        "testdata.yaml",
        ["{grading: custom, on_reject: continue}", "", "", "", ""],
    );
    desk.write(
        "p/graders/count.rs",
        "fn main() { println!(\"AC {}\", 10 * std::io::stdin().lines().count()) }",
    );
    let run = desk.run("grade p obedient.rs --json");
    assert_eq!(
        run.json()[0]["groups"][2],
        json!({"name": "secret/b", "verdict": "AC", "score": 30.0})
    );
    desk.write("p/graders/count.rs", "fn main() {}")
        .run("grade p obedient.rs --json")
        .is("JE", "no verdict");
}

#[test]
fn a_validators_scores_count_within_the_rules() {
    let graded = |metadata: &str, secret: &str, orders: [&str; 2]| {
        let desk = package(
            metadata,
            &[("secret/1", "say 1", orders[0]), ("secret/2", "say 1", orders[1])],
        );
        desk.write("p/output_validators/v.rs", REFEREE)
            .write("p/data/secret/test_group.yaml", secret);
        desk.run("grade p obedient.rs --json")
    };
    let (points, share) = ("write=score.txt:12.5", "write=score_multiplier.txt:0.5");
    graded(MODERN, "", [points, share]).has(0, &[json!({"score": 37.5})]);
    graded(MODERN, "max_score: unbounded", [points, "write=score.txt:1e3"])
        .has(0, &[json!({"score": 1012.5})]);
    graded(MODERN, "max_score: unbounded", [points, ""]).is("JE", "no score.txt");
    graded(MODERN, "max_score: 20", [points, ""]).is("JE", "not from 0 to 10");
    graded(MODERN, "score_aggregation: pass-fail", [share, ""]).is("JE", "pass-fail group");
    graded(MODERN, "", ["write=score.txt:1 exit=43", ""]).is("JE", "that it rejected");
    let least = "type: scoring\nvalidation: custom score\ngrading: {objective: min}";
    graded(least, "", [points, "write=score.txt:700"])
        .has(0, &[json!({"score": 712.5, "minimises": true})]);
    graded(least, "", [points, "exit=43"]).has(1, &[json!({"verdict": "WA", "score": null})]);
}
