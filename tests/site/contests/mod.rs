//! Contests: their files, their juries, what they keep secret, and the Contest API.

mod api;
mod files;
mod jury;
mod playing;
mod secrecy;

use data_encoding::BASE64;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{RIGHT, WRONG, add_problem, table};
use crate::support::site::{Client, PASSWORD, Reply, Server, eventually};
use crate::support::{Desk, zipped};

const API: &str = "/api/contests/cup";
const BROKEN: &str = "fn main( {";

/// Five hours long, of which the last is frozen. It has the problems `apples` and `berries`.
struct Cup {
    server: Server,
    start: Timestamp,
    public: Client,
    red: Client,
    blue: Client,
    jury: Client,
    /// The server's `--database`, if any.
    storage: String,
    desk: Desk,
}

fn minutes_ago(minutes: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        - SignedDuration::from_mins(minutes)
}

fn contest_file(start: Timestamp) -> String {
    format!(
        "id: cup\nname: The Cup\nstart_time: {start}\nduration: 5:00:00\nscoreboard_freeze_duration: 1:00:00\n"
    )
}

fn cup_desk(start: Timestamp) -> Desk {
    let desk = Desk::empty();
    for problem in ["apples", "berries"] {
        add_problem(&desk, &format!("problems/{problem}"));
        desk.write(&format!("problems/{problem}/statement.md"), format!("Count the {problem}."));
    }
    let teams = json!([
        { "id": "red", "name": "Red <b>Team</b>", "group_ids": ["school"], "organization_id": "north" },
        { "id": "blue", "name": "Blue" },
    ]);
    let account = |name: &str, kind: &str| {
        format!("- {{id: {name}, username: {name}, password: {PASSWORD}, type: {kind}}}\n")
    };
    desk.write("problems/contest.yaml", contest_file(start))
        .write(
            "problems/problems.yaml",
            "- {id: apples, label: A, rgb: '#f00', color: red}\n- {id: berries, label: B}\n",
        )
        .write("problems/teams.json", teams.to_string())
        .write("problems/groups.json", r#"[{"id": "school", "name": "Schools"}]"#)
        .write("problems/organizations.json", r#"[{"id": "north", "name": "North Campus"}]"#)
        .write(
            "problems/accounts.yaml",
            account("red", "team, team_id: red")
                + &account("blue", "team, team_id: blue")
                + &account("juror", "judge"),
        );
    desk
}

impl Cup {
    fn started(minutes: i64) -> Self {
        let start = minutes_ago(minutes);
        Self::on(cup_desk(start), start, "")
    }

    fn on(desk: Desk, start: Timestamp, flags: &str) -> Self {
        let storage =
            if flags.starts_with("--database") { flags.to_owned() } else { String::new() };
        let server = Server::start(&desk, flags);
        let [red, blue, jury] = ["red", "blue", "juror"].map(|name| server.sign_in(name));
        Self { public: server.stranger(), server, start, red, blue, jury, storage, desk }
    }

    fn restart(&mut self, flags: &str) {
        self.server.process.end_with(rustix::process::Signal::KILL);
        self.server = Server::start(&self.desk, format!("{} {flags}", self.storage).trim());
        for client in [&mut self.public, &mut self.red, &mut self.blue, &mut self.jury] {
            *client = client.at(&self.server);
        }
    }

    /// The jury sends it for a team, as of that minute. Returns once it is judged.
    #[track_caller]
    fn sent_at(&self, minute: i64, team: &str, problem: &str, source: &str) -> i64 {
        let mut body = submission(problem, source);
        (body["team_id"], body["time"]) =
            (json!(team), json!(self.start + SignedDuration::from_mins(minute)));
        let id = post(&self.jury, "/submissions", &body).is(201)["id"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        self.jury.result(id);
        id
    }

    /// The jury's form at `/contests/cup/jury/PAGE`.
    fn act(&self, page: &str, fields: &str) -> Reply {
        form(&self.jury, &format!("/jury/{page}"), fields)
    }

    /// It stays frozen.
    fn end(&self) {
        // On a busy machine, the new end may have passed by the time it arrives.
        eventually("the new end", || {
            let seconds = Timestamp::now().as_second() - self.start.as_second() + 2;
            let length = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            (self.act("times", &format!("act=length&length={length}")).status == 303).then_some(())
        });
        eventually("the end", || get(&self.public, "/state")["ended"].as_str().map(drop));
    }

    /// Returns once the site has looked at its files, as it does before a rejudge.
    fn faults(&self, host: &Client) -> String {
        host.delete("/admin/sets/none/rules").is(404);
        table(&host.get("/admin/faults").is(200), &["message"])
    }
}

fn submission(problem: &str, source: &str) -> Value {
    let zip = zipped(&[("main.rs", source.as_bytes())]);
    json!({ "problem_id": problem, "language_id": "rust", "files": [{ "data": BASE64.encode(&zip) }] })
}

#[track_caller]
fn get(client: &Client, path: &str) -> Value {
    client.page(&format!("{API}{path}")).is(200)
}

fn post(client: &Client, path: &str, body: &Value) -> Reply {
    client.send("POST", &format!("{API}{path}"), &[], body.to_string().as_bytes())
}

fn form(client: &Client, path: &str, fields: &str) -> Reply {
    client.send(
        "POST",
        &format!("/contests/cup{path}"),
        &[("Content-Type", "application/x-www-form-urlencoded")],
        fields.as_bytes(),
    )
}

/// Each team's rank, solves and time, and for each problem what is judged and pending: `1 red 1 0:30 2+0 0+1`.
#[track_caller]
fn board(client: &Client) -> String {
    let row = |row: &Value| {
        let (score, cells) = (&row["score"], row["problems"].as_array().unwrap().iter());
        let total = score["total_time"].as_str().map_or(score["score"].to_string(), |time| {
            format!("{} {}", score["num_solved"], time.trim_end_matches(":00.000"))
        });
        let cells = String::from_iter(
            cells.map(|cell| format!(" {}+{}", cell["num_judged"], cell["num_pending"])),
        );
        format!("{} {} {total}{cells}", row["rank"], row["team_id"].as_str().unwrap())
    };
    Vec::from_iter(get(client, "/scoreboard")["rows"].as_array().unwrap().iter().map(row)).join("|")
}

/// The events so far.
fn feed(client: &Client, query: &str) -> Vec<Value> {
    let reply = client.page(&format!("{API}/event-feed?stream=false{query}"));
    reply.is(200);
    reply.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
