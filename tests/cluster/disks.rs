//! A disk fills up. It is a small tmpfs that only the process under test has.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use rustix::process::Signal;

use crate::cluster::machines::{Site, c_worker, logged, naps, problems};
use crate::cluster::traffic::Traffic;
use crate::support::services::{Nats, Worker};
use crate::support::site::{Process, eventually};
use crate::support::{BINARY, Desk};

const DISK_MIB: u64 = 32;

/// Runs gridjudge as an ordinary user, with the small disk at the desk's `disk`.
fn on_small_disk(desk: &Desk, arguments: &str, cache: &str) -> Command {
    fs::create_dir(desk.path("disk")).unwrap();
    let script = format!(
        "mount -t tmpfs -o size={DISK_MIB}m none disk && exec unshare --map-user 1000 --map-group 1000 \"$@\""
    );
    let mut command = desk.command("unshare", "--map-root-user --mount sh -c");
    command.args([&script, "sh", BINARY]).args(arguments.split(' '));
    command.env("GRIDJUDGE_CACHE", desk.path(cache));
    command
}

/// Gives the file that takes all the room.
fn fill(process: &Process) -> PathBuf {
    let path = PathBuf::from(format!("/proc/{}/cwd/disk/filler", process.0.id()));
    let mut zeros = std::io::Read::take(std::io::repeat(0), DISK_MIB << 20);
    let error = std::io::copy(&mut zeros, &mut File::create(&path).unwrap()).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
    path
}

fn fill_the_data_disk(cache: &str) {
    let command = |desk: &Desk, arguments: &str| on_small_disk(desk, arguments, cache);
    let site = Site::launched(problems(), "--workers 2 --data disk/data", command);
    let (traffic, id) = (Traffic::to(&[&site]), site.submit_slow(1));
    eventually("the slow program to run", || naps(&site.server.process).then_some(()));
    let filler = fill(&site.server.process);
    traffic.await_failed(6);
    site.user.page("/problems/add/leaderboard").is(200);
    assert!(site.desk.read("log").contains("disk is full"));
    fs::remove_file(filler).unwrap();
    site.expect(id, "AC");
    traffic.confirm(&[&site]);
}

#[test]
#[ignore = "needs user namespaces and gcc"]
fn a_full_data_disk_refuses_submissions_and_loses_none() {
    fill_the_data_disk("cache");
}

#[test]
#[ignore = "needs user namespaces and gcc"]
fn a_full_disk_that_also_holds_the_cache_spoils_no_verdict() {
    fill_the_data_disk("disk/cache");
}

#[test]
#[ignore = "needs user namespaces, nats-server and gcc"]
fn a_worker_with_a_full_disk_gives_its_jobs_back_and_recovers() {
    let (nats, desk) = (Nats::start(), Desk::empty());
    let arguments = format!("worker --queue {} --jobs 1 --language c", nats.url());
    let command = on_small_disk(&desk, &arguments, "disk/cache");
    let (site, full) = (Site::with_queue(&nats), Worker::run(desk, command));
    let traffic = Traffic::to(&[&site]);
    eventually("its first result", || logged(&full.desk, "judged").pop());
    let filler = fill(&full.process);
    let refusal = eventually("a job to go back", || logged(&full.desk, "the job goes back").pop());
    let mut other = c_worker(&nats);
    let is_it = |line: &serde_json::Value| line["submission"] == refusal["submission"];
    eventually("another to judge it", || logged(&other.desk, "judged").into_iter().find(is_it));
    fs::remove_file(filler).unwrap();
    assert!(other.process.end_with(Signal::TERM).success());
    assert_eq!(traffic.confirm(&[&site]), 0);
}
