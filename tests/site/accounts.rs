/// Runs each test, which takes the flags that name a database, on SQLite and on PostgreSQL.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn on_sqlite() {
                super::$test("--data data");
            }

            #[test]
            #[cfg(target_os = "linux")]
            #[ignore = "needs PostgreSQL"]
            fn on_postgres() {
                let postgres = crate::support::services::Postgres::start();
                super::$test(&format!("--database {}", postgres.url("postgres")));
            }
        }
    )*};
}

mod class_lists;
mod forms;
mod management;

use serde_json::json;

use crate::site::{desk, table};
use crate::support::site::{PASSWORD, Server};

#[test]
fn a_bad_registration_is_told_why() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    server.register("Zoe\u{308} B");
    server.register("प्रिया");
    let register = |name, password| {
        server.stranger().post("/users", json!({ "name": name, "password": password }))
    };
    register(" ZOË b ", PASSWORD).is_refused(409, "is taken");
    register("bo", "short").is_refused(400, "at least 8");
    for name in ["", "<b>", "=1+1", "a\u{202e}b", "a\0", &"x".repeat(65)] {
        server
            .stranger()
            .post("/users", json!({ "name": name, "password": PASSWORD }))
            .is_refused(400, "a name starts with");
    }
    server
        .stranger()
        .post("/users", json!({ "name": "bo" }))
        .is_refused(400, "missing field `password`");
    server
        .stranger()
        .post("/users", json!({ "name": "bo", "password": PASSWORD, "is_admin": true }))
        .is(201);
    assert_eq!(server.sign_in("BO").get("/me").is(200)["is_admin"], false);
}

#[test]
fn neither_passwords_nor_tokens_are_stored_or_logged() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0 --verbose");
    let ann = server.register("ann");
    ann.get("/me").is(200);
    let log = crate::support::site::eventually("the log", || {
        Some(desk.read("log")).filter(|log| log.contains("/api/v1/me"))
    });
    let stored = String::from_iter(desk.snapshot("gridjudge-data").into_values());
    assert!(stored.contains("$argon2id$"));
    for secret in [PASSWORD, ann.token.as_deref().unwrap()] {
        assert!(!stored.contains(secret) && !log.contains(secret), "{secret}");
    }
    assert!(
        log.lines()
            .all(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["level"]
                .is_string())
    );
    assert!(log.contains("gridjudge user add NAME --admin"), "{log}");
}

#[test]
fn registration_is_open_by_invitation_or_closed_and_stays_so() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0 --registration invite");
    let host = server.admin(&desk, "");
    let register = |server: &Server, code: &str| {
        server
            .stranger()
            .post("/users", json!({ "name": "ann", "password": PASSWORD, "code": code }))
    };
    register(&server, "").is_refused(403, "invitation `code`");
    register(&server, "guess").is_refused(403, "is wrong");
    register(&server, host.get("/admin/registration").is(200)["code"].as_str().unwrap()).is(201);
    let code = |wanted| host.put("/admin/registration", wanted).is(200)["code"].clone();
    let kept = code(json!({ "registration": "invite" }));
    assert_eq!(code(json!({ "registration": "invite" })), kept);
    assert_ne!(code(json!({ "registration": "invite", "code": "" })), kept);
    register(&server, kept.as_str().unwrap()).is_refused(403, "is wrong");
    let offers_to_register = || server.stranger().page("/").text.contains("href=\"/register");
    assert!(offers_to_register());
    host.put("/admin/registration", json!({ "registration": "closed" })).is(200);
    assert!(!offers_to_register());
    drop(server);
    register(&Server::start(&desk, "--workers 0"), "").is_refused(403, "closed");
}

#[test]
fn a_new_password_ends_the_old_one_and_its_tokens() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    let sign_in = |password: &str| {
        server.stranger().post("/tokens", json!({ "name": "ann", "password": password }))
    };
    ann.put("/me/password", json!({ "current": "not this one", "new": "another one" }))
        .is_refused(403, "wrong");
    ann.put("/me/password", json!({ "current": PASSWORD, "new": "another one" })).is(200);
    ann.get("/me").is_refused(401, "expired");
    let reset = host.post("/admin/users/ann/password", json!({})).is(200);
    sign_in("another one").is_refused(401, "wrong");
    sign_in(reset["password"].as_str().unwrap()).is(200);
    let made = desk.run("user password ann --json").json().remove(0);
    sign_in(made["password"].as_str().unwrap()).is(200);
    desk.run("user password nobody").is_refused("there is no user `nobody`");
    desk.run("user list --data elsewhere").is_refused("there is no site here");
}

