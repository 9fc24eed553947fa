//! How long a user waits: for a verdict, and for a page while the server judges.

use std::cell::Cell;
use std::time::Duration;

use super::stage::{CASES, Stage, program};
use crate::benchmarks::measure::{medians, seconds};
use crate::support::Desk;
use crate::support::site::{Client, Server};

const ROUNDS: usize = 5;
const REQUESTS: usize = 400;
const PAUSE: Duration = Duration::from_millis(5);
/// A tenth of a second of computing on each case.
const SPIN: &str = "while (clock() < 100000) for (volatile int i = 0; i < 100000; i++);";
const PAGES: [&str; 5] =
    ["/", "/problems/add", "/problems/add/leaderboard", "/leaderboard", "/submissions"];

pub fn verdict(_: usize) {
    let (site, home) = (Desk::empty(), Desk::empty());
    let server = Server::start(&site, "");
    let (user, sent) = (server.register("ada"), Cell::new(0));
    // Each is new to both caches.
    let source = || {
        let number = sent.replace(sent.get() + 1);
        format!("a, b = map(int, input().split())\nprint(a + b)  # {number}\n")
    };
    let submit = || {
        let (time, result) = seconds(|| user.result(user.submit("sum", "python", &source())));
        assert_eq!(result["verdict"], "AC");
        time
    };
    let grade = || {
        home.write("sum.py", source());
        let (time, run) = seconds(|| home.run("grade sum sum.py --json"));
        run.is("AC", "");
        time
    };
    let [hosted, graded] = medians(11, [&submit, &grade]).map(|time| time * 1e3);
    let ratio = hosted / graded;
    println!("a Python sum: {hosted:.0} ms, by grade {graded:.0} ms: {ratio:.2} times as long");
}

pub fn pages(_: usize) {
    let stage = Stage::new(&CASES, 50, None, "");
    // The pages have rows from the start.
    stage.confirm(&stage.submit(50, |number| program(number, "")));
    let (mut idle, mut busy) = (Vec::new(), Vec::new());
    let jobs = 15 * stage.metric("slots") as usize;
    for round in 0..ROUNDS {
        let times = std::iter::repeat_with(|| visit(&stage.users[0]));
        idle.extend(times.take(REQUESTS / PAGES.len()).flatten());
        let ids = stage.submit(jobs, |number| program(number, &format!("{round}; {SPIN}")));
        loop {
            let times = visit(&stage.users[0]);
            // Only while a job waits is every core sure to be judging.
            if stage.metric("queue_depth") == 0.0 {
                break;
            }
            busy.extend(times);
        }
        stage.confirm(&ids);
    }
    let [idle, busy] = [("idle", idle), ("judging", busy)].map(|(name, mut times)| {
        times.sort_by(f64::total_cmp);
        let [median, p95, p99] = [50, 95, 99].map(|rank| 1e3 * times[times.len() * rank / 100]);
        let count = times.len();
        println!("{name}: {count} pages, median {median:.2} ms, p95 {p95:.2} ms, p99 {p99:.2} ms");
        p95
    });
    println!("the 95th percentile is {:.2} times as long", busy / idle);
}

fn visit(user: &Client) -> [f64; PAGES.len()] {
    PAGES.map(|path| {
        std::thread::sleep(PAUSE);
        let (time, reply) = seconds(|| user.page(path));
        assert_eq!(reply.status, 200, "{path}");
        time
    })
}
