//! A site with a small problem and many users, and programs whose verdicts are known.

use std::time::{Duration, Instant};

use crate::support::Desk;
use crate::support::services::{metric, run_sql};
use crate::support::site::{Client, Server, eventually};

pub const CASES: [(&str, &str); 3] = [("1 2\n", "3\n"), ("20 22\n", "42\n"), ("-5 9\n", "4\n")];

pub struct Stage {
    pub server: Server,
    pub users: Vec<Client>,
    _desk: Desk,
}

/// A distinct C program for each number, which first does `work`. Every fifth is wrong.
pub fn program(number: usize, work: &str) -> String {
    let error = usize::from(verdict(number) == "WA");
    format!(
        "int scanf(const char *, ...), printf(const char *, ...), usleep(unsigned);\n\
         long clock(void), number = {number};\n\
         int main(void) {{ long a, b; {work} scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b + {error}); }}\n"
    )
}

pub fn verdict(number: usize) -> &'static str {
    if number % 5 == 4 { "WA" } else { "AC" }
}

/// A table `numbers` with `n` from 1 to `count`, for the statement that follows.
pub fn numbers(count: usize) -> String {
    format!(
        "WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
    )
}

/// Adds accounts with ids from 1, without the time that their passwords' hashes would take.
pub fn add_users(database: &str, count: usize) {
    let columns = "name, folded_name, password_hash, is_admin, created_at";
    let rows = "SELECT 'user' || n, 'user' || n, '', 0, 0 FROM numbers ORDER BY n";
    run_sql(database, &format!("INSERT INTO users ({columns}) {} {rows}", numbers(count)));
}

/// A client for each of the first users.
pub fn sign_in(server: &Server, database: &str, count: usize) -> Vec<Client> {
    let token = |id: usize| format!("token-{id}");
    let row = |id| format!("('{}', {id}, {})", blake3::hash(token(id).as_bytes()), i64::MAX);
    let rows = Vec::from_iter((1..=count).map(row)).join(", ");
    run_sql(database, &format!("INSERT INTO tokens (hash, user_id, expires_at) VALUES {rows}"));
    let client = |id| {
        let mut client = server.stranger();
        client.token = Some(token(id));
        client
    };
    (1..=count).map(client).collect()
}

pub fn sqlite_in(desk: &Desk) -> String {
    format!("sqlite:{}", desk.path("gridjudge-data/gridjudge.db").display())
}

impl Stage {
    /// Hosts the problem `add`, on SQLite unless a database is given.
    pub fn new(cases: &[(&str, &str)], users: usize, database: Option<&str>, flags: &str) -> Self {
        let desk = Desk::empty();
        desk.cases("problems/add", cases);
        let storage = database.map_or_else(String::new, |url| format!("--database {url} "));
        let server = Server::start(&desk, &format!("{storage}{flags}"));
        let database = database.map_or_else(|| sqlite_in(&desk), str::to_owned);
        add_users(&database, users);
        Self { users: sign_in(&server, &database, users), server, _desk: desk }
    }

    pub fn metric(&self, name: &str) -> f64 {
        metric(&self.users[0], name)
    }

    pub fn await_workers(&self, count: usize) {
        eventually("the workers", || (self.metric("workers") == count as f64).then_some(()));
    }

    /// Waits until so many jobs have ended since the start. Asks seldom while the end is far.
    pub fn await_results(&self, count: usize) {
        let mut progress = (0.0, Instant::now());
        loop {
            let done = self.metric("judging_seconds_count");
            if done >= count as f64 {
                return;
            }
            if done > progress.0 {
                progress = (done, Instant::now());
            }
            assert!(progress.1.elapsed().as_secs() < 60, "{done} of {count} jobs have ended");
            std::thread::sleep(Duration::from_millis((count as u64 - done as u64).clamp(20, 1000)));
        }
    }

    /// Each user in turn sends the next program. Gives the ids.
    pub fn submit(&self, count: usize, source: impl Fn(usize) -> String) -> Vec<i64> {
        let send = |(number, user): (usize, &Client)| user.submit("add", "c", &source(number));
        (0..count).zip(self.users.iter().cycle()).map(send).collect()
    }

    /// For ids in the order of [`Stage::submit`].
    pub fn confirm(&self, ids: &[i64]) {
        for (number, (id, user)) in ids.iter().zip(self.users.iter().cycle()).enumerate() {
            assert_eq!(user.result(*id)["verdict"], verdict(number), "program {number}");
        }
    }
}
