use serde_json::json;

use crate::site::{OBEDIENT, RIGHT, desk};
use crate::support::site::{PASSWORD, Server, eventually};

#[test]
fn too_much_is_413_and_nothing_is_stored() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    let send = |bytes: usize| {
        ann.post(
            "/problems/add/submissions",
            json!({ "language": "c", "source": "x".repeat(bytes) }),
        )
    };
    send((1 << 20) + 1).is_refused(413, "1 MiB");
    send(20 << 20).is_refused(413, "4 MiB");
    assert_eq!(ann.get("/submissions").is(200), json!([]));
    (0..32).for_each(|_| _ = send(1 << 20).is(202));
    send(1 << 20).is_refused(429, "too many large texts");
}

#[test]
fn a_flood_gets_429_and_others_still_get_in() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    (0..100).for_each(|_| _ = ann.submit("add", "rust", RIGHT));
    let refused =
        ann.post("/problems/add/submissions", json!({ "language": "rust", "source": RIGHT }));
    refused.is_refused(429, "100 of your programs are waiting");
    assert_eq!(refused.header("retry-after"), "10");
    server.register("bo").submit("add", "rust", RIGHT);

    let first = ann.get("/submissions?limit=60");
    let rest = ann.page(first.header("link").strip_prefix('<').unwrap().split('>').next().unwrap());
    let ids = [&first, &rest].map(|page| {
        Vec::from_iter(
            page.is(200).as_array().unwrap().iter().map(|row| row["id"].as_i64().unwrap()),
        )
    });
    assert_eq!(ids.concat(), Vec::from_iter((1..=100).rev()));
    assert!(!rest.headers.contains_key("link"));
    ann.get("/submissions?limit=0").is_refused(400, "`limit` runs from 1");
}

#[test]
fn guessing_is_stopped_and_a_forged_address_does_not_help() {
    let desk = desk();
    for (flags, last) in [("", 429), (" --trusted-proxy 127.0.0.1 --data behind", 200)] {
        let server = Server::start(&desk, &format!("--workers 0{flags}"));
        let (_, _) = (server.register("ann"), server.register("bo"));
        let guess = |password: &str, from: &str| {
            let body = json!({ "name": "ann", "password": password }).to_string();
            server.stranger().send(
                "POST",
                "/api/v1/tokens",
                &[("X-Forwarded-For", from)],
                body.as_bytes(),
            )
        };
        (0..20).for_each(|_| _ = guess("a wrong guess", "192.0.2.1").is(401));
        guess(PASSWORD, "192.0.2.1").is_refused(429, "too many wrong passwords");
        guess(PASSWORD, "192.0.2.2").is(last);
        server.sign_in("bo");
    }
}

#[test]
fn three_hundred_students_behind_one_address_all_get_in() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    std::thread::scope(|scope| {
        for room in 0..10 {
            let server = &server;
            scope.spawn(move || {
                (0..30).for_each(|seat| {
                    _ = server.register(&format!("s{room}-{seat}")).submit("add", "rust", RIGHT)
                })
            });
        }
    });
    assert_eq!(server.admin(&desk, "").get("/admin/queue").is(200)["queued"], 300);
}

#[test]
fn another_users_verdict_comes_while_a_flood_still_holds_the_only_worker() {
    let desk = desk();
    desk.cases("problems/slow", &[("spin", "")])
        .write("problems/slow/gridjudge.yaml", "time_limit: 600");
    let server = Server::start(&desk, "--workers 1");
    let (flooder, ann) = (server.register("flooder"), server.register("ann"));
    let flood = [(); 5].map(|()| flooder.submit("slow", "rust", OBEDIENT));
    let status = |id: i64| flooder.get(&format!("/submissions/{id}")).is(200)["status"].clone();
    eventually("the flood", || (status(flood[0]) == "judging").then_some(()));
    assert_eq!(ann.result(ann.submit("add", "rust", RIGHT))["verdict"], "AC");
    assert_eq!([status(flood[0]), status(flood[1])], ["judging", "queued"]);
}

#[test]
fn it_does_not_judge_without_isolation_unless_told() {
    let desk = desk();
    let refused = desk.run("serve --listen 127.0.0.1:0 --sandbox none");
    assert!(
        refused.status == 3 && refused.err.contains("--no-isolation") && refused.out.is_empty(),
        "{refused:?}"
    );
    let server = Server::start(&desk, "--sandbox none --no-isolation");
    let ann = server.register("ann");
    assert_eq!(ann.result(ann.submit("add", "rust", RIGHT))["isolation"], "none");
    assert!(desk.run("serve --help").out.contains("[default: 127.0.0.1:8080]"));
    desk.run(&format!("serve --listen {}", &server.url["http://".len()..]))
        .is_refused("--listen chooses another");
}
