//! Only `AC` earns full points, and what did not run has not failed.

use serde_json::json;

use crate::judge::desk;

#[test]
fn samples_count_where_only_they_fail() {
    let desk = desk();
    desk.cases("p/data/sample", &[("5 -8", "-3")])
        .cases("p/data/secret", &[("1 2", "3"), ("2 2", "4"), ("3 2", "5")]);
    desk.run("grade p wrong.rs --json").has(1, &[json!({"verdict": "WA", "score": 75.0})]);
}

#[test]
fn handed_in_answers_need_no_samples() {
    let desk = desk();
    desk.cases("p/data/sample", &[("", "s")]).cases("p/data/secret", &[("", "a"), ("", "b")]);
    desk.write("out/secret/1.out", "a").write("out/secret/2.out", "b");
    for metadata in ["", "type: scoring\nproblem_format_version: 2025-09"] {
        let run = desk.write("p/problem.yaml", metadata).run("grade p --outputs out --json");
        run.has(0, &[json!({"verdict": "AC", "score": 100.0})]);
        assert_eq!(run.each_case("name"), "secret/1|secret/2");
    }
    desk.write("p/problem.yaml", "").write("out/sample/1.out", "wrong");
    desk.run("grade p --outputs out --json").has(1, &[json!({"verdict": "WA", "score": 66.67})]);
}

#[test]
fn groups_that_did_not_run_have_no_verdict() {
    let desk = desk();
    desk.write("p/problem.yaml", "type: scoring\nproblem_format_version: 2025-09")
        .cases("p/data/sample", &[("1 1", "2")]);
    for (group, points) in [("a", 40), ("b", 60)] {
        let folder = format!("p/data/secret/{group}");
        desk.cases(&folder, &[("1 2", "3"), ("2 2", "4")])
            .write(&format!("{folder}/test_group.yaml"), format!("max_score: {points}"));
    }
    for (cases, score, not_run) in [
        ("sample", json!(null), json!(["secret/a", "secret/b", "secret"])),
        ("secret/a", json!(40.0), json!(["sample", "secret/b", "secret"])),
        ("secret/a/1", json!(null), json!(["sample", "secret/a", "secret/b", "secret"])),
    ] {
        let run = desk.run(&format!("grade p right.rs --case {cases} --json"));
        run.has(0, &[json!({"verdict": "AC", "score": score, "groups_not_run": not_run})]);
        assert!(!run.out.contains("WA"), "{run:?}");
    }
}
