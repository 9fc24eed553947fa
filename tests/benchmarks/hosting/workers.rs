//! More workers, with programs that sleep so that the cores are no limit.

use super::stage::{CASES, Stage, program};
use crate::measure::seconds;
use crate::services::{Nats, Worker};

const JOBS_EACH: usize = 10;
const MANY: usize = 16;

pub fn run(_: usize) {
    let [one, many] = [1, MANY].map(jobs_a_second);
    println!(
        "1 worker: {one:.2} jobs a second, {MANY} workers: {many:.2}: {:.1} times",
        many / one
    );
}

fn jobs_a_second(workers: usize) -> f64 {
    let (nats, count) = (Nats::start(), workers * JOBS_EACH);
    let flags = format!("--workers 0 --queue {}", nats.url());
    let stage = Stage::new(&CASES[..1], JOBS_EACH, None, &flags);
    let start = |_| Worker::start(&nats.url(), "--jobs 1 --language c");
    let _workers = Vec::from_iter((0..workers).map(start));
    stage.await_workers(workers);
    let (time, ids) = seconds(|| {
        let ids = stage.submit(count, |number| program(number, "usleep(1000000);"));
        stage.await_results(count);
        ids
    });
    stage.confirm(&ids);
    count as f64 / time
}
