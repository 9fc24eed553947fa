//! Workers, servers and NATS die or stand still while submissions arrive.

use std::time::Duration;

use rustix::process::Signal;

use crate::cluster::machines::{Site, adder, c_worker, logged, nap, naps, take_napping};
use crate::cluster::traffic::Traffic;
use crate::support::services::{Nats, Worker};
use crate::support::site::eventually;

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_killed_workers_job_goes_to_another() {
    let nats = Nats::start();
    let (site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats), c_worker(&nats)]);
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(2));
    take_napping(&mut workers).process.end_with(Signal::KILL);
    site.expect(id, "AC");
    assert_eq!(traffic.confirm(&[&site]), 0);
    assert!(site.metric("lost_attempts_total") >= 1.0 && site.metric("workers") == 1.0);
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_stopped_workers_late_result_does_not_count() {
    let nats = Nats::start();
    let (site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats), c_worker(&nats)]);
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(3));
    let stopped = take_napping(&mut workers);
    stopped.process.signal(Signal::STOP);
    let mut other = take_napping(&mut workers);
    stopped.process.signal(Signal::CONT);
    site.expect(id, "AC");
    for (worker, counts) in [(&stopped, false), (&other, true)] {
        let find = || logged(&worker.desk, "judged").into_iter().find(|l| l["submission"] == id);
        assert_eq!(eventually("its report", find)["counted"], counts);
    }
    // What is left falls to the one that was stopped.
    assert!(other.process.end_with(Signal::TERM).success());
    assert_eq!(traffic.confirm(&[&site]), 0);
}

#[test]
fn a_program_that_waits_for_a_paused_judge_is_not_too_slow() {
    let site = Site::start("--workers 1");
    site.desk.write("problems/slow/gridjudge.yaml", "time_limit: 0.7");
    eventually("the new limit", || logged(&site.desk, "reloaded").pop());
    let talker = adder(&format!("{} printf(\"%999999s\", \"\");", nap(1)));
    let id = site.user.submit("slow", "c", &talker);
    let process = &site.server.process;
    eventually("it to run", || naps(process).then_some(()));
    process.signal(Signal::STOP);
    eventually("the wall limit to end it", || (!naps(process)).then_some(()));
    process.signal(Signal::CONT);
    site.expect(id, "AC");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_job_that_keeps_killing_workers_is_a_judge_error_and_takes_no_other_with_it() {
    let nats = Nats::start();
    let start = || Worker::start(&nats.url(), "--jobs 3 --language c");
    let (site, mut workers) = (Site::with_queue(&nats), vec![start()]);
    let traffic = Traffic::to(&[&site]);
    // It starts beside the killer, and comes back with it.
    let bystander = site.user.submit("slow", "c", &adder("sleep(3);"));
    let killer = site.submit_slow(60);
    for _ in 0..3 {
        take_napping(&mut workers).process.end_with(Signal::KILL);
        workers.push(start());
    }
    site.expect(killer, "JE");
    site.expect(bystander, "AC");
    let seen = site.server.admin(&site.desk, "").result(killer);
    assert_eq!(seen["message"], "3 workers in turn died while they judged it");
    assert_eq!(traffic.confirm(&[&site]), 0);
}

#[test]
fn a_server_that_is_killed_as_it_judges_loses_nothing() {
    let mut site = Site::start("--workers 2");
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(2));
    for _ in 0..2 {
        eventually("the slow program to run", || naps(&site.server.process).then_some(()));
        site.server.process.end_with(Signal::KILL);
        traffic.await_failed(1);
        site.start_again();
    }
    site.expect(id, "AC");
    traffic.confirm(&[&site]);
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_worker_keeps_its_result_until_the_killed_server_is_back() {
    let nats = Nats::start();
    let (mut site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats), c_worker(&nats)]);
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(2));
    let worker = take_napping(&mut workers);
    site.server.process.end_with(Signal::KILL);
    eventually("the program to end", || (!naps(&worker.process)).then_some(()));
    traffic.await_failed(2);
    site.start_again();
    site.expect(id, "AC");
    traffic.confirm(&[&site]);
    assert_eq!(site.metric("lost_attempts_total"), 0.0);
}

fn restart_nats(wipes: bool) {
    let mut nats = Nats::start();
    let (site, mut workers) = (Site::with_queue(&nats), vec![c_worker(&nats)]);
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(3));
    let _worker = take_napping(&mut workers);
    // So that some wait in NATS.
    traffic.await_acknowledged(2);
    nats.process.end_with(Signal::KILL);
    site.await_metric("nats_up", 0.0);
    site.user.page("/healthz").is(200);
    traffic.await_acknowledged(4);
    if wipes {
        std::fs::remove_dir_all(nats.desk.path("store")).unwrap();
    }
    nats.start_again();
    // This one must get the problem's files from the new NATS.
    let newcomer = c_worker(&nats);
    site.expect(id, "AC");
    let is_right = |line: &serde_json::Value| line["verdict"] == "AC" && line["counted"] == true;
    eventually("its first result", || logged(&newcomer.desk, "judged").into_iter().find(is_right));
    assert_eq!(traffic.confirm(&[&site]), 0);
    assert_eq!((site.metric("nats_up"), site.metric("lost_attempts_total")), (1.0, 0.0));
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn nats_restarts() {
    restart_nats(false);
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn nats_restarts_with_its_store_wiped() {
    restart_nats(true);
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn server_and_worker_may_start_before_nats() {
    let mut nats = Nats::start();
    nats.process.end_with(Signal::KILL);
    let (site, _worker) = (Site::with_queue(&nats), c_worker(&nats));
    let id = site.user.submit("add", "c", &adder(""));
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(site.status(id), "queued");
    nats.start_again();
    site.expect(id, "AC");
}
