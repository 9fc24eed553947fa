//! The processor time that a job, a page and a sign-in take from all but the worker.

use super::stage::{CASES, Stage, program};
use super::usage::cpu_seconds;
use crate::support::services::{Nats, Postgres, Worker};

const JOBS: usize = 400;
const VIEWS: usize = 1000;
const SIGN_INS: usize = 100;
const USERS: usize = 50;

pub fn run(divisor: usize) {
    measure("SQLite", None, divisor);
    measure("PostgreSQL", Some(&Postgres::start()), divisor);
}

fn measure(name: &str, postgres: Option<&Postgres>, divisor: usize) {
    let (nats, jobs, views) = (Nats::start(), JOBS / divisor, VIEWS / divisor);
    let flags = format!("--workers 0 --queue {}", nats.url());
    let database = postgres.map(|postgres| postgres.url("postgres"));
    let stage = Stage::new(&CASES, USERS, database.as_deref(), &flags);
    let worker = Worker::start(&nats.url(), "--language c");
    stage.await_workers(1);
    let used = || {
        let database = postgres.map_or(0.0, |postgres| cpu_seconds(&postgres.process));
        let [server, nats, worker] =
            [&stage.server.process, &nats.process, &worker.process].map(cpu_seconds);
        [server, database, nats, worker]
    };
    let milliseconds_each = |count: usize, work: &dyn Fn()| {
        let before = used();
        work();
        let after = used();
        [0, 1, 2, 3].map(|index| 1e3 * (after[index] - before[index]) / count as f64)
    };
    let [server, database, nats, worker] = milliseconds_each(jobs, &|| {
        let ids = stage.submit(jobs, |number| program(number, ""));
        stage.await_results(jobs);
        stage.confirm(&ids);
    });
    let share = 100.0 * (server + database + nats) / worker;
    println!(
        "{name}, a job: server {server:.1} ms, PostgreSQL {database:.1} ms, NATS {nats:.1} ms: \
         {share:.0}% of the worker's {worker:.0} ms"
    );
    let [server, database, ..] = milliseconds_each(views, &|| {
        (0..views).for_each(|_| drop(stage.users[0].page("/leaderboard").is(200)));
    });
    println!("{name}, a leaderboard: server {server:.2} ms, PostgreSQL {database:.2} ms");
    stage.server.register("ada");
    let [server, database, ..] = milliseconds_each(SIGN_INS, &|| {
        (0..SIGN_INS).for_each(|_| drop(stage.server.sign_in("ada")));
    });
    println!("{name}, a sign-in: server {server:.0} ms, PostgreSQL {database:.1} ms");
}
