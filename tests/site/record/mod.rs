//! What a site has recorded stays true, whatever happens to its files.

mod grades;
mod identity;
mod mishaps;
mod rules;

use std::fs;

use serde_json::Value;

use crate::support::Desk;
use crate::support::site::{Client, Server};

/// The answers are the inputs, so that one program solves every problem.
const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";

/// A site with an administrator and a student.
struct Course {
    server: Server,
    host: Client,
    ann: Client,
    storage: String,
    flags: String,
    desk: Desk,
}

/// Its cases are like no other problem's.
fn add_echo(desk: &Desk, folder: &str, word: &str) {
    let (first, second) = (format!("{word} 1\n"), format!("{word} 2\n"));
    desk.cases(&format!("problems/{folder}"), &[(&first, &first), (&second, &second)]);
}

impl Course {
    /// A problem in each of `folders`, and each of `rules` as that folder's `set.yaml`.
    fn start(folders: &[&str], rules: &[(&str, &str)]) -> Self {
        Self::on(Self::desk(folders, rules), "", "")
    }

    fn desk(folders: &[&str], rules: &[(&str, &str)]) -> Desk {
        let desk = Desk::empty();
        folders.iter().for_each(|folder| add_echo(&desk, folder, folder));
        for (folder, rules) in rules {
            desk.write(&format!("problems/{folder}/set.yaml"), rules);
        }
        desk
    }

    fn on(desk: Desk, storage: &str, flags: &str) -> Self {
        let flags = format!("{storage} {flags}").trim().to_owned();
        let server = Server::start(&desk, &flags);
        Self {
            host: server.admin(&desk, storage),
            ann: server.register("ann"),
            server,
            storage: storage.to_owned(),
            flags,
            desk,
        }
    }

    /// The files change while no server runs.
    fn restart(&mut self, change: impl FnOnce(&Self)) {
        self.server.process.end_with(rustix::process::Signal::KILL);
        change(self);
        self.server = Server::start(&self.desk, &self.flags);
        (self.host, self.ann) = (self.host.at(&self.server), self.ann.at(&self.server));
    }

    /// Returns once the site has looked at its files, as it does before each of a host's decisions.
    fn settle(&self) {
        self.delete("/admin/sets/none/rules").is_refused(404, "there is no set");
    }

    fn delete(&self, path: &str) -> crate::support::site::Reply {
        self.host.send("DELETE", &format!("/api/v1{path}"), &[], &[])
    }

    fn rename(&self, from: &str, to: &str) {
        let (problems, to) = (self.desk.path("problems"), self.desk.path("problems").join(to));
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::rename(problems.join(from), to).unwrap();
    }

    fn remove(&self, name: &str) {
        let path = self.desk.path("problems").join(name);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    #[track_caller]
    fn solve(&self, user: &Client, problem: &str) -> Value {
        let result = user.result(user.submit(problem, "rust", ECHO));
        assert_eq!(result["verdict"], "AC", "{result}");
        result
    }

    /// The file's rows without the columns `name` and `id`: `user,a,total|ann,100,100`.
    #[track_caller]
    fn grades(&self, set: &str) -> String {
        let reply = self.host.get(&format!("/admin/sets/{set}/grades"));
        reply.is(200);
        let row = |line: &str| {
            let mut cells = Vec::from_iter(line.split(','));
            cells.drain(1..3);
            cells.join(",")
        };
        Vec::from_iter(reply.text.replace(['\u{feff}', '"'], "").lines().map(row)).join("|")
    }

    fn faults(&self) -> String {
        crate::site::table(&self.host.get("/admin/faults").is(200), &["name", "subject"])
    }

    fn public_problems(&self) -> String {
        crate::site::table(&self.server.stranger().get("/problems").is(200), &["problem"])
    }
}
