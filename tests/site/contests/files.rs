//! Files that are wrong, missing or changed.

use super::*;

#[test]
fn a_wrong_file_names_its_line_and_opens_nothing() {
    let (desk, good) = (cup_desk(minutes_ago(-60)), contest_file(minutes_ago(10)));
    desk.write("problems/contest.yaml", "name: Cup\nduration: five hours");
    let server = Server::start(&desk, "--workers 0");
    let host = server.admin(&desk, "");
    for (file, text, cause) in [
        (
            "contest.yaml",
            good.replace("5:00:00", "300"),
            "contest.yaml: line 4: `duration` takes a length of time",
        ),
        ("contest.yaml", good.replace("start_time", "start_tme"), "contest.yaml: line 3: "),
        (
            "contest.yaml",
            "duration: 5:00:00\nstart_time: 2020-01-01".to_owned(),
            "contest.yaml: line 2: `start_time` takes a time",
        ),
        (
            "contest.yaml",
            good.replace("1:00:00\n", "6:00:00\n"),
            "the freeze is longer than the contest",
        ),
        (
            "contest.yaml",
            good.clone() + "scoreboard_thaw_time: 2020-01-01T00:00:00Z",
            "contest.yaml: line 6: the scoreboard would thaw before",
        ),
        ("contest.yaml", String::new(), "contest.yaml"),
        (
            "teams.json",
            "[\n{\"id\": \"red\"},\n{\"id\": \"red\"}]".to_owned(),
            "teams.json: line 3: two teams have the id `red`",
        ),
    ] {
        desk.write(&format!("problems/{file}"), &text);
        if file != "contest.yaml" {
            desk.write("problems/contest.yaml", &good);
        }
        host.delete("/admin/sets/none/rules").is(404);
        let faults = table(&host.get("/admin/faults").is(200), &["message"]);
        assert!(faults.contains(cause), "{text}: {faults}");
        assert_eq!(
            [
                server.stranger().get("/problems").is(200),
                server.stranger().page("/api/contests").is(200)
            ],
            [json!([]), json!([])]
        );
    }
}

#[test]
fn no_mishap_to_the_files_thaws_it_or_signs_a_team_out() {
    let mut cup = Cup::started(250);
    let host = cup.server.admin(&cup.desk, "");
    cup.red.result(cup.red.submit("apples", "rust", RIGHT));
    let (frozen, good) = (board(&cup.public), contest_file(cup.start));
    for text in [
        "duration: [",
        "",
        &good.replace("scoreboard_freeze_duration: 1:00:00\n", ""),
        &good.replace("5:00:00", "9:00:00"),
    ] {
        cup.desk.write("problems/contest.yaml", text);
        cup.faults(&host);
        assert_eq!(board(&cup.public), frozen, "{text}");
    }
    cup.desk
        .write("problems/accounts.yaml", cup.desk.read("problems/accounts.yaml") + "# Touched.\n");
    assert_eq!(cup.faults(&host), "");
    for name in ["contest.yaml", "teams.json", "accounts.yaml", "problems.yaml"] {
        std::fs::remove_file(cup.desk.path("problems").join(name)).unwrap();
    }
    cup.restart("");
    assert!(
        cup.faults(&host.at(&cup.server))
            .contains("contest.yaml: it is gone, so its last rules hold")
    );
    assert_eq!(board(&cup.public), frozen);
    assert_eq!(get(&cup.red, "/account")["team_id"], "red");
}

#[test]
fn a_files_password_is_stored_hashed_and_takes_over_no_account() {
    let cup = Cup::started(5);
    let host = cup.server.admin(&cup.desk, "");
    let accounts = "- {username: red, password: 0042, type: team, team_id: red}\n- {username: host, password: new secret, type: team, team_id: blue}";
    cup.desk.write("problems/accounts.yaml", accounts);
    assert!(cup.faults(&host).contains("the name `host` is taken"));
    let status = |name, password| {
        cup.public.post("/tokens", json!({ "name": name, "password": password })).status
    };
    assert_eq!(
        [status("red", "0042"), status("red", PASSWORD), status("host", "new secret")],
        [200, 401, 401]
    );
    cup.jury.page("/contests/cup/jury").is(403);
    for file in std::fs::read_dir(cup.desk.path("gridjudge-data"))
        .unwrap()
        .flatten()
        .filter(|file| file.path().is_file())
    {
        let stored = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
        assert!(!stored.contains(PASSWORD) && !stored.contains("new secret"), "{file:?}");
    }
}

#[test]
fn a_published_archive_runs_unchanged() {
    let desk = Desk::empty();
    ["zebra", "aardvark", "spare"]
        .iter()
        .for_each(|name| add_problem(&desk, &format!("problems/{name}")));
    let contest = "name: Past Finals\nshort-name: cup\nstart-time: 2019-11-17T10:00:00+01:00\nduration: 5:00:00\n\
                   scoreboard-freeze-length: 1:00:00\npenalty-time: 20\ntestsession: False\n";
    desk.write("problems/contest.yaml", contest).write("problems/solutions/slides.tex", "");
    desk.write("problems/problems.yaml", "- id: zebra\n  label: A\n  rgb: '#FFFFFF'\n  time_limit: 3.5\n- id: aardvark\n  label: B\n");
    let server = Server::start(&desk, "--workers 0");
    let guest = server.register("guest");
    assert_eq!(table(&get(&guest, "/problems"), &["id", "label"]), "zebra A|aardvark B");
    assert_eq!(get(&guest, "/problems/zebra")["time_limit"], 3.5);
    desk.write("problems/problems.yaml", desk.read("problems/problems.yaml").replace("3.5", "7"));
    eventually("the new limit", || {
        (get(&guest, "/problems/zebra")["time_limit"] == 7.0).then_some(())
    });
    guest.submit("zebra", "rust", RIGHT);
    guest.get("/problems/spare").is(404);
    assert_eq!(get(&guest, "/submissions"), json!([]));
    assert!(guest.page("/contests/cup/statements").text.contains("Problem B: aardvark"));
    let samples = guest.page("/contests/cup/samples.zip").text;
    assert!(
        samples.contains("A/1.in") && samples.contains("B/1.ans") && !samples.contains("secret"),
        "{samples}"
    );
}