#[test]
fn a_class_list_makes_each_account_once() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let host = server.admin(&desk, "");
    server.register("early");
    let list = "Name;Student ID;Email\r\nÉlève Un;007;\r\nÉlève Un;008;\r\n=Trois;9;t3@example.org\r\nQuatre;10;early@example.org\r\n;;\r\n";
    desk.write("class.csv", Vec::from_iter(list.chars().map(|sign| sign as u8)));
    desk.run("user import class.csv").is_refused("row 4, Quatre: the account `early`");
    let first = desk.run("user import class.csv --json --link 4=early");
    assert_eq!(
        (first.each("user"), first.each("status")),
        ("eleve.un|eleve.un2|t3|early".into(), "new|new|new|known".into())
    );
    server
        .stranger()
        .post("/tokens", json!({ "name": "eleve.un2", "password": first.json()[1]["password"] }))
        .is(200);

    let again = host.send(
        "POST",
        "/api/v1/admin/class-list",
        &[],
        format!("\u{feff}{list}Élève Un;11;\r\n").as_bytes(),
    );
    assert_eq!(
        table(&again.is(200), &["user", "status"]),
        "eleve.un known|eleve.un2 known|t3 known|early known|eleve.un3 new"
    );
    let grades = host.get("/admin/sets/main/grades").text;
    assert!(grades.contains("\"Élève Un\"") && grades.contains("\"'=Trois\""), "{grades}");

    let other_section = desk.pipe("Number,Name\n9,Neuf\n", "user import --json");
    assert_eq!(other_section.each("user") + &other_section.each("status"), "Neufnew");
    let renewed = desk.run("user import class.csv --reset-passwords --json").json().remove(0);
    server
        .stranger()
        .post("/tokens", json!({ "name": "eleve.un", "password": renewed["password"] }))
        .is(200);

    desk.pipe("user,password\nfive,long enough\nsix,short\n", "user import")
        .is_refused("six: a password needs");
    assert!(!desk.run("user list").out.contains("five"));
}

#[test]
fn listed_names_reach_the_grades_as_they_were_typed() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let host = server.admin(&desk, "");
    let joined = "علی\u{200c}رضا کریمی";
    let import = |list: &[u8]| host.send("POST", "/api/v1/admin/class-list", &[], list);
    import(b"name,id\n\xa3ukasz \xafak,1\n").is(200);
    import(format!("name,id\n{joined},2\n").as_bytes()).is(200);
    import(b"n\0a\0m\0e\0\n\0A\0").is_refused(400, "UTF-16 without");
    for path in ["/api/v1/admin/sets/main/grades", "/api/v1/admin/users"] {
        let text = host.page(path).text;
        assert!(text.contains("Łukasz Żak") && text.contains(joined), "{text}");
    }
}

#[test]
fn only_an_administrator_reads_what_a_checker_tells_the_jury_about_a_sample() {
    let desk = desk();
    let checker = r#"fn main() {
        let folder = std::env::args().nth(3).unwrap();
        std::fs::write(format!("{folder}judgemessage.txt"), "for the jury").unwrap();
        if std::io::read_to_string(std::io::stdin()).unwrap() == "3\n" {
            std::fs::write(format!("{folder}teammessage.txt"), "try higher").unwrap();
        }
        std::process::exit(43)
    }"#;
    desk.write("problems/add/problem.yaml", "validation: custom")
        .write("problems/add/output_validators/check.rs", checker)
        .write("problems/set.yaml", "reveal: message");
    let server = Server::start(&desk, "");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    let id = ann.submit("add", "rust", crate::site::RIGHT);
    assert_eq!(ann.result(id)["message"], "sample/1: try higher");
    for path in [format!("/api/v1/submissions/{id}"), format!("/submissions/{id}")] {
        let tells = [&ann, &host].map(|viewer| viewer.page(&path).text.contains("for the jury"));
        assert_eq!(tells, [false, true], "{path}");
    }
}

#[test]
fn the_sign_in_form_leads_only_to_this_site() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    server.register("ann");
    for (next, onward) in [
        ("/help", "/help"),
        ("//example.org", "/"),
        ("/%5Cexample.org", "/"),
        ("http://example.org", "/"),
        ("/%09/x", "/"),
    ] {
        let form = format!("name=ann&password=correct+horse&next={next}");
        let reply = server.stranger().send(
            "POST",
            "/login",
            &[("Content-Type", "application/x-www-form-urlencoded")],
            form.as_bytes(),
        );
        assert_eq!(reply.header("location"), onward);
        let cookie = reply.header("set-cookie");
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock"]
fn the_start_says_when_isolation_is_partial() {
    let desk = desk();
    let _server = Server::start(&desk, "--workers 1 --sandbox landlock");
    crate::support::site::eventually("the note", || desk.read("log").find("isolation is partial"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs nats-server"]
fn the_example_for_nats_takes_a_password_that_starts_with_a_digit() {
    let desk = crate::support::Desk::empty();
    let example = include_str!("../../docs/deploy/nats.conf");
    let (start, rest) = example.split_once("tls {").unwrap();
    desk.write("nats.conf", format!("{start}{}", rest.split_once('}').unwrap().1));
    let nats = crate::support::services::installed("nats-server");
    let is_valid = || {
        desk.command(nats.to_str().unwrap(), "-t -c nats.conf").output().unwrap().status.success()
    };
    assert!(!is_valid(), "it must not start without a password");
    desk.write("nats-password.conf", "password: '1k$a;b #c'\n");
    assert!(is_valid());
}
