//! Other judges' packages. Each is a small one for the sum of two numbers, with its programs in C.

mod cms;
mod dmoj;
mod generators;
mod icpc;
mod plain;
mod polygon;

use crate::support::Desk;
use crate::support::site::Server;

/// A program with this body, where `a` and `b` are numbers to read into.
pub fn program(body: &str) -> String {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
    format!("{headers}int main(int count, char **words) {{ long a = 0, b = 0; {body} }}\n")
}

/// A program that prints this for the numbers `a` and `b`.
pub fn printing(value: &str) -> String {
    program(&format!(r#"scanf("%ld %ld", &a, &b); printf("%ld\n", {value});"#))
}

/// A checker's body, which has the output in `a` and the answer in `b` before `rest`.
fn checker([output, answer]: [u8; 2], rest: &str) -> String {
    let read = |place, name| format!(r#"fscanf(fopen(words[{place}], "r"), "%ld", &{name});"#);
    program(&(read(output, "a") + &read(answer, "b") + rest))
}

fn generator() -> String {
    program(r#"printf("%s %s\n", words[1], words[2]);"#)
}

/// It exits with 0 unless the input is malformed, or its first number is above 1000.
fn validator() -> String {
    program(r#"return scanf("%ld %ld", &a, &b) != 2 || a > 1000;"#)
}

/// With a right program, one that is off by one from 100 on, one that is wrong below, and a crash.
fn desk() -> Desk {
    let desk = Desk::empty();
    desk.write("right.c", printing("a + b")).write("small.c", printing("a + b + (a >= 100)"));
    desk.write("large.c", printing("a + b + 5 * (a < 100)")).write("crash.c", program("abort();"));
    desk
}

const ALL: &str = "right.c small.c large.c crash.c";

/// Each submission's verdict and score, as in `AC 100|WA 30`.
#[track_caller]
fn results(desk: &Desk, arguments: &str) -> String {
    let run = desk.run(&format!("grade {arguments} --json"));
    assert!(run.status < 2, "{run:#?}");
    let reports = run.json().into_iter();
    Vec::from_iter(reports.map(|one| {
        format!("{} {}", one["verdict"].as_str().unwrap(), one["score"].as_f64().unwrap())
    }))
    .join("|")
}

#[track_caller]
fn succeeds(desk: &Desk, arguments: &str) -> String {
    let run = desk.run(arguments);
    assert_eq!(run.status, 0, "{run:#?}");
    run.out + &run.err
}

#[track_caller]
fn survives_export(desk: &Desk, submissions: &str) {
    succeeds(desk, "export p out.zip");
    assert_eq!(
        results(desk, &format!("out.zip {submissions}")),
        results(desk, &format!("p {submissions}"))
    );
}

/// Gives the problem's page, once a site has given a submission this verdict and score.
#[track_caller]
fn served(desk: &Desk, submission: &str, (verdict, score): (&str, f64)) -> String {
    desk.write("problems/README.md", "");
    std::fs::rename(desk.path("p"), desk.path("problems/p")).unwrap();
    let server = Server::start(desk, "");
    let ann = server.register("ann");
    let result = ann.result(ann.submit("p", "c", &desk.read(submission)));
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&verdict.into(), &score.into()),
        "{result}"
    );
    ann.page("/problems/p").text
}

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    let text = desk.read(file);
    assert!(text.contains(old), "no `{old}` in {text}");
    desk.write(file, text.replacen(old, new, 1));
}
