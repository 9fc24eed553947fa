use std::fs;

use serde_json::{Value, json};

use crate::site::submit::OWN_NAME;
use crate::site::{RIGHT, desk, leaders};
use crate::support::services::Postgres;
use crate::support::site::Server;
use crate::support::{Desk, in_repository};

/// A site as the first schema stored it, with what its API then answered. Never change these files.
const FIRST_SCHEMA: &str = "tests/fixtures/site-v1";

fn copy_fixture(desk: &Desk, fixture: &str) {
    let root = in_repository(fixture);
    for entry in walkdir::WalkDir::new(&root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        desk.write(
            entry.path().strip_prefix(&root).unwrap().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
}

/// A later version may add fields.
fn holds(reply: &Value, recorded: &Value) -> bool {
    match (reply, recorded) {
        (Value::Object(reply), Value::Object(recorded)) => recorded
            .iter()
            .all(|(name, value)| reply.get(name).is_some_and(|own| holds(own, value))),
        (Value::Array(reply), Value::Array(recorded)) => {
            reply.len() == recorded.len()
                && reply.iter().zip(recorded).all(|(own, value)| holds(own, value))
        }
        _ => reply == recorded,
    }
}

#[test]
fn a_site_of_the_first_schema_opens_whole_and_so_does_its_backup() {
    let desk = Desk::empty();
    copy_fixture(&desk, FIRST_SCHEMA);
    desk.write("in-place/gridjudge.db", fs::read(desk.path("site.backup")).unwrap());
    assert_eq!(desk.run("restore site.backup --data restored").status, 0);
    gives_its_recorded_replies(&desk, "--data in-place");
    gives_its_recorded_replies(&desk, "--data restored");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_of_the_first_schema_opens_whole_on_postgres() {
    let (desk, postgres) = (Desk::empty(), Postgres::start());
    copy_fixture(&desk, FIRST_SCHEMA);
    let storage = format!("--database {}", postgres.url("postgres"));
    assert_eq!(desk.run(&format!("restore site.backup {storage}")).status, 0);
    gives_its_recorded_replies(&desk, &storage);
}

fn gives_its_recorded_replies(desk: &Desk, storage: &str) {
    let recorded: Vec<(String, String, Value)> = desk
        .read("replies.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let server = Server::start(desk, &format!("--workers 0 {storage}"));
    let users = ["host", "ann", "bo"].map(|name| (name, server.sign_in(name)));
    for (name, path, expected) in &recorded {
        let reply = users.iter().find(|user| user.0 == name).unwrap().1.get(path).is(200);
        assert!(holds(&reply, expected), "{path} of {name} gave {reply}");
    }
    let (host, bo) = (&users[0].1, &users[2].1);
    assert_eq!(
        bo.post("/problems/boxes/solutions", json!({ "case": "sample/1", "moves": "R" })).is(200)["hinted"],
        true
    );
    let all = host.get("/submissions").is(200);
    for row in all.as_array().unwrap() {
        host.page(&format!("/submissions/{}", row["id"])).is(200);
    }
    let waiting =
        all.as_array().unwrap().iter().find(|row| row["status"] == "queued").unwrap()["id"]
            .as_i64()
            .unwrap();
    drop(server);
    let server = Server::start(desk, storage);
    assert_eq!(host.at(&server).result(waiting)["verdict"], "AC");
}

#[test]
fn a_backup_of_a_running_site_holds_all_that_was_acknowledged() {
    let desk = desk();
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    ann.result(ann.submit("add", "rust", RIGHT));
    let last = ann.submit("add", "rust", &format!("{RIGHT}// anew"));
    desk.run("backup site.backup --json").has(0, &[json!({ "users": 1, "submissions": 2 })]);
    desk.run("backup gridjudge-data/gridjudge.db").is_refused("not an earlier backup");
    desk.run("restore site.backup --replace").is_refused("a server is using it");
    desk.run("move sqlite:other.db").is_refused("a server is using it");
    desk.run("restore problems/add/data/sample/1.in --data new").is_refused("1.in");
    desk.run("backup x --data nowhere").is_refused("no such file");
    drop(server);

    desk.run("restore site.backup").is_refused("--replace");
    assert_eq!(desk.run("restore site.backup --data new").status, 0);
    let server = Server::start(&desk, "--data new");
    assert_eq!(ann.at(&server).result(last)["verdict"], "AC");
    assert_eq!(leaders(&ann.at(&server), "/problems/add/leaderboard"), "ann 100.0");
}

#[test]
fn a_database_of_a_newer_version_is_refused_and_left_untouched() {
    let desk = desk();
    let newer = fs::read(in_repository("tests/fixtures/site-newer.db")).unwrap();
    desk.write("gridjudge-data/gridjudge.db", &newer);
    let commands = [
        "serve --listen 127.0.0.1:0",
        "user add ann",
        "backup out",
        "move sqlite:out",
        "restore gridjudge-data/gridjudge.db --data out",
    ];
    for command in commands {
        desk.run(command).is_refused("version 9999, which is newer than this gridjudge reads");
        assert_eq!(fs::read(desk.path("gridjudge-data/gridjudge.db")).unwrap(), newer);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_wrong_database_url_is_refused_without_its_password() {
    let desk = desk();
    for url in ["postgres://ann:sesame@127.0.0.1:port/x", "mysql://ann:sesame@127.0.0.1/x"] {
        let run = desk.run(&format!("serve --database {url}"));
        assert!(
            run.status == 2 && run.err.contains("postgres://") && !run.err.contains("sesame"),
            "{run:?}"
        );
    }
}

#[test]
fn a_restore_replaces_a_damaged_file_and_keeps_it() {
    let desk = Desk::empty();
    copy_fixture(&desk, FIRST_SCHEMA);
    let damaged = &fs::read(desk.path("site.backup")).unwrap()[..5000];
    desk.write("gridjudge-data/gridjudge.db", damaged);
    desk.run("restore site.backup --replace --json").has(0, &[json!({ "users": 3 })]);
    assert_eq!(desk.run("user list --json").each("name"), "ann|bo|host");
    assert!(
        desk.snapshot("gridjudge-data")
            .values()
            .any(|kept| *kept == String::from_utf8_lossy(damaged))
    );

    fs::copy(in_repository("tests/fixtures/site-newer.db"), desk.path("other.db")).unwrap();
    desk.run("backup other.db").is_refused("not an earlier backup");
    desk.run("restore site.backup --replace --database sqlite:other.db")
        .is_refused("which is newer");
    desk.run("user add ann --data other.db").is_refused("it is a file, and not a folder");
}

#[test]
fn a_site_of_the_first_schema_keeps_new_uploads_names_through_a_backup() {
    let desk = Desk::empty();
    copy_fixture(&desk, FIRST_SCHEMA);
    desk.write("gridjudge-data/gridjudge.db", fs::read(desk.path("site.backup")).unwrap());
    desk.cases("problems/name", &[("", "./Mine.rs")]);
    let server = Server::start(&desk, "--workers 0");
    let ann = server.sign_in("ann");
    let program = json!({ "language": "rust", "source": OWN_NAME, "file_name": "Mine.rs" });
    let id = ann.post("/problems/name/submissions", program).is(202)["id"].as_i64().unwrap();
    assert_eq!(desk.run("backup new.backup").status, 0);
    assert_eq!(desk.run("restore new.backup --data new").status, 0);
    let server = Server::start(&desk, "--data new");
    assert_eq!(ann.at(&server).result(id)["verdict"], "AC");
}
