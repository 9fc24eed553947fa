//! A contest with many scoreboards open, and what its scoreboard's page costs.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Builder, scope, sleep};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::stage::{CASES, add_users, numbers, program, sign_in, sqlite_in};
use crate::benchmarks::measure::{medians, seconds};
use crate::support::services::run_sql;
use crate::support::site::{Client, Server, eventually};
use crate::support::{BINARY, Desk};

const TEAMS: usize = 300;
const PROBLEMS: usize = 12;
const SUBMISSIONS: usize = 5000;
const SCOREBOARDS: usize = 1000;
/// Five hours' submissions take 200 s.
const GAP: Duration = Duration::from_millis(40);
const API: &str = "/api/contests/cup";

/// When a scoreboard first showed each number of solvers, for each problem.
type Sightings = [Vec<i64>; PROBLEMS];

/// It has run for four hours. The team `N` has the account with that id, and the first is on the jury too.
fn open(teams: usize) -> (Desk, Server, Vec<Client>) {
    let (desk, start) = (Desk::empty(), Timestamp::now() - SignedDuration::from_hours(4));
    for problem in 0..PROBLEMS {
        let own = (format!("{problem} 0\n"), format!("{problem}\n"));
        desk.cases(&format!("problems/p{problem}"), &[CASES[0], CASES[1], (&own.0, &own.1)]);
    }
    let team = |id: usize| json!({ "id": id.to_string(), "name": format!("Team number {id}"), "organization_id": format!("School{}", id % 40) });
    desk.write("problems/contest.yaml", format!("id: cup\nstart_time: {start}\nduration: 5:00:00"));
    desk.write("problems/teams.json", json!(Vec::from_iter((1..=teams).map(team))).to_string());
    let (server, database) = (Server::start(&desk, ""), sqlite_in(&desk));
    add_users(&database, teams);
    run_sql(
        &database,
        "INSERT INTO members (user_id, set_id, team_id, is_jury) SELECT users.id, sets.id, users.id, users.id = 1 FROM users, sets",
    );
    let clients = sign_in(&server, &database, teams);
    (desk, server, clients)
}

pub fn replay(divisor: usize) {
    let (count, (desk, mut server, teams)) = (SUBMISSIONS / divisor, open(TEAMS));
    let (address, is_over) =
        (server.url.trim_start_matches("http://").to_owned(), AtomicBool::new(false));
    // No team solves a problem twice.
    let plan = |number: usize| {
        let cell = number * 7 % (TEAMS * PROBLEMS);
        (
            cell % TEAMS,
            cell / TEAMS,
            number + TEAMS * PROBLEMS >= count && !number.is_multiple_of(3),
        )
    };
    let sightings = scope(|threads| {
        let watcher = |_| {
            Builder::new()
                .stack_size(256 << 10)
                .spawn_scoped(threads, || watch(&address, &is_over))
                .unwrap()
        };
        let (watchers, start) =
            (Vec::from_iter((0..SCOREBOARDS / divisor).map(watcher)), Instant::now());
        for number in 0..count {
            let (team, problem, is_right) = plan(number);
            sleep((GAP * number as u32).saturating_sub(start.elapsed()));
            teams[team].at(&server).submit(
                &format!("p{problem}"),
                "c",
                &program(if is_right { 0 } else { 4 }, ""),
            );
            if [count / 3, count * 2 / 3].contains(&number) {
                server.process.end_with(rustix::process::Signal::KILL);
                server =
                    Server::run(&desk, desk.command(BINARY, &format!("serve --listen {address}")));
            }
        }
        println!(
            "{count} submissions were sent in {:.0} s, and the server was killed twice",
            start.elapsed().as_secs_f64()
        );
        eventually("the last verdict", || {
            (list(&server, "judgements").len() == count).then_some(())
        });
        sleep(Duration::from_secs(2));
        is_over.store(true, Ordering::Relaxed);
        Vec::from_iter(watchers.into_iter().map(|watcher| watcher.join().unwrap()))
    });
    compare_scoreboards(&server, &Vec::from_iter((0..count).map(plan)));
    let mut stored = Sightings::default();
    for (number, judgement) in
        list(&server, "judgements").iter().enumerate().filter(|(number, _)| plan(*number).2)
    {
        stored[plan(number).1].push(
            judgement["end_time"].as_str().unwrap().parse::<Timestamp>().unwrap().as_millisecond(),
        );
    }
    stored.iter_mut().for_each(|times| times.sort_unstable());
    let mut delays = Vec::new();
    for (seen, stored) in sightings.iter().flat_map(|own| own.iter().zip(&stored)) {
        assert_eq!(seen.len(), stored.len(), "a scoreboard has missed a solve");
        delays.extend(seen.iter().zip(stored).map(|(seen, stored)| seen - stored));
    }
    delays.sort_unstable();
    let [median, p95, p99] = [50, 95, 99].map(|rank| delays[delays.len() * rank / 100]);
    println!(
        "a stored solve reaches {} open scoreboards in a median of {median} ms, p95 {p95} ms, p99 {p99} ms",
        sightings.len()
    );
}

fn list(server: &Server, kind: &str) -> Vec<Value> {
    serde_json::from_value(server.stranger().page(&format!("{API}/{kind}")).is(200)).unwrap()
}

