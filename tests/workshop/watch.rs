//! `grade --watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::support::{BINARY, Desk};

/// Only so that a fault fails the test, where it would hang it.
const PATIENCE: Duration = Duration::from_secs(300);

/// A running `grade --watch`, with the lines of both its streams.
struct Watcher(Child, [Receiver<String>; 2]);

impl Watcher {
    fn start(desk: &Desk, arguments: &str) -> Self {
        fn lines(stream: impl std::io::Read + Send + 'static) -> Receiver<String> {
            let (sender, receiver) = channel();
            let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
            std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
            receiver
        }
        let mut child = desk.command(BINARY, arguments).spawn().unwrap();
        let streams = [lines(child.stdout.take().unwrap()), lines(child.stderr.take().unwrap())];
        Self(child, streams)
    }

    fn verdict(&self) -> Value {
        let line = self.1[0].recv_timeout(PATIENCE).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["verdict"].take()
    }

    fn wait_for_error(&self) {
        while !self.1[1].recv_timeout(PATIENCE).unwrap().starts_with("error:") {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// As editors do: beside the file, and then over it.
fn save(desk: &Desk, name: &str, text: &str) {
    std::fs::rename(desk.write("draft", text).path("draft"), desk.path(name)).unwrap();
}

#[test]
fn every_save_is_graded_and_a_lost_file_is_waited_for() {
    let desk = Desk::empty();
    let printing = |number| format!("fn main() {{ println!(\"{number}\") }}");
    desk.cases("p", &[("", "3")]).write("a.rs", printing(4));
    let watcher = Watcher::start(&desk, "grade p a.rs --watch --json");
    assert_eq!(watcher.verdict(), "WA");
    save(&desk, "a.rs", "fn main( {");
    assert_eq!(watcher.verdict(), "CE");
    std::fs::remove_file(desk.path("a.rs")).unwrap();
    watcher.wait_for_error();
    save(&desk, "a.rs", &printing(3));
    assert_eq!(watcher.verdict(), "AC");
}

#[test]
fn any_file_of_a_folder_counts() {
    let desk = Desk::empty();
    desk.cases("p", &[("", "3"), ("", "4")]).write("mine/1.out", "3");
    let watcher = Watcher::start(&desk, "grade p --outputs mine --watch --json");
    assert_eq!(watcher.verdict(), "WA");
    save(&desk, "mine/2.out", "4");
    assert_eq!(watcher.verdict(), "AC");
}

#[test]
fn a_wrong_call_ends_at_once() {
    let desk = Desk::empty();
    desk.run("grade sum - --watch").is_refused("--watch needs a file");
    desk.run("grade sum missing.rs --watch").is_refused("missing.rs");
    desk.run("grade sum --each class --watch").is_refused("cannot be used with");
}
