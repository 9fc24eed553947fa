//! A whole course submits at once.

use std::sync::Barrier;

use super::stage::{CASES, Stage, program, verdict};
use super::usage::mebibytes;
use crate::measure::seconds;
use crate::services::{Nats, Worker};
use crate::site::Client;
use crate::support::Desk;

const USERS: usize = 500;
const EACH: usize = 10;

pub fn run(divisor: usize) {
    let users = USERS / divisor;
    // The desks stay to the end, so that deleting one holds up no later run's disk.
    let desk = Desk::empty();
    let alone = grade_each(&desk, users * EACH);
    println!("grade --each: {} programs in {alone:.1} s", users * EACH);
    let default = Stage::new(&CASES, users, None, "");
    burst("default", &default, alone);
    let nats = Nats::start();
    let queued = Stage::new(&CASES, users, None, &format!("--workers 0 --queue {}", nats.url()));
    let _worker = Worker::start(&nats.url(), "--language c");
    queued.await_workers(1);
    burst("through NATS", &queued, alone);
}

fn grade_each(desk: &Desk, count: usize) -> f64 {
    desk.cases("add", &CASES);
    for number in 0..count {
        desk.write(&format!("class/{number:04}.c"), program(number, ""));
    }
    let (time, run) = seconds(|| desk.run("grade add --each class --json"));
    assert_eq!(run.each("verdict"), Vec::from_iter((0..count).map(verdict)).join("|"));
    time
}

fn burst(name: &str, stage: &Stage, alone: f64) {
    let (users, process) = (stage.users.len(), &stage.server.process);
    let (count, all) = (users * EACH, Barrier::new(users + 1));
    let state = || (stage.metric("queue_depth"), mebibytes(process, "VmRSS"));
    // Everyone pauses after their first program, while the server's size is read.
    let send = |index: usize, user: &Client| {
        let submit = |round| user.submit("add", "c", &program(round * users + index, ""));
        let first = submit(0);
        all.wait();
        all.wait();
        Vec::from_iter([first].into_iter().chain((1..EACH).map(submit)))
    };
    let (intake, (ids, few)) = seconds(|| {
        std::thread::scope(|scope| {
            let start = |(index, user)| scope.spawn(move || send(index, user));
            let threads = Vec::from_iter(stage.users.iter().enumerate().map(start));
            all.wait();
            let few = state();
            all.wait();
            (Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap())), few)
        })
    });
    let (rest, many) = seconds(|| {
        let many = state();
        stage.await_results(count);
        many
    });
    let peak = mebibytes(process, "VmHWM");
    stage.confirm(&Vec::from_iter((0..count).map(|number| ids[number % users][number / users])));
    let time = intake + rest;
    println!(
        "{name}: {count} acknowledged in {intake:.1} s, and all judged rightly in {time:.1} s: {:.0}% of the throughput",
        100.0 * alone / time
    );
    println!(
        "  {:.1} MiB with {} waiting, {:.1} MiB with {}: {:.2} times; {peak:.1} MiB at most",
        few.1,
        few.0,
        many.1,
        many.0,
        many.1 / few.1
    );
}
