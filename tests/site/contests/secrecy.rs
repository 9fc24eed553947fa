//! Every route, before the start and in the freeze, as the public and as another team.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use super::*;

const ENDPOINTS: &str = "/ /access /account /state /scoreboard /scoreboard?group_id=school /judgement-types /languages /problems \
    /problems/{problem} /groups /organizations /teams /accounts /submissions /submissions/{id} /submissions/{id}/files /judgements \
    /judgements/{id} /judgements?submission_id={id} /clarifications /awards /event-feed?stream=false /package";

/// All that can be read, with the values that would tell most.
fn addresses(client: &Client, problem: &str) -> Vec<String> {
    let document = client.get("/openapi.json").is(200);
    let api = document["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, item)| item.get("get").is_some())
        .map(|(path, _)| format!("/api/v1{path}"));
    let pages = gridjudge_server::PAGES
        .iter()
        .filter(|(method, _)| *method == "get")
        .map(|(_, path)| (*path).to_owned());
    let contest_api = ENDPOINTS.split_whitespace().map(|path| format!("{API}{path}"));
    let others = [
        "/api/contests",
        "/metrics",
        "/contests/cup/scoreboard?unfrozen=true&virtual=true&group=school",
        "/leaderboard?set=main",
    ];
    let values = [
        ("{problem}", problem),
        ("{set}", "main"),
        ("{contest}", "cup"),
        ("{id}", "1"),
        ("{file}", "solution"),
        ("{name}", "red"),
        ("{case}", "1"),
        ("{*case}", "1"),
        ("{*name}", "sample/1.in"),
    ];
    let fill =
        |route: String| values.iter().fold(route, |path, (name, value)| path.replace(name, value));
    api.chain(pages).chain(contest_api).chain(others.map(str::to_owned)).map(fill).collect()
}

/// Without what differs from one request to the next.
fn replies(client: &Client) -> BTreeMap<String, String> {
    let steady = |address: &str| {
        let Reply { status, mut text, .. } = client.page(address);
        for (start, end) in [
            ("name=\"once\" value=\"", "\""),
            ("data-left=\"", "</b>"),
            ("to-the-right\">Ends in", "<"),
        ] {
            let mut parts = text.split(start);
            text = parts
                .next()
                .into_iter()
                .chain(parts.map(|part| part.split_once(end).unwrap().1))
                .collect();
        }
        if let Some(rows) =
            serde_json::from_str::<Value>(&text).ok().filter(|_| address.contains("/scoreboard"))
        {
            text = format!("{} {}", rows["state"], rows["rows"]);
        }
        format!(
            "{status} {}",
            Vec::from_iter(text.lines().filter(|line| !line.starts_with("gridjudge_http")))
                .join("\n")
        )
    };
    addresses(client, "apples")
        .into_iter()
        .map(|address| (address.clone(), steady(&address)))
        .collect()
}

#[test]
fn before_the_start_no_route_tells_of_a_problem() {
    let cup = Cup::started(-60);
    post(
        &cup.jury,
        "/clarifications",
        &json!({ "text": "Mind the sign.", "problem_id": "apples" }),
    )
    .is(201);
    assert!(cup.jury.page("/problems/apples").text.contains("Count the apples"));
    for client in [&cup.public, &cup.red] {
        for (real, unreal) in addresses(client, "apples").iter().zip(addresses(client, "mangos")) {
            let (reply, other) = (client.page(real), client.page(&unreal));
            let text =
                if real.contains("apples") { reply.text.replace("apples", "") } else { reply.text };
            assert_eq!(reply.status, other.status, "{real}");
            assert!(
                !["apples", "berries", "Count the", "Mind the"]
                    .iter()
                    .any(|secret| text.contains(secret)),
                "{real}: {text}"
            );
        }
    }
    cup.red
        .post("/problems/apples/submissions", json!({ "language": "rust", "source": RIGHT }))
        .is(404);
    let refusals = ["apples", "mangos"]
        .map(|problem| post(&cup.red, "/submissions", &submission(problem, RIGHT)).is(403));
    assert_eq!(refusals[0], refusals[1]);
    assert!(cup.red.page("/contests/cup").text.contains("Starts in"));
}

#[test]
fn in_the_freeze_a_verdict_changes_no_reply_to_others() {
    let start = minutes_ago(250);
    let mut cup = Cup::on(cup_desk(start), start, "");
    let id = cup.red.submit("apples", "rust", RIGHT);
    assert_eq!(cup.red.result(id)["verdict"], "AC");
    let accepted = [&cup.public, &cup.blue].map(replies);
    assert!(accepted[0][&format!("{API}/submissions")].contains("apples"));
    for ruling in ["WA", "CE"] {
        cup.act("rulings", &format!("submission={id}&ruling={ruling}&reason=Test")).is(303);
        assert_eq!(get(&cup.red, "/judgements")[0]["judgement_type_id"], ruling);
        for (before, client) in accepted.iter().zip([&cup.public, &cup.blue]) {
            replies(client)
                .iter()
                .for_each(|(address, reply)| assert_eq!(reply, &before[address], "{address}"));
        }
    }
    // Nor does judging itself show.
    cup.restart("--workers 0");
    cup.red.submit("berries", "rust", RIGHT);
    let is_of_contest = |address: &String| {
        ["contests/", "problems", "leaderboard"].iter().any(|part| address.contains(part))
    };
    let of_contest = |mut all: BTreeMap<String, String>| {
        all.retain(|address, _| {
            is_of_contest(address)
                && !["event-feed", "languages", "/submit"].iter().any(|part| address.contains(part))
        });
        all
    };
    let pending = of_contest(replies(&cup.blue));
    cup.restart("");
    assert_eq!(cup.red.result(id + 1)["verdict"], "AC");
    of_contest(replies(&cup.blue))
        .iter()
        .for_each(|(address, reply)| assert_eq!(reply, &pending[address], "{address}"));
    let metrics = cup.public.page("/metrics").text;
    assert!(
        !metrics.contains("verdicts")
            && !metrics.contains("judging_seconds")
            && !metrics.contains("jobs_running"),
        "{metrics}"
    );
}

#[test]
fn in_the_freeze_no_event_follows_a_verdict() {
    let cup = Cup::started(250);
    let id = cup.red.submit("apples", "rust", RIGHT);
    cup.red.result(id);
    let open = |path: &str, until: &str| {
        let mut stream = TcpStream::connect(cup.server.url.trim_start_matches("http://")).unwrap();
        let token = cup.blue.token.as_ref().unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\nAccept: text/event-stream\r\nAuthorization: Bearer {token}\r\n\r\n").unwrap();
        let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
        lines.find(|line| line.contains(until)).unwrap();
        lines.filter(|line| {
            !line.is_empty() && !line.ends_with("nothing") && !line.starts_with("event: ")
        })
    };
    let streams = [
        open("/contests/cup/live?board=0", "\"notices\""),
        open(&format!("{API}/event-feed"), "first-to-solve-berries"),
    ];
    cup.act("rulings", &format!("submission={id}&ruling=WA&reason=Test")).is(303);
    // The streams look every 300 ms.
    std::thread::sleep(std::time::Duration::from_secs(1));
    post(&cup.jury, "/clarifications", &json!({ "text": "Ten minutes left." })).is(201);
    for mut stream in streams {
        let next = stream.next().unwrap();
        assert!(next.contains("Ten minutes left."), "{next}");
    }
}

#[test]
fn only_the_jury_has_its_pages() {
    let cup = Cup::started(10);
    for (method, route) in
        gridjudge_server::PAGES.iter().filter(|(_, route)| route.contains("/jury"))
    {
        let path = route.replace("{contest}", "cup").replace("{id}", "1");
        let statuses = [&cup.public, &cup.red]
            .map(|client| client.send(&method.to_uppercase(), &path, &[], &[]).status);
        assert_eq!(statuses, [if *method == "get" { 303 } else { 401 }, 403], "{method} {route}");
    }
    let change = json!({ "id": "cup", "start_time": null }).to_string();
    assert_eq!(
        [&cup.public, &cup.red]
            .map(|client| client.send("PATCH", API, &[], change.as_bytes()).status),
        [401, 403]
    );
}
