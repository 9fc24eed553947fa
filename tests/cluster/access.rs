//! Credentials and TLS work, wrong ones are refused, and no secret is ever shown.

use std::fs;

use rustix::process::Signal;

use crate::cluster::certificates::Certificates;
use crate::cluster::machines::{Site, adder, logged, problems};
use crate::cluster::operator::Operator;
use crate::support::services::{DATABASE_PASSWORD, Nats, Postgres, Worker};
use crate::support::site::{Process, eventually};
use crate::support::{BINARY, Desk};

/// Every secret here starts with this, however it is escaped.
const SECRET: &str = "sesame";

/// Also through a restart of NATS, which has both write to their logs.
#[track_caller]
fn admits(nats: &mut Nats, queue: &str) {
    let site = Site::start(&format!("--verbose --workers 0 --queue {queue}"));
    let worker = Worker::start(queue, "--verbose --jobs 1 --language c");
    site.judges("add", &adder(""), "AC");
    nats.process.end_with(Signal::KILL);
    site.await_metric("nats_up", 0.0);
    nats.start_again();
    site.judges("add", &adder("a++;"), "WA");
    let admin = site.server.admin(&site.desk, "");
    let pages = ["/admin", "/admin/queue", "/api/v1/admin/queue", "/metrics"];
    let pages = pages.map(|path| admin.page(path).text);
    for text in pages.into_iter().chain([site.desk.read("log"), worker.desk.read("log")]) {
        assert!(!text.contains(SECRET), "{text}");
    }
}

#[track_caller]
fn refuses(queue: &str, cause: &str) {
    for command in ["serve --listen 127.0.0.1:0 --workers 0", "worker --language c"] {
        let desk = problems();
        let mut command = desk.command(BINARY, &format!("{command} --queue {queue}"));
        let mut process = Process::logged(&desk, &mut command);
        let status = eventually("it to give up", || process.0.try_wait().unwrap());
        let log = desk.read("log");
        assert!(status.code() == Some(2) && log.contains(cause) && !log.contains(SECRET), "{log}");
    }
}

#[test]
#[ignore = "needs nats-server, openssl and gcc"]
fn the_manuals_nats_takes_a_password_over_tls() {
    let (certificates, strangers) = (Certificates::new(), Certificates::new());
    let settings = certificates.in_example("nats.conf").replace("store_dir: /var/lib/nats", "");
    let settings = settings.replace("include nats-password.conf", "password: 'sesame@/,1'");
    let mut nats = Nats::with(&settings);
    let (port, authority) = (nats.port, certificates.path("ca.pem"));
    let url = |password: &str| format!("tls://gridjudge:{password}@127.0.0.1:{port}");
    let right = url("sesame%40%2F%2C1");
    admits(&mut nats, &format!("{right} --queue-ca {authority}"));
    refuses(&format!("{} --queue-ca {authority}", url("sesame2")), "authorization violation");
    refuses(&format!("{} --queue-ca {authority}", url("sesame@/,1")), "%40");
    refuses(&format!("{right} --queue-ca {}", strangers.path("ca.pem")), "certificate");
    refuses(&right, "certificate");
    refuses(&format!("{right} --queue-ca absent.pem"), "absent.pem");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_token_is_taken_and_never_sent_in_the_clear_if_tls_is_asked_for() {
    let mut nats = Nats::with("authorization { token: sesame }");
    let address = format!("127.0.0.1:{}", nats.port);
    admits(&mut nats, &format!("nats://sesame@{address}"));
    refuses(&format!("nats://{address}"), "authorization violation");
    refuses(&format!("tls://sesame@{address}"), "TLS");

    // One that is refused only later goes on trying, and says why.
    nats.process.end_with(Signal::KILL);
    let worker = Worker::start(&format!("nats://sesame2@{address}"), "--language c");
    nats.start_again();
    let is_refusal = |line: &serde_json::Value| line["cause"].to_string().contains("authorization");
    let find = || logged(&worker.desk, "no connection to NATS").into_iter().find(is_refusal);
    eventually("the cause", find);
    assert!(!worker.desk.read("log").contains(SECRET));
}

#[test]
#[ignore = "needs nats-server, openssl and gcc"]
fn a_client_certificate_is_taken() {
    let certificates = Certificates::new();
    let [authority, certificate, key] =
        ["ca.pem", "fullchain.pem", "privkey.pem"].map(|name| certificates.path(name));
    let mut nats = Nats::with(&format!(
        "tls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {authority:?}, verify: true }}"
    ));
    let queue = format!("tls://127.0.0.1:{} --queue-ca {authority}", nats.port);
    admits(&mut nats, &format!("{queue} --queue-cert {certificate} --queue-key {key}"));
    refuses(&queue, "ertificate");
}

#[test]
#[ignore = "needs nats-server and gcc"]
fn a_creds_file_is_taken() {
    let (operator, desk) = (Operator::new(), Desk::empty());
    desk.write("own", &operator.creds)
        .write("foreign", Operator::new().creds)
        .write("text", SECRET);
    let mut nats = Nats::with(&operator.settings);
    let [own, foreign, text] = ["own", "foreign", "text"]
        .map(|name| format!("{} --queue-creds {}", nats.url(), desk.path(name).display()));
    admits(&mut nats, &own);
    refuses(&foreign, "authorization violation");
    refuses(&text, "no .creds file");
}

#[test]
#[ignore = "needs PostgreSQL, openssl and gcc"]
fn postgres_takes_a_password_over_tls() {
    let (mut postgres, certificates) = (Postgres::start(), Certificates::new());
    let with_tls = |postgres: &Postgres, certificates: &Certificates| {
        let authority = certificates.path("ca.pem");
        format!("{}?sslmode=verify-full&sslrootcert={authority}", postgres.url("postgres"))
    };
    let refuses = |url: &str, cause: &str| {
        let run = problems().run(&format!("user list --database {url}"));
        run.is_refused(cause);
        assert!(!run.err.contains(DATABASE_PASSWORD), "{run:?}");
    };
    refuses(&with_tls(&postgres, &certificates), "TLS");
    postgres.process.end_with(Signal::INT);
    for (from, to) in [("fullchain.pem", "data/server.crt"), ("privkey.pem", "data/server.key")] {
        fs::copy(certificates.path(from), postgres.desk.path(to)).unwrap();
        Postgres::lend(&postgres.desk.path(to));
    }
    postgres.desk.write("data/postgresql.auto.conf", "ssl = on");
    postgres.desk.write("data/pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256");
    postgres.start_again();

    let url = with_tls(&postgres, &certificates);
    let site = Site::start(&format!("--verbose --workers 1 --database {url}"));
    site.judges("add", &adder(""), "AC");
    assert!(!site.desk.read("log").contains(DATABASE_PASSWORD));
    refuses(&url.replace('@', "2@"), "password authentication failed");
    refuses(&with_tls(&postgres, &Certificates::new()), "certificate");
}
