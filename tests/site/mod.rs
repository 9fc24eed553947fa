//! End-to-end tests of one server on SQLite, and of the commands that go with it.

mod accounts;
mod contests;
mod homework;
mod limits;
mod programs;
mod puzzles;
mod record;
mod routes;
mod samples;
mod sets;
mod storage;
mod submit;

use crate::support::Desk;
use serde_json::Value;

const RIGHT: &str = include_str!("../../problems/sum/submissions/accepted/sum.rs");
/// Wrong where a number is negative.
const WRONG: &str = include_str!("../../problems/sum/submissions/wrong_answer/no_sign.rs");
const OBEDIENT: &str = include_str!("../fixtures/obedient.rs");
/// No time, id or hash holds these by chance.
const SECRET_INPUT: &str = "731946285 -918273645";
const SECRET_ANSWER: &str = "-186327360";

/// A desk with `problems/add`, of whose two secret cases [`WRONG`] fails the second.
fn desk() -> Desk {
    let desk = Desk::empty();
    add_problem(&desk, "problems/add");
    desk
}

fn add_problem(desk: &Desk, folder: &str) {
    desk.cases(&format!("{folder}/data/sample"), &[("1 2\n", "3\n")]);
    desk.cases(
        &format!("{folder}/data/secret"),
        &[("4 5\n", "9\n"), (SECRET_INPUT, SECRET_ANSWER)],
    );
}

/// Some fields of each row: `a 1|b 2`.
fn table(rows: &Value, fields: &[&str]) -> String {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |row: &Value| Vec::from_iter(fields.iter().map(|field| cell(&row[field]))).join(" ");
    Vec::from_iter(rows.as_array().unwrap().iter().map(row)).join("|")
}

fn leaders(client: &crate::support::site::Client, path: &str) -> String {
    table(&client.get(path).is(200), &["user", "score"])
}
