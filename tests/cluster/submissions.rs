//! Files, rejudges and events, on PostgreSQL and through a worker.

use serde_json::json;

use crate::cluster::machines::{Site, adder, c_worker, problems};
use crate::support::sent::{body, download, earlier_program_keeps_its_bytes, events};
use crate::support::services::{Nats, Postgres};
use crate::support::site::eventually;
use crate::support::{BINARY, zipped};

#[test]
#[ignore = "needs PostgreSQL, nats-server and gcc"]
fn a_zip_and_answers_are_judged_and_rejudged_by_a_worker() {
    let (postgres, nats, desk) = (Postgres::start(), Nats::start(), problems());
    desk.write(
        "problems/answers/problem.yaml",
        "problem_format_version: 2023-07-draft\nname: Answers\ntype: submit-answer",
    );
    desk.cases("problems/answers/data/secret", &[("1 2\n", "3\n")]);
    let database = format!("--database {}", postgres.url("postgres"));
    let flags = format!("--workers 0 {database} --queue {}", nats.url());
    let site = Site::launched(desk, &flags, |desk, arguments| desk.command(BINARY, arguments));
    let (host, _worker) = (site.server.admin(&site.desk, &database), c_worker(&nats));
    let main = format!("#include \"size.h\"\n{}", adder("a += SIZE - 5;"));
    let zip = zipped(&[
        ("w/main.c", main.as_bytes()),
        ("w/size.h", b"#define SIZE sizeof \"caf\xe9\"\n"),
        ("w/old.swift", b""),
    ]);
    let sent = [
        ("add", "w.zip", &zip[..], "add/1.ans"),
        ("answers", "1.out", b"3\n", "answers/data/secret/1.ans"),
    ];
    for (problem, name, bytes, answer) in sent {
        let receipt =
            site.user.post(&format!("/problems/{problem}/submissions"), body(&[(name, bytes)]));
        let id = receipt.is(202)["id"].as_i64().unwrap();
        let result = site.expect(id, "AC");
        assert_eq!(download(&site.user, &result["files"][0]), bytes);
        assert_eq!(result["left_out"].is_array(), problem == "add");
        site.desk.write(&format!("problems/{answer}"), "4\n");
        eventually("the edit to count", || {
            host.post(&format!("/admin/problems/{problem}/rejudges"), json!({})).is(202);
            (site.user.result(id)["verdict"] == "WA").then_some(())
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_change_that_another_server_stores_arrives() {
    let postgres = Postgres::start();
    let flags = format!("--workers 0 --database {}", postgres.url("postgres"));
    let [here, there] = [(); 2].map(|()| Site::start(&flags));
    let mut words = events(&here.user);
    there.user.submit("add", "c", "x");
    let own = here.user.at(&there.server).submit("add", "c", "x");
    assert_eq!(words.find(|word| word.parse::<i64>().is_ok()), Some(own.to_string()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_program_of_the_second_schema_keeps_its_bytes() {
    let postgres = Postgres::start();
    earlier_program_keeps_its_bytes(&problems(), &postgres.url("postgres"));
}
