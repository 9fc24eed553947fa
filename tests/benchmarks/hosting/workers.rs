//! More workers, with programs that sleep so that the cores are no limit.

use super::stage::{CASES, Stage, program};
use super::usage::idle_seconds;
use crate::benchmarks::measure::seconds;
use crate::support::services::{Nats, Worker};

const JOBS_EACH: usize = 10;
const MANY: usize = 16;

pub fn run(_: usize) {
    // With one case, compiling for 16 workers still takes most of two cores.
    for cases in [CASES.len(), 1] {
        let [(one, _), (many, busy)] = [1, MANY].map(|workers| measure(workers, cases));
        println!(
            "{cases} s of sleep: 1 worker {one:.2} jobs a second, {MANY} workers {many:.2}: \
             {:.1} times, with the cores {busy:.0}% busy",
            many / one
        );
    }
}

/// Jobs a second, and the percentage of the time in which the cores worked.
fn measure(workers: usize, cases: usize) -> (f64, f64) {
    let (nats, count) = (Nats::start(), workers * JOBS_EACH);
    let flags = format!("--workers 0 --queue {}", nats.url());
    let stage = Stage::new(&CASES[..cases], JOBS_EACH, None, &flags);
    let start = |_| Worker::start(&nats.url(), "--jobs 1 --language c");
    let _workers = Vec::from_iter((0..workers).map(start));
    stage.await_workers(workers);
    let idle_before = idle_seconds();
    let (time, ids) = seconds(|| {
        let ids = stage.submit(count, |number| program(number, "usleep(1000000);"));
        stage.await_results(count);
        ids
    });
    let idle = idle_seconds() - idle_before;
    stage.confirm(&ids);
    (count as f64 / time, 100.0 * (1.0 - idle / time))
}
