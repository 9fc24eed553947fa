//! From the first submission to the virtual run.

use super::*;

#[test]
fn the_scoreboard_follows_the_icpc_rules_through_freeze_restart_and_thaw() {
    let mut cup = Cup::started(250);
    for (minute, team, problem, source) in [
        (5, "red", "apples", BROKEN),
        (10, "red", "apples", WRONG),
        (30, "red", "apples", RIGHT),
        (35, "red", "apples", WRONG),
        (40, "blue", "apples", RIGHT),
        (50, "blue", "berries", WRONG),
    ] {
        cup.sent_at(minute, team, problem, source);
    }
    cup.red.result(cup.red.submit("berries", "rust", RIGHT));
    let frozen = "1 blue 1 0:40 1+0 1+0|2 red 1 0:50 3+0 0+1";
    let whole = board(&cup.jury);
    assert!(
        whole.starts_with("1 red 2 5:0") && whole.ends_with("3+0 1+0|2 blue 1 0:40 1+0 1+0"),
        "{whole}"
    );
    assert_eq!(board(&cup.public), frozen);
    let page = cup.public.page("/contests/cup/scoreboard").text;
    assert!(
        page.contains("Red &#60;b&#62;Team")
            && page.contains("North Campus · Schools")
            && page.contains("Frozen since 4:00:00"),
        "{page}"
    );

    cup.act("times", "act=thaw").is(409);
    cup.end();
    cup.restart("");
    assert_eq!(board(&cup.public), frozen);
    cup.red
        .post("/problems/apples/submissions", json!({ "language": "rust", "source": RIGHT }))
        .is_refused(403, "has ended");
    let order = |step| {
        let page = cup.jury.page(&format!("/contests/cup/jury/reveal?step={step}")).text;
        (
            page.find("data-team=\"red\"") < page.find("data-team=\"blue\""),
            page.contains("Publish the results"),
        )
    };
    assert_eq!([order(0), order(1)], [(false, false), (true, true)]);
    assert_eq!(board(&cup.public), frozen);

    cup.act("times", "act=thaw").is(303);
    assert_eq!(board(&cup.public), whole);
    let csv = cup.jury.page("/contests/cup/jury/results.csv").text.replace('"', "");
    assert!(
        csv.contains("1,red,Red <b>Team</b>,North Campus,Schools,2,")
            && csv.contains("2,blue,Blue,,,1,40,1 at 40,1 unsolved"),
        "{csv}"
    );

    let guest = cup.server.register("guest");
    cup.blue.result(cup.blue.submit("berries", "rust", RIGHT));
    form(&guest, "/virtual", "").is(303);
    guest.result(guest.submit("apples", "rust", RIGHT));
    let page = guest.page("/contests/cup/scoreboard").text;
    assert!(page.contains("guest (virtual)") && page.matches("data-label=").count() == 1, "{page}");
    assert_eq!(board(&cup.public), whole);
    assert!(!cup.public.page("/contests/cup/scoreboard").text.contains("guest"));
}

#[test]
fn a_team_learns_its_verdict_and_not_how_near_it_came() {
    let cup = Cup::started(10);
    let id = cup.red.submit("apples", "rust", WRONG);
    let (own, whole) = (cup.red.result(id), cup.jury.result(id));
    assert_eq!(
        (&own["verdict"], &own["score"], &own["cases"], &own["message"]),
        (&json!("WA"), &Value::Null, &json!([]), &json!(""))
    );
    assert_eq!(cup.red.get("/submissions").is(200)[0]["score"], Value::Null);
    assert_eq!(table(&whole["cases"], &["verdict"]), "AC|AC|WA");
    let failing = cup.red.result(cup.red.submit("apples", "rust", "fn main() {}"));
    assert_eq!(table(&failing["cases"], &["name", "verdict"]), "sample/1 WA");
}

#[test]
fn a_submission_counts_when_it_was_sent_and_is_judged_before_practice() {
    let start = minutes_ago(20);
    let desk = Desk::empty();
    std::fs::create_dir(desk.path("problems")).unwrap();
    std::fs::rename(cup_desk(start).path("problems"), desk.path("problems/cup")).unwrap();
    add_problem(&desk, "problems/drill");
    let mut cup = Cup::on(desk, start, "--workers 0");
    let drills = [(); 3].map(|()| cup.blue.submit("drill", "rust", RIGHT));
    let entry = cup.red.submit("apples", "rust", RIGHT);
    let sent = get(&cup.red, "/submissions")[0]["contest_time"].as_str().unwrap()[..4].to_owned();
    assert_eq!(board(&cup.public), "1 blue 0 0:00 0+0 0+0|1 red 0 0:00 0+1 0+0");
    cup.end();
    cup.restart("--workers 1");
    drills.iter().for_each(|id| drop(cup.blue.result(*id)));
    assert_eq!(board(&cup.public), format!("1 red 1 {sent} 1+0 0+0|2 blue 0 0:00 0+0 0+0"));
    let log = cup.desk.read("log");
    let first = log.lines().find(|line| line.contains("\"judged\"")).unwrap();
    assert!(first.contains("apples") && first.contains(&entry.to_string()), "{log}");
}

