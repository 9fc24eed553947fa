//! A real server on loopback, and clients of it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::support::{BINARY, Desk};

pub const PASSWORD: &str = "correct horse";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// It is killed when it is dropped.
pub struct Process(pub Child);

pub struct Server {
    pub process: Process,
    pub url: String,
}

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub url: String,
    pub token: Option<String>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// Polls until `find` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Server {
    /// `gridjudge serve ARGUMENTS` on a free port. Its log is added to the desk's file `log`.
    pub fn start(desk: &Desk, arguments: &str) -> Self {
        let arguments = format!("serve --listen 127.0.0.1:0 {arguments}");
        Self::run(desk, desk.command(BINARY, arguments.trim_end()))
    }

    pub fn run(desk: &Desk, mut command: Command) -> Self {
        let log = File::options().create(true).append(true).open(desk.path("log")).unwrap();
        let mut process = Process(command.stderr(log).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim_end().strip_prefix("listening on ");
        Self { url: url.unwrap_or_else(|| panic!("{}", desk.read("log"))).to_owned(), process }
    }

    pub fn stranger(&self) -> Client {
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(PATIENCE)).build().into();
        Client { agent, url: self.url.clone(), token: None }
    }

    #[track_caller]
    pub fn register(&self, name: &str) -> Client {
        self.stranger().post("/users", json!({ "name": name, "password": PASSWORD })).is(201);
        self.sign_in(name)
    }

    #[track_caller]
    pub fn sign_in(&self, name: &str) -> Client {
        let reply = self.stranger().post("/tokens", json!({ "name": name, "password": PASSWORD }));
        Client { token: reply.is(200)["token"].as_str().map(str::to_owned), ..self.stranger() }
    }

    /// Makes the administrator `host`. `storage` is the server's `--data` or `--database`, if any.
    #[track_caller]
    pub fn admin(&self, desk: &Desk, storage: &str) -> Client {
        let added = desk.pipe(PASSWORD, format!("user add host --admin {storage}").trim_end());
        assert_eq!(added.status, 0, "{added:?}");
        self.sign_in("host")
    }
}

impl Client {
    /// The same user, at a server that has been started again or at another.
    pub fn at(&self, server: &Server) -> Self {
        Self { token: self.token.clone(), ..server.stranger() }
    }

    /// `path` starts at the site's root.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "GET" | "DELETE" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        };
        let (parts, mut body) = response?.into_parts();
        let text =
            String::from_utf8_lossy(&body.with_config().limit(1 << 30).read_to_vec()?).into_owned();
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, text })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, path, headers, body).unwrap()
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> Reply {
        self.send("GET", path, &[], &[])
    }

    /// This and the next four take a path under `/api/v1`.
    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.page(&format!("/api/v1{path}"))
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", &format!("/api/v1{path}"), &[], body.to_string().as_bytes())
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", &format!("/api/v1{path}"), &[], body.to_string().as_bytes())
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", &format!("/api/v1{path}"), &[], body.to_string().as_bytes())
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", &format!("/api/v1{path}"), &[], &[])
    }

    #[track_caller]
    pub fn submit(&self, problem: &str, language: &str, source: &str) -> i64 {
        let program = json!({ "language": language, "source": source });
        self.post(&format!("/problems/{problem}/submissions"), program).is(202)["id"]
            .as_i64()
            .unwrap()
    }

    /// Waits until it is done, also through a time in which the site fails.
    #[track_caller]
    pub fn result(&self, id: i64) -> Value {
        eventually(&format!("the result of {id}"), || {
            let reply = self
                .try_send("GET", &format!("/api/v1/submissions/{id}?wait=10"), &[], &[])
                .ok()?;
            (reply.status < 500).then(|| reply.is(200)).filter(|state| state["status"] == "done")
        })
    }
}

impl Reply {
    /// Checks the status, and gives the JSON; null for a page.
    #[track_caller]
    pub fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// Checks the status, and a part of the error.
    #[track_caller]
    pub fn is_refused(&self, status: u16, cause: &str) {
        assert!(self.is(status)["error"].as_str().unwrap().contains(cause), "{}", self.text);
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).expect(name).to_str().unwrap()
    }
}
