//! `listen`, with requests as the extension and as a web page would send them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::formats::{printing, program};
use crate::support::{BINARY, Desk};

const JSON: &str = "Content-Type: application/json";

struct Listener {
    desk: Desk,
    child: Child,
    address: String,
}

impl Listener {
    fn start() -> Self {
        let desk = Desk::empty();
        let mut child = desk
            .command(BINARY, "listen round --listen 127.0.0.1:0")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self {
            desk,
            child,
            address: line.trim().strip_prefix("listening on http://").unwrap().to_owned(),
        }
    }

    /// Gives the answer's status.
    fn send(&self, head: &str, body: &str) -> u16 {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, task: &Value) -> u16 {
        self.send(
            &format!(
                "POST / HTTP/1.1\r\nHost: localhost:10043\r\nOrigin: moz-extension://4f2a\r\n{JSON}"
            ),
            &task.to_string(),
        )
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn task(name: &str) -> Value {
    json!({
        "name": name, "group": "A round", "url": "https://judge.example/1", "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "19 23", "output": "42"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "1", "size": 2},
    })
}

#[test]
fn a_round_becomes_folders_with_samples_and_limits() {
    let listener = Listener::start();
    let mut named = task("B. Fence");
    (named["input"], named["output"]) =
        (json!({"type": "file", "fileName": "fence.in"}), json!({"type": "stdout"}));
    assert_eq!([listener.post(&task("A. Sum")), listener.post(&named)], [200; 2]);
    let desk = listener.desk.write("a.c", printing("a + b")).write("round/a-sum/mine.in", "5 5\n");
    let report = &desk.run("grade round/a-sum a.c --json").is("AC", "").json()[0];
    assert_eq!(
        (&report["limits"]["time_seconds"], &report["limits"]["memory_mib"]),
        (&json!(1.5), &json!(256))
    );
    assert_eq!(report["cases"].as_array().unwrap().len(), 2);
    desk.write(
        "b.c",
        program(r#"fscanf(fopen("fence.in", "r"), "%ld %ld", &a, &b); printf("%ld", a + b);"#),
    );
    desk.run("grade round/b-fence b.c --json").is("AC", "");
}

#[test]
fn nothing_is_overwritten_or_written_elsewhere() {
    let listener = Listener::start();
    listener.desk.write("round/sum/1.in", "mine");
    for name in ["Sum", "../sum", "..", "/"] {
        assert_eq!(listener.post(&task(name)), 200);
    }
    assert_eq!(listener.desk.read("round/sum/1.in"), "mine");
    let written = listener.desk.snapshot("").into_keys().filter(|name| name.ends_with("2.in"));
    assert_eq!(
        Vec::from_iter(written),
        ["problem-2", "problem", "sum-2", "sum-3"].map(|name| format!("round/{name}/2.in"))
    );
}

#[test]
fn web_pages_and_bad_requests_are_refused() {
    let (listener, body) = (Listener::start(), task("Sum").to_string());
    for (head, status) in [
        (format!("POST / HTTP/1.1\r\nOrigin: https://page.example\r\n{JSON}"), 403),
        (format!("POST / HTTP/1.1\r\nOrigin: null\r\n{JSON}"), 403),
        (format!("POST / HTTP/1.1\r\nHost: localhost.page.example\r\n{JSON}"), 403),
        ("POST / HTTP/1.1\r\nContent-Type: text/plain".to_owned(), 415),
        ("OPTIONS / HTTP/1.1".to_owned(), 405),
        (format!("POST / HTTP/1.1\r\n{JSON}\r\nContent-Length: 99999999999"), 413),
        ("hello".to_owned(), 400),
    ] {
        assert_eq!(listener.send(&head, &body), status, "{head}");
    }
    let mut escaping = task("Sum");
    escaping["output"] = json!({"type": "file", "fileName": "../out"});
    assert_eq!([listener.post(&json!({"name": "Sum"})), listener.post(&escaping)], [400; 2]);
    assert!(listener.desk.snapshot("").is_empty());
    listener.desk.run("listen --listen 0.0.0.0:0").is_refused("loopback");
    listener
        .desk
        .run(&format!("listen --listen {}", listener.address))
        .is_refused("cannot listen on");
}
