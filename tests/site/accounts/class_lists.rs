//! Which account each row of a class list gets.

use serde_json::json;

use crate::site::{desk, table};
use crate::support::Desk;
use crate::support::site::Server;

fn rows_are_matched_by_stable_ids(storage: &str) {
    let desk = Desk::empty();
    let run =
        |list: &str, flags: &str| desk.pipe(list, &format!("user import --json {flags}{storage}"));
    let import = |list: &str, flags: &str| {
        let done = run(list, flags);
        assert_eq!(done.status, 0, "{done:?}");
        table(&json!(done.json()), &["user", "status", "student_id"])
    };
    assert_eq!(import("1,Sam Green,sam@a.test\n", ""), "sam new sam@a.test");
    assert_eq!(import("1,Sam Brown,sam@b.test\n", "--reset-passwords "), "sam2 new sam@b.test");
    assert_eq!(
        import("id,name,email\n1,Al Fox,al@a.test\n2,Sam Green,SAM@a.test\n", ""),
        "al new al@a.test|sam known sam@a.test"
    );
    assert_eq!(import("name,id,email\nSam Green,0042,sam@a.test\n", ""), "sam known 0042");
    assert_eq!(import("name,id\n\"Green, Sam\",42\n", ""), "sam known 0042");
    assert_eq!(import("name,email\nSam Green,sam@a.test\n", ""), "sam known 0042");

    assert_eq!(import("Jon Smyth,2001\n", ""), "jon.smyth new 2001");
    assert_eq!(import("name,id,group\nJohn Smyth,2001,monday\n", ""), "jon.smyth known 2001");
    let users = || desk.run(&format!("user list {storage}")).out;
    let before = users();
    assert!(before.contains("John Smyth, 2001, in monday"), "{before}");

    let other = "name,id,email\nNew Comer,9,\nKim Roe,0042,kim@c.test\n";
    run(other, "--reset-passwords ").is_refused("has this id, but another name and address");
    run("name,id\nKim Roe,2001\n", "").is_refused("has this id, but another name");
    run("name,email\nAl Fox,fox@b.test\n", "").is_refused("has this name, but another address");
    run("name\nAl Fox\nAl Fox\n", "").is_refused("fits more than one row");
    run(other, "--link 1=sam --link 2=sam ").is_refused("cannot both be");
    run(other, "--new 3 ").is_refused("no row 3");
    assert_eq!(import(other, "--preview "), "new.comer new 9|kim unclear 0042");
    assert_eq!(users(), before);
    assert_eq!(import(other, "--new 2 "), "new.comer new 9|kim new 0042");
    assert_eq!(import(other, ""), "new.comer known 9|kim known 0042");
}

fn someone_who_registered_first_is_linked_by_the_host(storage: &str) {
    let desk = desk();
    let server = Server::start(&desk, &format!("--workers 0 {storage}"));
    let (host, ann, bo) =
        (server.admin(&desk, storage), server.register("Ann Lee"), server.register("wizard"));
    let import = |query: &str| {
        host.send(
            "POST",
            &format!("/api/v1/admin/class-list{query}"),
            &[],
            b"name,id\nAnn Lee,2001\nBo Kim,2002\n",
        )
    };
    import("").is_refused(409, "row 1, Ann Lee: the account `Ann Lee` (on no list)");
    import("?prevew=true").is_refused(400, "prevew");
    assert_eq!(
        table(&import("?preview=true").is(200), &["status", "password"]),
        "unclear null|new null"
    );
    assert_eq!(host.get("/admin/users").is(200).as_array().unwrap().len(), 3);
    assert_eq!(
        table(&import("?link=1=ann+lee&link=2=wizard").is(200), &["user", "password"]),
        "Ann Lee null|wizard null"
    );
    let both = json!([ann.get("/me").is(200), bo.get("/me").is(200)]);
    assert_eq!(
        table(&both, &["full_name", "student_id", "is_listed"]),
        "Ann Lee 2001 true|Bo Kim 2002 true"
    );
    assert_eq!(table(&import("").is(200), &["status"]), "known|known");
}

on_both!(rows_are_matched_by_stable_ids, someone_who_registered_first_is_linked_by_the_host);

#[test]
fn a_file_that_is_no_class_list_makes_no_account() {
    let desk = Desk::empty();
    for text in [
        "import sys\nprint(sys.stdin.read())\n",
        "import sys\n",
        "3\n1 2\n4 5\n",
        "title: Week 3\nopens: 2027-01-18\n",
        "#include <stdio.h>\nint main() {}\n",
    ] {
        desk.pipe(text, "user import").is_refused("does not look like a class list");
    }
    assert_eq!(desk.run("user list").out, "");
    assert_eq!(
        desk.pipe("Ann Lee\nLudwig van der Berg\n山田 花子\n", "user import --preview --json")
            .each("status"),
        "new|new|new"
    );
}
