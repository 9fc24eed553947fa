//! Pages of a site that has ten times the submissions and ten times the users.

use super::stage::{CASES, add_users, numbers, sign_in, sqlite_in};
use crate::benchmarks::measure::{medians, seconds};
use crate::support::Desk;
use crate::support::services::{Postgres, run_sql};
use crate::support::site::{Client, Server};

const SUBMISSIONS: usize = 100_000;
const PROBLEMS: usize = 10;
const TURNS: usize = 101;
const OWNER: usize = 0;
const ADMIN: usize = 1;
/// Each with its viewer, and a text that shows that it has rows.
const PAGES: [(&str, usize, &str); 10] = [
    ("/", OWNER, "/problems/p1"),
    ("/problems/p1", OWNER, "user"),
    ("/problems/p1/leaderboard", OWNER, "user"),
    ("/leaderboard", OWNER, "user"),
    ("/api/v1/problems/p1/leaderboard", OWNER, "user"),
    ("/submissions", OWNER, "/submissions/"),
    ("/submissions?problem=p0", OWNER, "/submissions/"),
    ("/submissions", ADMIN, "/submissions/"),
    ("/submissions?problem=p0", ADMIN, "/submissions/"),
    ("/admin/users", ADMIN, "user100"),
];

struct Filled {
    viewers: Vec<Client>,
    _server: Server,
    _desk: Desk,
}

pub fn run(divisor: usize) {
    let sizes = [1, 10].map(|factor| factor * SUBMISSIONS / divisor);
    let postgres = Postgres::start();
    let on_postgres = |size: usize| {
        run_sql(&postgres.url("postgres"), &format!("CREATE DATABASE site{size}"));
        filled(size, Some(postgres.url(&format!("site{size}"))))
    };
    let sites = std::thread::scope(|scope| {
        let sqlite = scope.spawn(|| sizes.map(|size| filled(size, None)));
        let postgres = sizes.map(on_postgres);
        [("SQLite", sqlite.join().unwrap()), ("PostgreSQL", postgres)]
    });
    for (name, [small, large]) in &sites {
        println!("{name}, with {} and {} submissions:", sizes[0], sizes[1]);
        for (path, viewer, text) in PAGES {
            let time = |site: &Filled| {
                let (time, reply) = seconds(|| site.viewers[viewer].page(path));
                assert!(reply.status == 200 && reply.text.contains(text), "{path}: {reply:?}");
                time * 1e3
            };
            let [few, many] = medians(TURNS, [&|| time(small), &|| time(large)]);
            let whose = if viewer == ADMIN { " as administrator" } else { "" };
            println!("  {path}{whose}: {few:.2} ms and {many:.2} ms: {:.2} times", many / few);
        }
    }
}

fn filled(submissions: usize, postgres: Option<String>) -> Filled {
    let desk = Desk::empty();
    for problem in 0..PROBLEMS {
        desk.cases(&format!("problems/p{problem}"), &CASES);
    }
    let database = postgres.clone().unwrap_or_else(|| sqlite_in(&desk));
    let flags = format!("--workers 0 --database {database}");
    drop(Server::start(&desk, &flags));
    add_users(&database, submissions / 10);
    let rows = history(submissions);
    match postgres {
        // Checking the keys would take most of the time. Autovacuum would soon analyse the tables.
        Some(_) => {
            run_sql(&database, &format!("SET session_replication_role = replica; {rows}; ANALYZE"))
        }
        None => run_sql(&database, &format!("PRAGMA cache_size = -500000; BEGIN; {rows}; COMMIT")),
    }
    let server = Server::start(&desk, &flags);
    Filled { viewers: sign_in(&server, &database, 2), _server: server, _desk: desk }
}

/// The problems are set one after another, so that `p0` has only the oldest submissions. The first
/// user has sent one in 101. With no placements, the server works the standings out as it starts.
fn history(count: usize) -> String {
    let (numbers, users) = (numbers(count), count / 10);
    format!(
        "UPDATE users SET is_admin = 1 WHERE id = 2;
         INSERT INTO submissions (id, user_id, problem, kind, language, is_hinted, is_ranked, created_at,
             verdict, score, merit)
         {numbers}
         SELECT n, CASE WHEN n % 101 = 0 THEN 1 ELSE 1 + n / 3 * 7919 % {users} END,
             'p' || ((n - 1) * {PROBLEMS} / {count}), 'programs', 'c', 0, 1, n * 1000,
             CASE WHEN score = 100 THEN 'AC' ELSE 'WA' END, score, score
         FROM (SELECT n, CASE WHEN n % 4 = 0 THEN 100 ELSE 1 + n % 97 END AS score FROM numbers) scored;
         INSERT INTO contents (submission_id, source) SELECT id, '' FROM submissions;
         DELETE FROM placements"
    )
}
