//! A site on a port that it keeps over restarts, with the problems `add` and `slow`.

use std::process::Command;

use serde_json::Value;

use crate::support::processes::{descendants, live_name};
use crate::support::services::{Nats, Worker, free_port, metric};
use crate::support::site::{Client, Process, Server, eventually};
use crate::support::{BINARY, Desk};

pub struct Site {
    pub server: Server,
    pub user: Client,
    arguments: String,
    pub desk: Desk,
}

/// A C program that does `work`, and then adds `a` and `b`.
pub fn adder(work: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>\n\
         int main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); {work} printf(\"%ld\\n\", a + b); }}\n"
    )
}

/// Work that [`naps`] can see.
pub fn nap(seconds: u32) -> String {
    format!("prctl(PR_SET_NAME, \"napping\"); sleep({seconds});")
}

pub fn naps(judge: &Process) -> bool {
    descendants(judge.0.id()).into_iter().any(|id| live_name(id).as_deref() == Some("napping"))
}

/// Takes the worker that is running such a program out of the list.
pub fn take_napping(workers: &mut Vec<Worker>) -> Worker {
    let find = || workers.iter().position(|worker| naps(&worker.process));
    let index = eventually("the slow program to run", find);
    workers.remove(index)
}

pub fn c_worker(nats: &Nats) -> Worker {
    Worker::start(&nats.url(), "--jobs 1 --language c")
}

/// The lines of a desk's log that have this message.
pub fn logged(desk: &Desk, message: &str) -> Vec<Value> {
    let log = desk.read("log");
    let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    lines.filter(|line| line["message"] == message).collect()
}

pub fn problems() -> Desk {
    let desk = Desk::empty();
    desk.cases("problems/add", &[("1 2\n", "3\n"), ("20 22\n", "42\n")]);
    desk.write("problems/add/gridjudge.yaml", "time_limit: 0.3\nmemory_limit: 64");
    desk.cases("problems/slow", &[("1 2\n", "3\n")]);
    desk.write("problems/slow/gridjudge.yaml", "time_limit: 30");
    desk
}

impl Site {
    pub fn start(flags: &str) -> Self {
        Self::launched(problems(), flags, |desk, arguments| desk.command(BINARY, arguments))
    }

    /// It judges nothing itself.
    pub fn with_queue(nats: &Nats) -> Self {
        Self::start(&format!("--workers 0 --queue {}", nats.url()))
    }

    pub fn launched(desk: Desk, flags: &str, command: impl Fn(&Desk, &str) -> Command) -> Self {
        let port = free_port();
        let arguments = format!("serve --listen 127.0.0.1:{port} {flags}");
        let server = Server::run(&desk, command(&desk, &arguments));
        Self { user: server.register(&format!("user{port}")), server, arguments, desk }
    }

    pub fn start_again(&mut self) {
        self.server = Server::run(&self.desk, self.desk.command(BINARY, &self.arguments));
        self.user = self.user.at(&self.server);
    }

    /// A right program that runs for so long.
    #[track_caller]
    pub fn submit_slow(&self, seconds: u32) -> i64 {
        self.user.submit("slow", "c", &adder(&nap(seconds)))
    }

    #[track_caller]
    pub fn expect(&self, id: i64, verdict: &str) -> Value {
        let result = self.user.result(id);
        assert_eq!(result["verdict"], verdict, "{}\n{}", result["message"], self.desk.read("log"));
        result
    }

    /// Submits a C program, and checks its verdict.
    #[track_caller]
    pub fn judges(&self, problem: &str, source: &str, verdict: &str) -> Value {
        self.expect(self.user.submit(problem, "c", source), verdict)
    }

    #[track_caller]
    pub fn status(&self, id: i64) -> Value {
        self.user.get(&format!("/submissions/{id}")).is(200)["status"].take()
    }

    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        metric(&self.user, name)
    }

    #[track_caller]
    pub fn await_metric(&self, name: &str, value: f64) {
        eventually(&format!("{name} to be {value}"), || (self.metric(name) == value).then_some(()));
    }
}
