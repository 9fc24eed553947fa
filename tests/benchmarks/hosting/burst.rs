//! A whole course submits at once.

use std::sync::Barrier;

use super::stage::{CASES, Stage, program, verdict};
use super::usage::mebibytes;
use crate::benchmarks::measure::seconds;
use crate::support::Desk;
use crate::support::services::{Nats, Worker};
use crate::support::site::Client;

const USERS: usize = 500;
const EACH: usize = 10;

pub fn run(divisor: usize) {
    let users = USERS / divisor;
    // The desks stay to the end, so that deleting one holds up no later run's disk.
    let desks = [Desk::empty(), Desk::empty()];
    let before = grade_each(&desks[0], users * EACH);
    let default = Stage::new(&CASES, users, None, "");
    let own = burst("default", &default);
    let nats = Nats::start();
    let queued = Stage::new(&CASES, users, None, &format!("--workers 0 --queue {}", nats.url()));
    let _worker = Worker::start(&nats.url(), "--language c");
    queued.await_workers(1);
    let remote = burst("through NATS", &queued);
    // A machine's speed drifts over such minutes, so the baseline stands on both sides.
    let alone = before.midpoint(grade_each(&desks[1], users * EACH));
    let [own, remote] = [own, remote].map(|time| 100.0 * alone / time);
    println!("of the throughput of grade --each: default {own:.0}%, through NATS {remote:.0}%");
}

fn grade_each(desk: &Desk, count: usize) -> f64 {
    desk.cases("add", &CASES);
    for number in 0..count {
        desk.write(&format!("class/{number:04}.c"), program(number, ""));
    }
    let (time, run) = seconds(|| desk.run("grade add --each class --json"));
    assert_eq!(run.each("verdict"), Vec::from_iter((0..count).map(verdict)).join("|"));
    println!("grade --each: {count} programs in {time:.1} s");
    time
}

/// Gives the seconds from the first request to the last result.
fn burst(name: &str, stage: &Stage) -> f64 {
    let (users, process) = (stage.users.len(), &stage.server.process);
    let (count, all) = (users * EACH, Barrier::new(users + 1));
    let state = || {
        let (waiting, size) = (stage.metric("queue_depth"), mebibytes(process, "VmRSS"));
        format!("{size:.1} MiB with {waiting} waiting")
    };
    let mut states = vec![state()];
    // Everyone pauses after these rounds, while the server's size is read.
    let pauses = [0, EACH / 2 - 1, EACH - 1];
    let send = |index: usize, user: &Client| {
        Vec::from_iter((0..EACH).map(|round| {
            let id = user.submit("add", "c", &program(round * users + index, ""));
            if pauses.contains(&round) {
                all.wait();
                all.wait();
            }
            id
        }))
    };
    let (intake, ids) = seconds(|| {
        std::thread::scope(|scope| {
            let start = |(index, user)| scope.spawn(move || send(index, user));
            let threads = Vec::from_iter(stage.users.iter().enumerate().map(start));
            for _ in pauses {
                all.wait();
                states.push(state());
                all.wait();
            }
            Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
        })
    });
    let time = intake + seconds(|| stage.await_results(count)).0;
    let peak = mebibytes(process, "VmHWM");
    stage.confirm(&Vec::from_iter((0..count).map(|number| ids[number % users][number / users])));
    println!(
        "{name}: {count} acknowledged in {intake:.1} s, and all judged rightly in {time:.1} s"
    );
    println!("  {}; {peak:.1} MiB at most", states.join(", "));
    time
}
