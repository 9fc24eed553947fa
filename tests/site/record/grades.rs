//! A grade that may still change says so, and a rejudge tells what it did.

use serde_json::{Value, json};

use super::{Course, ECHO};
use crate::site::{leaders, table};
use crate::support::services::{Nats, Postgres, Worker};
use crate::support::site::eventually;

impl Course {
    fn rejudge(&self, problem: &str) -> Value {
        let started =
            self.host.post(&format!("/admin/problems/{problem}/rejudges"), json!({})).is(202);
        eventually("the rejudge", || {
            let now = self.host.get(&format!("/admin/rejudges/{}", started["id"])).is(200);
            (now["judged"] == now["submissions"]).then_some(now)
        })
    }
}

fn counts(rejudge: &Value) -> String {
    table(&json!([rejudge]), &["submissions", "changed", "failed"])
}

#[test]
fn a_score_that_waits_is_marked() {
    let course = Course::on(Course::desk(&["a"], &[]), "", "--workers 0");
    course.ann.submit("a", "rust", ECHO);
    assert_eq!(course.grades("main"), "user,a,total,notes|ann,0,0,a: waits to be judged");
    assert!(course.host.page("/admin/sets/main").text.contains("waits to be judged"));
    assert!(course.host.page("/admin").text.contains("1 submission still to be judged"));
}

fn grades_are_marked_until_a_rejudge(course: &Course) {
    assert_eq!(
        course
            .desk
            .pipe(
                "user,name,id\nbodo,Bo Do,1001\n",
                format!("user import {}", course.storage).trim()
            )
            .status,
        0
    );
    course.solve(&course.ann, "a");
    let grades = |ann: &str, note: &str| {
        assert_eq!(
            course.grades("main"),
            format!("user,a,total,notes|bodo,0,0,|ann,{ann},{ann},not on the class list{note}")
        )
    };
    course.desk.write("problems/a/problem.md", "Say it again.");
    course.settle();
    grades("100", "");
    course.desk.write("problems/a/2.ans", "something else\n");
    course.settle();
    grades("100", "; a: judged by an older version");
    assert!(course.host.page("/admin").text.contains("An older version judged 1 submission"));
    assert!(course.host.page("/admin/problems/a").text.contains("/submissions/1"));
    assert_eq!(counts(&course.rejudge("a")), "1 1 0");
    grades("50", "");

    course
        .desk
        .write("problems/a/problem.yaml", "validation: custom")
        .write("problems/a/output_validators/check.rs", "fn main() { std::process::exit(7) }");
    let rejudge = course.rejudge("a");
    assert_eq!(counts(&rejudge), "1 0 1");
    assert!(rejudge["cause"].as_str().unwrap().contains('7'), "{rejudge}");
    grades("50", "; a: judged by an older version");
}

#[test]
fn grades_are_marked_until_a_rejudge_on_one_machine() {
    grades_are_marked_until_a_rejudge(&Course::start(&["a"], &[]));
}

#[test]
#[ignore = "needs PostgreSQL and nats-server"]
fn grades_are_marked_until_a_rejudge_on_postgres_with_a_worker() {
    let (postgres, nats) = (Postgres::start(), Nats::start());
    let _worker = Worker::start(&nats.url(), "--jobs 1 --language rust");
    let (storage, flags) = (
        format!("--database {}", postgres.url("postgres")),
        format!("--workers 0 --queue {}", nats.url()),
    );
    let mut course = Course::on(Course::desk(&["a"], &[]), &storage, &flags);
    grades_are_marked_until_a_rejudge(&course);
    let before = course.grades("main");
    course.restart(|course| {
        course.remove("a");
        std::fs::remove_dir_all(course.desk.path("cache")).unwrap();
    });
    assert_eq!([course.grades("main"), course.public_problems()], [before, "a".to_owned()]);
}

#[test]
fn a_rejudge_checks_challenges_on_their_own_inputs() {
    let desk = Course::desk(&[], &[]);
    let rules =
        "reference: builtin:sokoban\nchallenge: builtin:sokoban --cost 5..30 --seed {seed}\n";
    desk.cases("problems/boxes", &[("#####\n#@$.#\n#####\n", "1 1\nR\n")]).write(
        "problems/boxes/gridjudge.yaml",
        format!("{rules}checker: sokoban\nrequire: solved"),
    );
    let course = Course::on(desk, "", "--workers 0");
    let input = course.ann.get("/problems/boxes/challenge").is(200)["input"].clone();
    let best = course.desk.pipe(input.as_str().unwrap(), "solve sokoban --json");
    let answer =
        format!("{}   {}\n{}", best.each("moves"), best.each("pushes"), best.each("solution"));
    assert_eq!(
        course.ann.post("/problems/boxes/challenge", json!({ "answer": answer })).is(200)["verdict"],
        "AC"
    );
    assert_eq!(counts(&course.rejudge("boxes")), "1 0 0");

    // The spaces between its counts matter only to this checker.
    course.desk.write("problems/boxes/gridjudge.yaml", format!("{rules}checker: exact"));
    assert_eq!(counts(&course.rejudge("boxes")), "1 1 0");
    assert_eq!(leaders(&course.ann, "/problems/boxes/leaderboard?kind=challenges"), "");
}
