//! The Contest API, its feed and the Contest Package.

use super::*;

#[test]
fn a_client_signs_in_by_basic_and_submits_a_form() {
    let cup = Cup::started(10);
    let ask = |login: &str, method: &str, path: &str, body: &str| {
        let headers = [
            ("Authorization", &*format!("Basic {}", BASE64.encode(login.as_bytes()))),
            ("Content-Type", "multipart/form-data; boundary=cut"),
        ];
        cup.public.send(method, &format!("{API}{path}"), &headers, body.as_bytes())
    };
    let red = format!("red:{PASSWORD}");
    assert_eq!(ask(&red, "GET", "/account", "").is(200)["team_id"], "red");
    let refused = ask("red:guess", "GET", "/account", "");
    assert_eq!(
        refused.is(401),
        json!({ "code": 401, "message": "the name or the password is wrong" })
    );
    assert!(refused.header("www-authenticate").starts_with("Basic "));
    let parts = [
        ("problem", "apples"),
        ("language", "rust"),
        ("\"code[]\"; filename=\"../a/sum.rs\"", RIGHT),
    ];
    let body = String::from_iter(parts.map(|(name, text)| {
        format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n")
    })) + "--cut--";
    let sent = ask(&red, "POST", "/submissions", &body);
    assert_eq!(cup.public.page(sent.header("location")).is(200), sent.is(201));
    assert_eq!(cup.red.result(1)["verdict"], "AC");
    assert!(ask(&red, "GET", "/submissions/1/files", "").text.contains("sum.rs"));
    assert!(!get(&cup.jury, "/accounts").to_string().contains("password"));

    let with = |field: &str, value: Value| {
        let mut body = submission("apples", RIGHT);
        body[field] = value;
        post(&cup.red, "/submissions", &body).status
    };
    assert_eq!([with("team_id", json!("blue")), with("time", json!(cup.start))], [403, 403]);
    let faults = [
        ("problem_id", json!("mangos")),
        ("language_id", json!("cobol")),
        ("files", json!([{ "data": "AAAA" }])),
        ("files", json!([])),
    ];
    assert_eq!(faults.map(|(field, value)| with(field, value)), [400; 4]);

    cup.red.put("/me/password", json!({ "current": PASSWORD, "new": "another password" })).is(200);
    ask(&red, "GET", "/account", "").is(401);
}

#[test]
fn the_feed_goes_on_from_a_token_and_tells_of_deletions() {
    let mut cup = Cup::started(10);
    let brief = |events: &[Value]| {
        let own = events.iter().filter(|event| event["type"] != "awards");
        Vec::from_iter(
            own.map(|event| format!("{} {}", event["type"].as_str().unwrap(), event["data"]["id"])),
        )
        .join("|")
    };
    let since = |events: &[Value]| {
        format!("&since_token={}", events.last().unwrap()["token"].as_str().unwrap())
    };
    let first = feed(&cup.public, "");
    assert_eq!(first[0]["data"], get(&cup.public, ""));
    assert_eq!(feed(&cup.public, &since(&first)), [] as [Value; 0]);
    let id = cup.sent_at(3, "red", "apples", RIGHT);
    let second = feed(&cup.public, &since(&first));
    assert_eq!(brief(&second), r#"submissions "1"|judgements "1""#);
    cup.act("rulings", &format!("submission={id}&ruling=ignore&reason=Test")).is(303);
    assert_eq!(brief(&feed(&cup.public, &since(&second))), "judgements null|submissions null");
    cup.public.page(&format!("{API}/event-feed?since_token=what")).is(400);
    cup.restart("");
    assert_eq!(brief(&feed(&cup.public, &since(&second))), brief(&first));
}

#[test]
fn a_finished_contests_package_ranks_alike_and_can_be_served_again() {
    let cup = Cup::started(250);
    for (minute, team, source) in [(10, "red", WRONG), (20, "red", RIGHT), (245, "blue", RIGHT)] {
        cup.sent_at(minute, team, "apples", source);
    }
    cup.jury.page(&format!("{API}/package")).is(409);
    cup.end();
    let thaw = json!({ "id": "cup", "scoreboard_thaw_time": Timestamp::now() }).to_string();
    cup.jury.send("PATCH", API, &[], thaw.as_bytes()).is(200);
    let request =
        ureq::get(format!("{}{API}/package", cup.server.url)).config().proxy(None).build();
    let mut reply = request
        .header("Authorization", format!("Bearer {}", cup.jury.token.as_ref().unwrap()))
        .call()
        .unwrap();
    let again = Desk::empty();
    again.write("cup.zip", reply.body_mut().read_to_vec().unwrap());
    let ranks = |flags: &str| {
        table(
            &again.run(&format!("scoreboard cup.zip --json{flags}")).json().into(),
            &["rank", "team_id", "solved", "penalty"],
        )
    };
    assert_eq!(
        [ranks(""), ranks(" --public")],
        ["1 red 1 40|2 blue 1 245", "1 red 1 40|2 blue 0 0"]
    );

    zip::ZipArchive::new(std::fs::File::open(again.path("cup.zip")).unwrap())
        .unwrap()
        .extract(again.path("problems"))
        .unwrap();
    let server = Server::start(&again, "--workers 0");
    let page = server.stranger().page("/contests/cup/scoreboard").text;
    assert!(
        page.contains(r#"data-label="A">245<"#) && page.matches("data-team=").count() == 2,
        "{page}"
    );
    assert_eq!(server.admin(&again, "").get("/admin/faults").is(200), json!([]));
}
