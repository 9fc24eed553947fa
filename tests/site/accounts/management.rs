//! Renaming, disabling, merging and deleting.

use serde_json::json;

use crate::site::{desk, leaders, table};
use crate::support::Desk;
use crate::support::site::{Client, PASSWORD, Server};

const GAMES: &str = "/problems/boxes/leaderboard?kind=games";

/// A site with two boards, whose games need no worker.
fn start(desk: &Desk, storage: &str) -> (Server, Client) {
    let board = ("#####\n#@$.#\n#####\n", "1 1\nR\n");
    desk.cases("problems/boxes/data/sample", &[board, ("#####\n#.$@#\n#####\n", "1 1\nL\n")]);
    desk.cases("problems/boxes/data/secret", &[board]);
    desk.write("problems/boxes/gridjudge.yaml", "checker: sokoban\nreference: builtin:sokoban\nchallenge: builtin:sokoban --cost 5..30 --seed {seed}");
    let server = Server::start(desk, &format!("--workers 0 {storage}"));
    let host = server.admin(desk, storage);
    (server, host)
}

fn play(user: &Client, board: usize) -> serde_json::Value {
    let moves = ["R", "L"][board - 1];
    user.post(
        "/problems/boxes/solutions",
        json!({ "case": format!("sample/{board}"), "moves": moves }),
    )
    .is(200)
}

/// Leaves a row in each table that refers to a user.
fn leave_traces(user: &Client, source: &str) {
    user.submit("boxes", "c", source);
    user.get("/problems/boxes/challenge").is(200);
    user.post("/problems/boxes/hints", json!({ "case": "sample/2", "moves": "" })).is(200);
}

fn a_deleted_user_leaves_nothing_behind(storage: &str) {
    let desk = Desk::empty();
    let (server, host) = start(&desk, storage);
    let (gone, bo) = (server.register("vanishing"), server.register("bo"));
    play(&bo, 1);
    let before = host.get("/problems/boxes").is(200);
    play(&gone, 1);
    leave_traces(&gone, "vanishing source");
    host.patch("/admin/users/vanishing", json!({ "full_name": "vanishing person" })).is(200);
    host.post("/admin/problems/boxes/rejudges", json!({})).is(202);
    let backup = || {
        assert_eq!(desk.run(&format!("backup site.backup {storage}")).status, 0);
        String::from_utf8_lossy(&std::fs::read(desk.path("site.backup")).unwrap()).into_owned()
    };
    assert!(backup().contains("vanishing source"));

    host.delete("/admin/users/vanishing").is(204);
    assert!(!backup().contains("vanishing"));
    gone.get("/me").is(401);
    assert_eq!(leaders(&host, GAMES), "bo 100.0");
    assert_eq!(host.get("/problems/boxes").is(200), before);
    assert_eq!(host.get("/admin/queue").is(200)["queued"], 0);
    assert_eq!(server.register("vanishing").get("/submissions").is(200), json!([]));
    host.delete("/admin/users/nobody").is_refused(404, "no user");
}

fn a_merged_account_has_the_work_of_both(storage: &str) {
    let desk = Desk::empty();
    let (server, host) = start(&desk, storage);
    let (old, kept) = (server.register("old"), server.register("kept"));
    play(&old, 1);
    play(&kept, 2);
    leave_traces(&old, "a source");
    kept.get("/problems/boxes/challenge").is(200);
    host.patch(
        "/admin/users/old",
        json!({ "student_id": "7", "groups": ["a"], "is_listed": true }),
    )
    .is(200);
    host.patch("/admin/users/kept", json!({ "student_id": "8", "groups": ["b"] })).is(200);
    let merge = |into| host.post("/admin/users/old/merge", json!({ "into": into }));
    merge("OLD").is_refused(400, "itself");
    merge("kept").is_refused(409, "clear the wrong id");
    host.patch("/admin/users/kept", json!({ "student_id": null })).is(200);

    assert_eq!(desk.run(&format!("user merge old kept {storage}")).status, 0);
    assert_eq!(
        table(&json!([kept.get("/me").is(200)]), &["student_id", "groups", "is_listed"]),
        r#"7 ["a","b"] true"#
    );
    assert_eq!(leaders(&host, GAMES), "kept 200.0");
    assert_eq!(leaders(&server.stranger(), GAMES), "");
    assert_eq!(kept.get("/submissions").is(200).as_array().unwrap().len(), 3);
    assert_eq!(play(&kept, 2)["hinted"], true);
    old.get("/me").is(401);
}

