//! Real NATS and PostgreSQL servers on loopback, and workers.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::support::site::{Client, Process, eventually};
use crate::support::{BINARY, Desk};

pub const DATABASE_PASSWORD: &str = "tusks-and-trunk";
const NOBODY: u32 = 65534;

pub struct Nats {
    pub process: Process,
    pub port: u16,
    pub desk: Desk,
}

pub struct Postgres {
    pub process: Process,
    pub port: u16,
    pub desk: Desk,
}

/// It has a desk of its own, and so no problem folder and no shared cache.
pub struct Worker {
    pub process: Process,
    pub desk: Desk,
}

/// Below the ports that the system hands out, so that it stays free while a server restarts.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || std::process::id() * 61 + TAKEN.fetch_add(1, Ordering::Relaxed);
    let mut ports = std::iter::repeat_with(|| 12_000 + (next() % 18_000) as u16);
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// Debian keeps servers off an ordinary user's PATH.
pub fn installed(name: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders = Vec::from_iter(versions.map(|version| version.path().join("bin")).max());
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    folders.push("/usr/sbin".into());
    let mut candidates = folders.into_iter().map(|folder| folder.join(name));
    candidates.find(|path| path.is_file()).unwrap_or_else(|| panic!("{name} is not installed"))
}

/// The value of one line of `/metrics`.
#[track_caller]
pub fn metric(client: &Client, name: &str) -> f64 {
    let (text, start) = (client.page("/metrics").text, format!("gridjudge_{name} "));
    let value = text.lines().find_map(|line| line.strip_prefix(&start)?.parse().ok());
    value.unwrap_or_else(|| panic!("no {name} in {text}"))
}

impl Process {
    /// What it prints is added to the desk's file `log`.
    pub fn logged(desk: &Desk, command: &mut Command) -> Self {
        let log = || File::options().create(true).append(true).open(desk.path("log")).unwrap();
        Self(command.stdin(Stdio::null()).stdout(log()).stderr(log()).spawn().unwrap())
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn end_with(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        eventually("a process to end", || self.0.try_wait().unwrap())
    }

    pub fn is_alive(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn when(mut self, desk: &Desk, is_ready: impl Fn() -> bool) -> Self {
        eventually("a process to be ready", || {
            assert!(self.is_alive(), "{}", desk.read("log"));
            is_ready().then_some(())
        });
        self
    }

    #[track_caller]
    pub fn listening(self, desk: &Desk, port: u16) -> Self {
        self.when(desk, || TcpStream::connect(("127.0.0.1", port)).is_ok())
    }
}

impl Nats {
    pub fn start() -> Self {
        Self::with("")
    }

    /// `settings` are lines of its configuration file.
    pub fn with(settings: &str) -> Self {
        let (desk, port) = (Desk::empty(), free_port());
        desk.write("nats.conf", settings);
        Self { process: Self::launch(&desk, port), port, desk }
    }

    fn launch(desk: &Desk, port: u16) -> Process {
        let arguments = format!("-c nats.conf -js -sd store -a 127.0.0.1 -p {port}");
        let mut command = desk.command(installed("nats-server").to_str().unwrap(), &arguments);
        Process::logged(desk, &mut command).listening(desk, port)
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn start_again(&mut self) {
        self.process = Self::launch(&self.desk, self.port);
    }
}

impl Postgres {
    /// Its one user, `judge`, has a password.
    pub fn start() -> Self {
        let (desk, port) = (Desk::empty(), free_port());
        desk.write("password", DATABASE_PASSWORD);
        Self::lend(&desk.path(""));
        let arguments =
            "-D data -U judge --pwfile password --auth scram-sha-256 -E UTF8 --no-locale --no-sync";
        let made = Self::tool(&desk, "initdb", arguments).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        Self { process: Self::launch(&desk, port), port, desk }
    }

    /// Gives a file to the user that PostgreSQL runs as, which is never root.
    pub fn lend(path: &Path) {
        if geteuid().is_root() {
            std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    fn tool(desk: &Desk, name: &str, arguments: &str) -> Command {
        let mut command = desk.command(installed(name).to_str().unwrap(), arguments);
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn launch(desk: &Desk, port: u16) -> Process {
        let address = format!("-h 127.0.0.1 -p {port}");
        let arguments = format!("-D data {address} -c unix_socket_directories=");
        let is_ready =
            || Self::tool(desk, "pg_isready", &address).output().unwrap().status.success();
        Process::logged(desk, &mut Self::tool(desk, "postgres", &arguments)).when(desk, is_ready)
    }

    /// The database `postgres` is there from the start.
    pub fn url(&self, database: &str) -> String {
        format!("postgres://judge:{DATABASE_PASSWORD}@127.0.0.1:{}/{database}", self.port)
    }

    pub fn start_again(&mut self) {
        self.process = Self::launch(&self.desk, self.port);
    }
}

impl Drop for Postgres {
    /// SIGKILL would leave its children and its shared memory behind.
    fn drop(&mut self) {
        if self.process.is_alive() {
            self.process.end_with(Signal::QUIT);
        }
    }
}

impl Worker {
    pub fn start(queue: &str, arguments: &str) -> Self {
        Self::at(Desk::empty(), queue, arguments)
    }

    pub fn at(desk: Desk, queue: &str, arguments: &str) -> Self {
        let command = desk.command(BINARY, &format!("worker --queue {queue} {arguments}"));
        Self::run(desk, command)
    }

    pub fn run(desk: Desk, mut command: Command) -> Self {
        let is_ready = || desk.read("log").contains(r#""message":"ready""#);
        Self { process: Process::logged(&desk, &mut command).when(&desk, is_ready), desk }
    }
}

/// Runs SQL statements on `postgres://...` or `sqlite:FILE`.
pub fn run_sql(url: &str, script: &str) {
    use sqlx::{Connection, Executor, PgConnection, SqliteConnection};
    let script = sqlx::raw_sql(sqlx::AssertSqlSafe(script.to_owned()));
    let work = async {
        if url.starts_with("sqlite:") {
            let mut connection = SqliteConnection::connect(url).await?;
            connection.execute(script).await?;
            Ok(connection.close().await?)
        } else {
            let mut connection = PgConnection::connect(url).await?;
            connection.execute(script).await?;
            Ok(connection.close().await?)
        }
    };
    gridjudge_server::block_on(work).unwrap();
}
