use serde_json::json;

use crate::site::{PASSWORD, Server};
use crate::{RIGHT, WRONG, desk};

#[test]
fn submit_signs_in_once_and_exits_with_the_verdict() {
    let desk = desk();
    let utf16 =
        format!("\u{feff}{RIGHT}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    desk.write("right.rs", utf16)
        .write("wrong.rs", WRONG)
        .write("broken.rs", "fn")
        .write("notes.txt", "x");
    let server = Server::start(&desk, "");
    let (ann, url) = (server.register("ann"), server.url.clone());
    desk.run(&format!("submit add right.rs --server {url}")).is_refused("sign in with --user");
    desk.pipe("a guess", &format!("submit add right.rs --server {url} --user ann"))
        .is_refused("password is wrong");
    let first =
        desk.pipe(PASSWORD, &format!("submit add right.rs --server {url}/problems/add --user ann"));
    assert!(
        first.status == 0 && first.out.contains("AC (accepted): 3 of 3 cases passed; 100 points"),
        "{first:?}"
    );

    desk.run("submit add wrong.rs --json")
        .has(1, &[json!({ "verdict": "WA", "score": 50.0, "user": "ann" })]);
    let broken = desk.run("submit add broken.rs");
    assert!(
        broken.status == 1
            && broken.out.contains("CE (compile error)")
            && broken.out.contains("expected"),
        "{broken:?}"
    );
    desk.pipe(RIGHT, &format!("submit add --language rust --json --token {}", ann.token.unwrap()))
        .is("AC", "");
    desk.run("submit add notes.txt").is_refused("give --language");
    desk.run("submit nothing right.rs").is_refused("there is no problem `nothing`");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            desk.path("config/gridjudge/logins.json").metadata().unwrap().permissions().mode()
                & 0o077,
            0
        );
    }
    drop(server);
    let away = desk.run("submit add right.rs");
    assert!(away.status == 3 && away.err.contains("cannot be reached"), "{away:?}");
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_source_that_is_not_utf8_keeps_its_bytes() {
    let desk = crate::Desk::empty();
    desk.cases("problems/four", &[("", "4")]);
    desk.write(
        "a.c",
        b"#include <stdio.h>\r\nint main() { printf(\"%d\", (int) sizeof \"caf\xe9\" - 1); }",
    );
    desk.write("b.py", b"# coding: cp1251\nprint(len('\xf2\xe5\xf1\xf2'))")
        .write("c.py", b"print(len('caf\xe9'))");
    let server = Server::start(&desk, "");
    let token = server.register("ann").token.unwrap();
    for file in ["a.c", "b.py", "c.py"] {
        desk.run(&format!("submit four {file} --json --server {} --token {token}", server.url))
            .is("AC", "");
    }
}
