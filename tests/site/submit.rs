use serde_json::json;

use crate::site::{RIGHT, WRONG, desk};
use crate::support::site::{PASSWORD, Server};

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
    desk.run("submit add notes.txt").is_refused("notes.txt is in no known language");
    desk.pipe(RIGHT, "submit add").is_refused("give --language");
    let unknown = desk.run("submit nothing right.rs");
    unknown.is_refused("there is no problem `nothing`");
    unknown.is_refused("the site's problems include: add");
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
    let desk = crate::site::Desk::empty();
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

/// A program that prints its file's name.
pub const OWN_NAME: &str = "fn main() { println!(\"{}\", file!()) }";

#[test]
fn an_uploads_name_is_kept_however_it_is_sent() {
    let desk = crate::site::Desk::empty();
    desk.cases("problems/name", &[("", "./Mine.rs")]).write("work/Mine.rs", OWN_NAME);
    desk.run("grade problems/name work/Mine.rs --json").is("AC", "");
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let flags = format!("--json --server {} --token {}", server.url, ann.token.as_ref().unwrap());
    desk.run(&format!("submit name work/Mine.rs {flags}")).is("AC", "");

    let send = |name: &str| {
        let program = json!({ "language": "rust", "source": OWN_NAME, "file_name": name });
        ann.post("/problems/name/submissions", program)
    };
    let id = send("..\\work/Mine.rs").is(202)["id"].as_i64().unwrap();
    assert_eq!(ann.result(id)["verdict"], "AC");
    send(&"n".repeat(300)).is_refused(400, "200 bytes");
    let again = ann.page(&format!("/problems/name/submit?from={id}")).text;
    assert!(again.contains(r#"name="file_name" value="Mine.rs""#), "{again}");

    // The editor's script sends a chosen file as its text and its name.
    let file = [("file\"; filename=\"Mine.rs", OWN_NAME)];
    let text = [("language", "rust"), ("source", OWN_NAME), ("file_name", "Mine.rs")];
    for fields in [&file[..], &text] {
        let part = |(name, value): &(&str, &str)| {
            format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let body = String::from_iter(fields.iter().map(part)) + "--cut--\r\n";
        let kind = [("Content-Type", "multipart/form-data; boundary=cut")];
        let sent = ann.send("POST", "/problems/name/submit", &kind, body.as_bytes());
        let id = sent.header("location").rsplit('/').next().unwrap().parse().unwrap();
        assert_eq!(ann.result(id)["verdict"], "AC");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_harness_takes_pasted_text_and_only_its_own_language() {
    let desk = desk();
    let harness = "import adder\nprint(adder.add(*map(int, input().split())))";
    desk.write("problems/add/include/python/main.py", harness);
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let pasted = ann.submit("add", "python", "def add(a, b):\n    return a + b");
    assert_eq!(ann.result(pasted)["verdict"], "AC");
    let other = ann.result(ann.submit("add", "rust", RIGHT));
    assert_eq!(other["verdict"], "CE");
    assert_eq!(other["message"], "this problem takes no Rust, only Python");
    let form = ann.page("/problems/add/submit").text;
    assert!(form.contains(r#"<option value="python""#) && form.matches("<option").count() == 1);
}

#[test]
fn signing_out_ends_the_token_on_the_site() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    desk.write("a.rs", RIGHT);
    desk.pipe(PASSWORD, &format!("submit nothing a.rs --server {} --user ann", server.url))
        .is_refused("no problem");
    let logins: serde_json::Value =
        serde_json::from_str(&desk.read("config/gridjudge/logins.json")).unwrap();
    let mut terminal = server.stranger();
    terminal.token = logins["sites"][0]["token"].as_str().map(str::to_owned);
    terminal.get("/me").is(200);
    let out = desk.run("submit --sign-out");
    assert!(out.status == 0 && out.err.contains("signed out of"), "{out:?}");
    terminal.get("/me").is(401);
    ann.get("/me").is(200);
    assert!(!desk.read("config/gridjudge/logins.json").contains(&terminal.token.unwrap()));
}
