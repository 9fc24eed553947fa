//! The server's size as the queue grows, with nobody to judge and the same users sending.

use super::stage::{CASES, Stage, program};
use super::usage::mebibytes;
use crate::benchmarks::measure::seconds;
use crate::support::site::Client;

const USERS: usize = 500;

pub fn run(divisor: usize) {
    let stage = Stage::new(&CASES, USERS / divisor, None, "--workers 0");
    let [few, many] = [0..10, 10..100].map(|numbers| {
        let send = |user: &Client| {
            numbers.clone().for_each(|number| _ = user.submit("add", "c", &program(number, "")));
        };
        let (time, ()) = seconds(|| {
            std::thread::scope(|scope| {
                stage.users.iter().for_each(|user| _ = scope.spawn(|| send(user)));
            });
        });
        let (waiting, users) = (stage.metric("queue_depth"), stage.users.len());
        assert_eq!(waiting as usize, users * numbers.end);
        let size = mebibytes(&stage.server.process, "VmRSS");
        let rate = (users * numbers.len()) as f64 / time;
        println!("{size:.1} MiB with {waiting} waiting, taken in at {rate:.0} a second");
        size
    });
    println!("ten times the queue takes {:.2} times the memory", many / few);
}