fn a_renamed_or_disabled_user_keeps_their_results(storage: &str) {
    let desk = Desk::empty();
    let (server, _) = start(&desk, storage);
    let ann = server.register("ann");
    play(&ann, 1);
    let user = |arguments: &str| desk.run(&format!("user {arguments} {storage}"));
    user("rename ann HOST").is_refused("is taken");
    user("rename ann <b>").is_refused("a name starts with");
    assert_eq!(user("rename ann anna").status, 0);
    assert_eq!(user("disable anna").status, 0);
    ann.get("/me").is(401);
    server
        .stranger()
        .post("/tokens", json!({ "name": "anna", "password": PASSWORD }))
        .is_refused(403, "disabled");
    assert_eq!(leaders(&server.stranger(), GAMES), "anna 100.0");
    assert_eq!(user("enable anna").status, 0);
    ann.get("/me").is(401);
    user("edit anna --listed yes --id 7 --group b --group a --json")
        .has(0, &[json!({ "student_id": "7", "groups": ["a", "b"] })]);
    assert_eq!(leaders(&server.stranger(), GAMES), "");
    assert_eq!(leaders(&server.sign_in("anna"), GAMES), "anna 100.0");
}

fn a_site_keeps_an_administrator(storage: &str) {
    let desk = desk();
    let server = Server::start(&desk, &format!("--workers 0 {storage}"));
    let (host, ann) = (server.admin(&desk, storage), server.register("ann"));
    for action in ["demote host", "disable host", "delete host", "merge host ann"] {
        desk.run(&format!("user {action} {storage}")).is_refused("last administrator");
    }
    host.patch("/admin/users/ann", json!({ "is_admin": true })).is(200);
    let statuses = std::thread::scope(|scope| {
        let demote = |(user, path): (Client, &'static str)| {
            scope.spawn(move || user.patch(path, json!({ "is_admin": false })).status)
        };
        [(host, "/admin/users/host"), (ann, "/admin/users/ann")]
            .map(demote)
            .map(|thread| thread.join().unwrap())
    });
    assert!(statuses == [200, 409] || statuses == [409, 200], "{statuses:?}");
}

fn names_are_found_and_told_apart_in_any_script(storage: &str) {
    let desk = desk();
    let server = Server::start(&desk, &format!("--workers 0 {storage}"));
    let host = server.admin(&desk, storage);
    let add = |name| host.post("/admin/users", json!({ "name": name }));
    for name in ["ann", "Bob", "Ian", "Lan", "анна"] {
        add(name).is(201);
    }
    add("\u{430}nn").is_refused(409, "looks too much like `ann`");
    add("\u{412}ob").is_refused(409, "looks too much like `Bob`");
    host.patch("/admin/users/Ian", json!({ "name": "\u{430}nn" }))
        .is_refused(409, "looks too much like");
    host.patch("/admin/users/ann", json!({ "full_name": "Émile Ольга" })).is(200);
    // É, ОЛЬ, and without the accent.
    for part in ["%C3%89mile", "%D0%9E%D0%9B%D0%AC", "emile"] {
        assert_eq!(
            table(&host.get(&format!("/admin/users?search={part}")).is(200), &["name"]),
            "ann"
        );
    }
}

on_both!(
    a_deleted_user_leaves_nothing_behind,
    a_merged_account_has_the_work_of_both,
    a_renamed_or_disabled_user_keeps_their_results,
    a_site_keeps_an_administrator,
    names_are_found_and_told_apart_in_any_script,
);

#[test]
#[cfg(target_os = "linux")]
fn accounts_of_an_earlier_schema_are_found_and_their_look_alikes_stay() {
    let desk = desk();
    desk.write("data/gridjudge.db", include_bytes!("../../fixtures/site-v1/site.backup"));
    let edit = "UPDATE users SET name = '\u{430}nn', folded_name = '\u{430}nn', full_name = 'Émile' WHERE name = 'bo'";
    crate::support::services::run_sql(
        &format!("sqlite:{}", desk.path("data/gridjudge.db").display()),
        edit,
    );
    let server = Server::start(&desk, "--workers 0 --data data");
    let host = server.sign_in("host");
    server.sign_in("\u{430}nn");
    assert_eq!(table(&host.get("/admin/users?search=%C3%A9mile").is(200), &["name"]), "\u{430}nn");
    host.patch("/admin/users/ann", json!({ "name": "ann", "student_id": "7" })).is(200);
    host.post("/admin/users", json!({ "name": "h\u{43e}st" }))
        .is_refused(409, "looks too much like");
}