#[test]
fn a_contest_by_points_adds_up_the_best_of_each_group() {
    let start = minutes_ago(20);
    let desk = cup_desk(start);
    std::fs::remove_dir_all(desk.path("problems/apples/data")).unwrap();
    desk.write("problems/contest.yaml", contest_file(start) + "scoreboard_type: score\n");
    desk.write(
        "problems/apples/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nname: Apples\nlimits: {time_limit: 5}",
    );
    for (group, points, case) in [("small", 30, ("1\n", "1\n")), ("large", 70, ("2\n", "2\n"))] {
        desk.cases(&format!("problems/apples/data/secret/{group}"), &[case]);
        desk.write(
            &format!("problems/apples/data/secret/{group}/test_group.yaml"),
            format!("max_score: {points}"),
        );
    }
    let cup = Cup::on(desk, start, "");
    let prints = |number| format!("fn main() {{ println!(\"{number}\") }}");
    cup.sent_at(1, "red", "apples", &prints(1));
    cup.sent_at(2, "blue", "apples", &prints(2));
    assert_eq!(board(&cup.public), "1 blue 70.0 1+0 0+0|2 red 30.0 1+0 0+0");
    cup.sent_at(3, "red", "apples", &prints(2));
    assert_eq!(board(&cup.public), "1 red 100.0 2+0 0+0|2 blue 70.0 1+0 0+0");
}

#[test]
fn people_register_teams_where_none_is_listed() {
    let desk = cup_desk(minutes_ago(1));
    ["teams.json", "accounts.yaml"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path("problems").join(name)).unwrap());
    let server = Server::start(&desk, "--workers 0");
    let [founder, friend, loner] = ["founder", "friend", "loner"].map(|name| server.register(name));
    form(&founder, "/team", "name=Die+Tüftler&organization=Club").is(303);
    form(&friend, "/team", "name=die+tüftler").is(409);
    form(&friend, "/team", "code=guess").is(400);
    let page = founder.page("/contests/cup").text;
    form(
        &friend,
        "/team",
        &format!("code={}", page.split("<code>").nth(1).unwrap().split('<').next().unwrap()),
    )
    .is(303);
    let id = friend.submit("apples", "rust", RIGHT);
    loner.submit("apples", "rust", RIGHT);
    assert_eq!(table(&get(&loner, "/teams"), &["name"]), "Die Tüftler|loner");
    founder.get(&format!("/submissions/{id}")).is(200);
    loner.get(&format!("/submissions/{id}")).is(404);

    let closed = Cup::started(1);
    closed
        .server
        .register("late")
        .post("/problems/apples/submissions", json!({ "language": "rust", "source": RIGHT }))
        .is_refused(403, "no team");
}

#[test]
fn another_judges_teams_appear_minute_by_minute() {
    let start = minutes_ago(45);
    let desk = cup_desk(start);
    let mut events = vec![
        json!({ "type": "contest", "data": { "id": "past", "duration": "5:00:00" } }),
        json!({ "type": "problems", "data": [{ "id": "17", "label": "A" }, { "id": "18", "label": "B" }] }),
        json!({ "type": "teams", "data": [{ "id": "red", "name": "Veterans" }] }),
    ];
    for (id, problem, time) in [("1", "17", "0:31:00"), ("2", "18", "2:02:00")] {
        events.push(json!({ "type": "submissions", "id": id, "data": { "id": id, "team_id": "red", "problem_id": problem, "contest_time": time } }));
        events.push(json!({ "type": "judgements", "id": id, "data": { "id": id, "submission_id": id, "judgement_type_id": "AC" } }));
    }
    desk.write(
        "problems/event-feed.ndjson",
        String::from_iter(events.iter().map(|event| format!("{event}\n"))),
    );
    let cup = Cup::on(desk, start, "--workers 0");
    let page = cup.public.page("/contests/cup/scoreboard").text;
    assert!(
        page.contains("Veterans")
            && page.contains(r#"data-label="A">31<"#)
            && !page.contains(r#"data-label="B""#),
        "{page}"
    );
    assert_eq!(board(&cup.public), "1 blue 0 0:00 0+0 0+0|1 red 0 0:00 0+0 0+0");
}
