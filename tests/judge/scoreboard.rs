//! `scoreboard`, on feeds as real judges write them.

use serde_json::{Value, json};

use super::utf16;
use crate::support::Desk;

/// Its teams end with 2 solves, with 1 in 30 minutes, and with 1 in 30 minutes and an earlier last solve.
fn events() -> Vec<(&'static str, Value)> {
    let mut events = vec![
        (
            "contest",
            json!({ "id": "c", "name": "Cup", "duration": "5:00:00", "scoreboard_freeze_duration": "1:00:00", "penalty_time": 20, "banner": [] }),
        ),
        ("weather", json!({ "id": "rain" })),
        ("problems", json!({ "id": "a", "label": "A" })),
        ("problems", json!({ "id": "b", "label": "B" })),
        ("teams", json!({ "id": "1", "name": "An old name" })),
        ("teams", json!({ "id": "1", "name": "<One>" })),
        ("teams", json!({ "id": "2", "name": "Two" })),
        ("teams", json!({ "id": "3", "name": "Three" })),
        ("teams", json!({ "id": "4", "name": "The jury", "hidden": true })),
    ];
    for (id, (team, problem, time, verdict)) in [
        ("1", "a", "0:50:59.999", "AC"),
        ("1", "b", "4:00:00.000", "AC"),
        ("2", "a", "0:02:00", "CE"),
        ("2", "a", "0:30:00", "AC"),
        ("2", "b", "1:00:00", ""),
        ("2", "b", "5:00:00", "AC"),
        ("3", "a", "0:05:00", "WA"),
        ("3", "a", "0:10:00", "AC"),
        ("4", "a", "0:01:00", "AC"),
    ]
    .into_iter()
    .enumerate()
    {
        let id = id.to_string();
        events.push((
            "submissions",
            json!({ "id": id, "team_id": team, "problem_id": problem, "contest_time": time }),
        ));
        events.push((
            "judgements",
            json!({ "id": id, "submission_id": id, "judgement_type_id": null }),
        ));
        events.extend((!verdict.is_empty()).then(|| {
            ("judgements", json!({ "id": id, "submission_id": id, "judgement_type_id": verdict }))
        }));
    }
    events
}

fn feed() -> String {
    String::from_iter(events().iter().map(|(kind, data)| {
        format!("{}\n", json!({ "type": kind, "id": data["id"], "data": data }))
    }))
}

fn ranks(feed: impl AsRef<[u8]>, flags: &str) -> String {
    let desk = Desk::empty();
    let run = desk.write("feed.ndjson", feed).run(&format!("scoreboard feed.ndjson --json{flags}"));
    assert_eq!(run.status, 0, "{run:?}");
    let row = |row: &Value| {
        format!(
            "{} {} {} {}",
            row["rank"],
            row["team"].as_str().unwrap(),
            row["solved"],
            row["penalty"]
        )
    };
    Vec::from_iter(run.json().iter().map(row)).join("|")
}

const FINAL: &str = "1 <One> 2 290|2 Three 1 30|3 Two 1 30";

#[test]
fn it_ranks_at_any_moment_and_as_the_public_saw_it() {
    assert_eq!(ranks(feed(), ""), FINAL);
    assert_eq!(ranks(feed(), " --public"), "1 Three 1 30|2 Two 1 30|3 <One> 1 50");
    assert_eq!(ranks(feed(), " --at 0:30:00"), "1 Three 1 30|2 <One> 0 0|2 Two 0 0");
}

#[test]
fn a_feed_ranks_alike_however_it_was_saved() {
    let old_form = events().into_iter().enumerate().map(|(number, (kind, data))| json!({ "type": kind, "id": format!("e{number}"), "op": "create", "data": data }));
    let old_form = Vec::from_iter(old_form);
    for saved in [
        format!("\u{feff}{}", feed().replace('\n', "\r\n\r\n")).into_bytes(),
        utf16(&feed()),
        (feed() + &feed() + r#"{"type": "submissions", "da"#).into_bytes(),
        String::from_iter(old_form.iter().map(|event| format!("{event}\n"))).into_bytes(),
        format!("{:#}", json!(old_form)).into_bytes(),
    ] {
        assert_eq!(ranks(saved, ""), FINAL);
    }
}

#[test]
fn deletions_and_rejudgings_count() {
    let with = |event: Value| ranks(format!("{}{event}\n", feed()), "");
    assert_eq!(
        with(json!({ "type": "submissions", "id": "6", "data": null })),
        "1 <One> 2 290|2 Three 1 10|3 Two 1 30"
    );
    assert_eq!(
        with(json!({ "type": "teams", "id": "1", "data": null })),
        "1 Three 1 30|2 Two 1 30"
    );
    let again = json!({ "id": "99", "submission_id": "7", "judgement_type_id": "TLE", "start_time": "2027-01-01T12:00:00Z" });
    assert_eq!(
        with(json!({ "type": "judgements", "id": "99", "data": again })),
        "1 <One> 2 290|2 Two 1 30|3 Three 0 0"
    );
}

#[test]
fn a_page_escapes_names_and_bad_input_is_named() {
    let desk = Desk::empty();
    desk.write("feed.ndjson", feed())
        .write("torn.ndjson", feed().replacen("\"data\"", "", 3))
        .write("empty.ndjson", "");
    assert_eq!(desk.run("scoreboard feed.ndjson --html board.html").status, 0);
    assert!(desk.read("board.html").contains("&#60;One&#62;"));
    desk.run("scoreboard torn.ndjson").is_refused("torn.ndjson: line 1: this is not JSON");
    desk.run("scoreboard empty.ndjson").is_refused("it describes no contest");
    desk.run("scoreboard feed.ndjson --at 90").is_refused("such as 2:30:00");
    desk.run("scoreboard feed.ndjson --html feed.ndjson").is_refused("would be overwritten");
}