/// Follows the scoreboard as its page does.
fn watch(address: &str, is_over: &AtomicBool) -> Sightings {
    let (mut sightings, mut tag) = (Sightings::default(), "0".to_owned());
    while !is_over.load(Ordering::Relaxed) {
        let Ok(mut stream) = TcpStream::connect(address) else {
            sleep(Duration::from_secs(2));
            continue;
        };
        let _ = write!(
            stream,
            "GET /contests/cup/live?board={tag} HTTP/1.0\r\nAccept: text/event-stream\r\n\r\n"
        );
        let mut next_tag = tag.clone();
        for line in BufReader::with_capacity(64 << 10, stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|_| !is_over.load(Ordering::Relaxed))
        {
            let solvers = match line.split_once(": ") {
                Some(("id", id)) => {
                    id.clone_into(&mut next_tag);
                    continue;
                }
                Some(("data", data)) if data.ends_with("]}") && data.starts_with(r#"{"rows""#) => {
                    Vec::from_iter(
                        data.trim_end_matches("]}").rsplit('[').next().unwrap().split(','),
                    )
                }
                Some(("data", data))
                    if data.ends_with(r#""}"#) && data.starts_with(r#"{"table""#) =>
                {
                    Vec::from_iter(
                        data.split("<small>")
                            .skip(1)
                            .take(PROBLEMS)
                            .map(|rest| rest.split('<').next().unwrap()),
                    )
                }
                _ => continue,
            };
            tag.clone_from(&next_tag);
            for (times, count) in sightings.iter_mut().zip(solvers) {
                times.resize(count.parse().unwrap(), Timestamp::now().as_millisecond());
            }
        }
    }
    sightings
}

/// With one that is added up here, from what was sent.
fn compare_scoreboards(server: &Server, plan: &[(usize, usize, bool)]) {
    let minutes = |time: &Value| {
        time.as_str()
            .unwrap()
            .split(':')
            .take(2)
            .fold(0, |sum, part| sum * 60 + part.parse::<i64>().unwrap())
    };
    let (mut tries, mut expected) =
        (HashMap::new(), BTreeMap::from_iter((1..=TEAMS).map(|team| (team.to_string(), (0, 0)))));
    for (&(team, problem, is_right), submission) in plan.iter().zip(list(server, "submissions")) {
        let earlier = std::mem::replace(tries.entry((team, problem)).or_insert(0), 1);
        let (solved, time) = expected.get_mut(&(team + 1).to_string()).unwrap();
        if is_right {
            (*solved, *time) =
                (*solved + 1, *time + minutes(&submission["contest_time"]) + 20 * earlier);
        }
    }
    let board = server.stranger().page(&format!("{API}/scoreboard")).is(200);
    let row = |row: &Value| {
        (
            row["team_id"].as_str().unwrap().to_owned(),
            (row["score"]["num_solved"].as_i64().unwrap(), minutes(&row["score"]["total_time"])),
        )
    };
    assert_eq!(BTreeMap::from_iter(board["rows"].as_array().unwrap().iter().map(row)), expected);
    println!("the final scoreboard is as it should be");
}

pub fn pages(_: usize) {
    let sites = [TEAMS, 10 * TEAMS].map(|teams| {
        let (desk, server, clients) = open(teams);
        let (database, count) = (sqlite_in(&desk), SUBMISSIONS * teams / TEAMS);
        let (columns, now) = ("user_id, problem, kind, language, is_hinted, is_ranked, created_at, verdict, score", Timestamp::now().as_millisecond());
        let rows = format!(
            "SELECT 1 + n % {teams}, 'p' || (n * n / 7 % {PROBLEMS}), 'programs', 'c', 0, 0, {now} - 14000000 + 14000000 * n / {count},
                 CASE WHEN n % 7 < 3 THEN 'AC' ELSE 'WA' END, 0 FROM numbers"
        );
        run_sql(&database, &format!("INSERT INTO submissions ({columns}) {} {rows}", numbers(count)));
        run_sql(&database, "INSERT INTO entries (submission_id, set_id, team_id) SELECT submissions.id, sets.id, user_id FROM submissions, sets");
        drop(server);
        let server = Server::start(&desk, "");
        (clients[0].at(&server), server.stranger(), server, desk)
    });
    let time = |site: usize, path: &str| {
        let (time, reply) = seconds(|| sites[site].1.page(path));
        assert!(
            reply.status == 200 && (path == "/" || reply.text.contains("solved first")),
            "{path}"
        );
        time
    };
    let (page, changes) = ("/contests/cup/scoreboard", Cell::new(0));
    let changed = |site: usize| {
        let ruling =
            format!("submission={}&ruling=ignore&reason=x", changes.replace(changes.get() + 1) + 1);
        let form = [("Content-Type", "application/x-www-form-urlencoded")];
        sites[site].0.send("POST", "/contests/cup/jury/rulings", &form, ruling.as_bytes()).is(303);
        time(site, page)
    };
    let [list, small, large] =
        medians(201, [&|| time(0, "/"), &|| time(0, page), &|| time(1, page)])
            .map(|time| time * 1e3);
    println!(
        "the problem list {list:.2} ms, the scoreboard {small:.2} ms: {:.2} times as long",
        small / list
    );
    println!("with ten times the teams {large:.2} ms: {:.2} times as long", large / small);
    let [small, large] = medians(51, [&|| changed(0), &|| changed(1)]).map(|time| time * 1e3);
    println!(
        "for the first reader after a change {small:.2} ms, and with ten times the teams {large:.2} ms: {:.2} times as long",
        large / small
    );
}
