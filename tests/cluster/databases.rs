//! PostgreSQL restarts, and several web servers share it.

use std::io::Write;
use std::process::Stdio;

use rustix::process::Signal;

use crate::cluster::machines::{Site, adder, c_worker, logged, naps, take_napping};
use crate::cluster::traffic::Traffic;
use crate::support::services::{DATABASE_PASSWORD, Nats, Postgres, installed};
use crate::support::site::{Process, eventually};

#[test]
#[ignore = "needs PostgreSQL, nats-server and gcc"]
fn postgres_restarts() {
    let (mut postgres, nats) = (Postgres::start(), Nats::start());
    let database = postgres.url("postgres");
    let site = Site::start(&format!("--workers 1 --database {database} --queue {}", nats.url()));
    let worker = c_worker(&nats);
    site.await_metric("workers", 2.0);
    let traffic = Traffic::to(&[&site]);
    // Once quickly and in good order, and once as in a crash, for longer than a lease.
    for signal in [Signal::INT, Signal::QUIT] {
        let id = site.submit_slow(1);
        let is_running = || naps(&site.server.process) || naps(&worker.process);
        eventually("the slow program to run", || is_running().then_some(()));
        postgres.process.end_with(signal);
        if signal == Signal::QUIT {
            site.user.page("/healthz").is(503);
            assert_eq!(site.metric("database_up"), 0.0);
            traffic.await_failed(1);
        }
        postgres.start_again();
        site.expect(id, "AC");
    }
    traffic.confirm(&[&site]);
    assert_eq!(site.metric("lost_attempts_total"), 0.0);
    assert!(!site.desk.read("log").contains(DATABASE_PASSWORD));
}

#[test]
#[ignore = "needs PostgreSQL and gcc"]
fn two_servers_share_the_jobs_and_one_takes_over_the_others() {
    let postgres = Postgres::start();
    let flags = format!("--workers 1 --database {}", postgres.url("postgres"));
    let mut sites = std::thread::scope(|scope| {
        // Both find the database empty.
        [(); 2].map(|()| scope.spawn(|| Site::start(&flags))).map(|site| site.join().unwrap())
    });
    let traffic = Traffic::to(&[&sites[0], &sites[1]]);
    for site in &sites {
        eventually("each to judge", || logged(&site.desk, "judged").pop());
    }
    let (user, id) = (sites[0].user.clone(), sites[0].submit_slow(2));
    let busy = eventually("it to run", || sites.iter().position(|site| naps(&site.server.process)));
    sites.swap(0, busy);
    let [dead, left] = &mut sites;
    dead.server.process.end_with(Signal::KILL);
    assert_eq!(user.at(&left.server).result(id)["verdict"], "AC");
    traffic.confirm(&[left, dead]);
    assert!(left.metric("lost_attempts_total") >= 1.0);
}

/// To the others, a stopped process is like a machine that has lost its power: no socket closes.
#[test]
#[ignore = "needs PostgreSQL, nats-server and gcc"]
fn a_server_that_falls_silent_with_a_lock_holds_nobody_up_for_long() {
    let (postgres, nats) = (Postgres::start(), Nats::with("ping_interval: \"5s\""));
    let database = postgres.url("postgres");
    let flags = format!("--workers 0 --database {database} --queue {}", nats.url());
    let (silent, mut workers) = (Site::start(&flags), vec![c_worker(&nats), c_worker(&nats)]);
    silent.judges("add", &adder(""), "AC");
    let long = silent.submit_slow(14);
    let _busy = take_napping(&mut workers);

    // Every result on a problem needs its tally. The server gets that lock just as it stops.
    let psql =
        || silent.desk.command(installed("psql").to_str().unwrap(), &format!("-At {database}"));
    let await_session = |condition: &str| {
        let query = format!("SELECT 1 FROM pg_stat_activity WHERE {condition}");
        eventually(condition, || psql().args(["-c", &query]).output().unwrap().stdout.pop());
    };
    let mut holder = Process(psql().stdin(Stdio::piped()).spawn().unwrap());
    let mut orders = holder.0.stdin.take().unwrap();
    writeln!(orders, "BEGIN; SELECT * FROM tallies FOR UPDATE;").unwrap();
    await_session("state = 'idle in transaction' AND query LIKE 'SELECT * FROM tallies%'");
    let held = silent.user.submit("add", "c", &adder(""));
    await_session("wait_event_type = 'Lock'");
    silent.server.process.signal(Signal::STOP);
    drop(orders);

    let other = Site::start(&flags);
    let (traffic, user) = (Traffic::to(&[&other]), silent.user.at(&other.server));
    for id in [held, long] {
        assert_eq!(user.result(id)["verdict"], "AC");
    }
    silent.server.process.signal(Signal::CONT);
    assert_eq!(traffic.confirm(&[&other, &silent]), 0);
    assert_eq!(other.metric("lost_attempts_total") + silent.metric("lost_attempts_total"), 0.0);
}
