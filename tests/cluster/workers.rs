//! Which jobs a worker takes, how it stops, and what a host sees of it.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::cluster::machines::{Site, adder, c_worker, logged, nap, naps, take_napping};
use crate::support::Desk;
use crate::support::processes::{descendants, live_name};
use crate::support::services::{Nats, Worker};
use crate::support::site::{Process, eventually};

const PYTHON: &str = "print(sum(map(int, input().split())))";

#[test]
#[ignore = "needs nats-server, gcc and Python"]
fn a_worker_takes_only_jobs_whose_languages_it_has() {
    let nats = Nats::start();
    let (site, for_c) = (Site::with_queue(&nats), c_worker(&nats));
    site.desk
        .write("new/problem.yaml", "validation: custom")
        .cases("new/data/secret", &[("1 2\n", "3\n")]);
    site.desk
        .write("new/output_validators/check.py", "import sys\nsys.exit(42 + (input() != '3'))");
    std::fs::rename(site.desk.path("new"), site.desk.path("problems/checked")).unwrap();
    eventually("the new problem", || logged(&site.desk, "reloaded").pop());
    let python = site.user.submit("slow", "python", PYTHON);
    let both = site.user.submit("checked", "c", &adder(""));
    site.judges("add", &adder(""), "AC");
    assert_eq!([site.status(python), site.status(both)], ["queued"; 2]);

    let for_python = Worker::start(&nats.url(), "--jobs 1 --language python");
    site.expect(python, "AC");
    site.judges("add", &adder("a++;"), "WA");
    assert_eq!(site.status(both), "queued");
    let _for_both = Worker::start(&nats.url(), "--jobs 1 --language c,python");
    site.expect(both, "AC");
    for (worker, languages) in [(for_c, &["c", "c"][..]), (for_python, &["python"])] {
        let started = logged(&worker.desk, "started");
        assert_eq!(Vec::from_iter(started.iter().map(|line| &line["language"])), languages);
    }
}

#[test]
fn a_worker_needs_a_queue() {
    Desk::empty().run("worker").is_refused("--queue");
    Desk::empty().run("worker --queue http://127.0.0.1").is_refused("nats://");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_second_signal_ends_a_worker_in_the_middle_of_its_job() {
    let nats = Nats::start();
    let (site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats)]);
    let id = site.submit_slow(5);
    let mut worker = take_napping(&mut workers);
    eventually("the worker to end", || {
        worker.process.signal(Signal::TERM);
        worker.process.0.try_wait().unwrap()
    });
    assert_ne!(site.status(id), "done");
    let _next = c_worker(&nats);
    site.expect(id, "AC");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn on_sigterm_a_worker_finishes_its_job_and_takes_no_other() {
    let nats = Nats::start();
    let (site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats)]);
    let (first, second) = (site.submit_slow(2), site.user.submit("slow", "c", &adder("")));
    let mut worker = take_napping(&mut workers);
    let second_was_first = site.status(second) == "done";
    // `timeout` repeats its signal, which is no second one.
    worker.process.signal(Signal::TERM);
    std::thread::sleep(std::time::Duration::from_millis(5));
    assert!(worker.process.end_with(Signal::TERM).success());
    assert_eq!(site.status(first), "done");
    assert_eq!(site.status(second) == "done", second_was_first);
    site.expect(first, "AC");
    let _next = c_worker(&nats);
    site.expect(second, "AC");
}

/// As an init system may do. The program dies of it, and must not be blamed.
#[test]
#[ignore = "needs nats-server and gcc"]
fn a_sigterm_to_every_process_is_no_verdict() {
    let stop_all = |judge: &Process| {
        eventually("the slow program to run", || naps(judge).then_some(()));
        let mut all = descendants(judge.0.id());
        // The worst order: its launcher lives to tell of its death.
        all.retain(|id| live_name(*id).as_deref() == Some("napping"));
        judge.signal(Signal::TERM);
        // The server's own end may have ended it already.
        let _ = kill_process(Pid::from_raw(all[0] as i32).unwrap(), Signal::TERM);
    };
    let nats = Nats::start();
    let (site, mut worker) = (Site::with_queue(&nats), c_worker(&nats));
    let id = site.submit_slow(2);
    stop_all(&worker.process);
    site.expect(id, "AC");
    assert!(worker.process.0.wait().unwrap().success());

    let mut site = Site::start("--workers 1");
    let id = site.submit_slow(2);
    stop_all(&site.server.process);
    assert!(site.server.process.0.wait().unwrap().success());
    site.start_again();
    site.expect(id, "AC");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn one_users_flood_holds_up_nobody_else() {
    let nats = Nats::start();
    let (site, worker) = (Site::with_queue(&nats), c_worker(&nats));
    let flood = Vec::from_iter((0..30).map(|_| site.submit_slow(60)));
    eventually("the flood to hold the only slot", || naps(&worker.process).then_some(()));
    let other = site.server.register("other");
    for (work, verdict) in [("", "AC"), ("a++;", "WA")] {
        assert_eq!(other.result(other.submit("add", "c", &adder(work)))["verdict"], verdict);
    }
    assert!(flood.iter().all(|id| site.status(*id) != "done"));
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_host_sees_workers_progress_and_the_queue() {
    let nats = Nats::start();
    let site = Site::with_queue(&nats);
    let admin = site.server.admin(&site.desk, "");
    site.desk.cases("problems/slow", &[("1 2\n", "3\n"), ("5 5\n", "10\n")]);
    eventually("the second case", || logged(&site.desk, "reloaded").pop());
    let id = site.user.submit("slow", "c", &adder(&format!("if (a == 5) {{ {} }}", nap(5))));
    let waiting = site.user.submit("add", "java", "class Main {}");
    assert_eq!(["queue_depth", "workers", "slots"].map(|name| site.metric(name)), [2.0, 0.0, 0.0]);
    eventually("them to age", || (site.metric("queue_oldest_seconds") >= 1.0).then_some(()));

    let mut worker = Worker::start(&nats.url(), "--jobs 1 --language c --name attic");
    let progress = || site.user.get(&format!("/submissions/{id}")).is(200)["progress"].take();
    eventually("the first case's verdict", || (progress() == json!(["AC", null])).then_some(()));
    let queue = admin.get("/admin/queue").is(200);
    let seen = &queue["workers"][0];
    assert!(seen["name"].as_str().unwrap().starts_with("attic-"), "{queue}");
    assert_eq!(
        json!([seen["slots"], seen["languages"], seen["remote"], seen["submissions"]]),
        json!([1, ["c"], true, [id]])
    );
    assert_eq!(
        json!([queue["queued"], queue["judging"], queue["nats_connected"]]),
        json!([1, 1, true])
    );
    assert!(admin.page("/admin/queue").text.contains("attic-"));
    assert_eq!(["queue_depth", "jobs_running", "slots"].map(|name| site.metric(name)), [1.0; 3]);

    site.expect(id, "AC");
    site.judges("add", &adder("a++;"), "WA");
    let verdicts = ["AC", "WA", "JE"].map(|name| format!("verdicts_total{{verdict=\"{name}\"}}"));
    assert_eq!(verdicts.map(|name| site.metric(&name)), [1.0, 1.0, 0.0]);
    assert_eq!(site.metric("queue_wait_seconds_count"), 2.0);
    assert!(
        site.metric("queue_wait_seconds_sum") >= 1.0 && site.metric("judging_seconds_sum") >= 5.0
    );
    worker.process.end_with(Signal::TERM);
    site.await_metric("workers", 0.0);
    assert_eq!(site.status(waiting), "queued");
}
