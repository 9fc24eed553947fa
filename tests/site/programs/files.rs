//! A submission is named files, as bytes.

use serde_json::{Value, json};

use crate::site::{RIGHT, desk, table};
use crate::support::sent::{body, download, earlier_program_keeps_its_bytes};
use crate::support::site::{Client, Server};
use crate::support::{Desk, zipped};

const PROGRAM: [(&str, &[u8]); 4] = [
    ("main.rs", b"mod sum;\r\nfn main() { sum::print() }\r\n"),
    ("sum.rs", b"pub fn print() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>()) }"),
    ("notes/first.swift", b"package main // caf\xe9"),
    (".hidden.rs", b"fn main() {}"),
];

#[track_caller]
fn judged(user: &Client, problem: &str, body: Value) -> Value {
    user.result(
        user.post(&format!("/problems/{problem}/submissions"), body).is(202)["id"]
            .as_i64()
            .unwrap(),
    )
}

#[track_caller]
fn assert_alike(result: &Value, graded: &Value) {
    for field in ["verdict", "score", "language", "entry", "left_out"] {
        assert_eq!(result[field], graded[field], "{field} of {result}");
    }
    assert_eq!(
        table(&result["cases"], &["name", "verdict"]),
        table(&graded["cases"], &["name", "verdict"])
    );
}

#[test]
fn files_a_folder_and_a_zip_get_what_grade_gives() {
    let desk = desk();
    for (name, bytes) in PROGRAM {
        desk.write(&format!("work/{name}"), bytes);
    }
    let zip = zipped(&PROGRAM);
    desk.write("work.zip", &zip);
    let graded = desk.run("grade add work --json").json().remove(0);
    assert_eq!(graded["left_out"], json!(["notes/first.swift: it is in no known language"]));
    assert_eq!(graded["verdict"], "AC");
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let result = judged(&ann, "add", body(&PROGRAM));
    assert_alike(&result, &graded);
    assert_eq!(table(&result["files"], &["name"]), ".hidden.rs|main.rs|notes/first.swift|sum.rs");
    assert_eq!(download(&ann, &result["files"][2]), PROGRAM[2].1);
    let page = ann.page(&format!("/submissions/{}", result["id"])).text;
    assert!(
        page.contains("first.swift: it is in no known language") && page.contains("mod sum;"),
        "{page}"
    );

    let result = judged(&ann, "add", body(&[("work.zip", &zip)]));
    assert_alike(&result, &graded);
    assert_eq!(download(&ann, &result["files"][0]), zip);
    let flags = format!("--json --server {} --token {}", server.url, ann.token.as_ref().unwrap());
    for files in ["work", "work.zip", "work/main.rs work/sum.rs work/notes/first.swift"] {
        assert_alike(&desk.run(&format!("submit add {files} {flags}")).json()[0], &graded);
    }
    let mut run = body(&[("work.zip", &zip)]);
    run["input"] = json!("20 22");
    assert_eq!(
        ann.result(ann.post("/problems/add/runs", run).is(202)["id"].as_i64().unwrap())["output"],
        "42\n"
    );
    let mut kept = walkdir::WalkDir::new(desk.path("cache/v1/scratch")).into_iter().flatten();
    assert!(!kept.any(|file| file.file_name() == "first.swift"), "an unpacked zip was left behind");
}

#[test]
fn answers_are_taken_only_where_the_problem_takes_them() {
    let desk = desk();
    crate::site::add_problem(&desk, "problems/answers");
    desk.write(
        "problems/answers/problem.yaml",
        "problem_format_version: 2023-07-draft\nname: Answers\ntype: submit-answer",
    );
    let answers: [(&str, &[u8]); 2] = [("1.out", b"9\r\n"), ("2.out", b"0")];
    desk.write("mine.zip", zipped(&answers));
    let graded = desk.run("grade answers mine.zip --json").json().remove(0);
    assert_eq!(table(&graded["cases"], &["verdict"]), "AC|WA");
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    for sent in [body(&answers), body(&[("mine.zip", &zipped(&answers))])] {
        let result = judged(&ann, "answers", sent.clone());
        assert_alike(&result, &graded);
        assert!(ann.page(&format!("/submissions/{}", result["id"])).text.contains("Answers"));
        ann.post("/problems/add/submissions", sent)
            .is_refused(400, "no source file in a known language");
    }
    let mut run = body(&answers);
    run["input"] = json!("");
    ann.post("/problems/answers/runs", run).is_refused(400, "only a program can be run");
}

#[test]
fn what_cannot_be_judged_is_refused_with_its_cause_and_not_stored() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    let refused = |sent: Value, status, cause: &str| {
        let reply = ann.post("/problems/add/submissions", sent);
        reply.is_refused(status, cause);
        assert!(!reply.text.contains("scratch") && !reply.text.contains("--"), "{}", reply.text);
    };
    for name in ["../a.rs", "/a.rs", "a/../../b.rs", "a//b.rs", "..\\a.rs", "", ".", "a/"] {
        refused(body(&[(name, b"x")]), 400, "is not a name within the submission");
    }
    refused(
        json!({ "folder": "..", "files": [{ "name": "a.rs", "base64": "" }] }),
        400,
        "is not a name",
    );
    refused(body(&[("a\n.rs", b"x")]), 400, "no control characters");
    refused(body(&[("a.rs", b"x"), ("a.rs", b"y")]), 400, "two files are called a.rs");
    refused(body(&[("a.rs", b"x"), ("a.rs/b.rs", b"y")]), 400, "both a file and a folder");
    refused(body(&[(&("a/".repeat(21) + "a.rs"), b"x")]), 400, "20 folders deep");
    refused(body(&[]), 400, "there is no file");
    refused(body(&[("add.swift", b"package main")]), 400, "add.swift is in no known language");
    refused(
        json!({ "source": "package main", "file_name": "add.swift" }),
        400,
        "add.swift is in no known language",
    );
    refused(body(&[("a.zip", b"no zip")]), 400, "a.zip: not a readable zip");
    refused(
        body(&[("a.rs", RIGHT.as_bytes()), ("a.py", b"print(input())")]),
        400,
        "several languages",
    );
    refused(json!({ "files": [{ "name": "a.rs", "base64": "fn main" }] }), 400, "is not Base64");
    refused(json!({ "source": "x", "files": [] }), 400, "either `source` or `files`");
    refused(json!({ "source": "x" }), 400, "language");
    refused(
        body(&[("a.rs", &vec![b' '; 2 << 20]), ("b.rs", b" ")]),
        413,
        "limit of 2 MiB; the largest is a.rs",
    );
    let names = Vec::from_iter((0..=1000).map(|number| format!("{number}.rs")));
    refused(body(&Vec::from_iter(names.iter().map(|name| (&**name, &b""[..])))), 413, "1000 files");
    assert_eq!(ann.get("/submissions").is(200), json!([]));
}

#[test]
fn private_use_characters_are_text_like_any_other() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let (ann, source) = (server.register("ann"), "// \u{f00e9}\u{a0}");
    let stored = ann.get(&format!("/submissions/{}", ann.submit("add", "rust", source))).is(200);
    assert_eq!(stored["source"], source);
    assert_eq!(download(&ann, &stored["files"][0]), source.as_bytes());
}

#[test]
fn a_program_of_the_second_schema_keeps_its_bytes() {
    let desk: Desk = desk();
    desk.write("old.db", "");
    earlier_program_keeps_its_bytes(&desk, &format!("sqlite:{}", desk.path("old.db").display()));
}
