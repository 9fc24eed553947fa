//! What a jury does.

use super::*;

#[test]
fn a_ruling_needs_a_reason_and_is_recorded() {
    rulings(Cup::started(60));
}

fn rulings(cup: Cup) {
    let [wrong, right] = [(10, WRONG), (20, RIGHT)]
        .map(|(minute, source)| cup.sent_at(minute, "red", "apples", source));
    let first_row = || board(&cup.public).split('|').next().unwrap().to_owned();
    assert_eq!(first_row(), "1 red 1 0:40 2+0 0+0");
    cup.act("rulings", &format!("submission={wrong}&ruling=AC&reason=+")).is(400);
    cup.act("rulings", &format!("submission={wrong}&ruling=AC&reason=The+statement+allowed+it"))
        .is(303);
    assert_eq!(first_row(), "1 red 1 0:10 1+0 0+0");
    let shown = cup.red.get(&format!("/submissions/{wrong}")).is(200);
    assert_eq!(
        (&shown["verdict"], &shown["reason"]),
        (&json!("AC"), &json!("The statement allowed it"))
    );
    cup.act("rulings", &format!("submission={wrong}&ruling=ignore&reason=Sent+by+mistake")).is(303);
    assert_eq!(first_row(), "1 red 1 0:20 1+0 0+0");
    cup.act("rulings", &format!("submission={wrong}&ruling=none&reason=No+mistake")).is(303);
    assert_eq!(first_row(), "1 red 1 0:40 2+0 0+0");

    assert!(cup.jury.page("/contests/cup/jury/balloons").text.contains("Mark as given"));
    cup.act("balloons", &format!("submission={right}")).is(303);
    assert!(!cup.jury.page("/contests/cup/jury/balloons").text.contains("Mark as given"));
    let page = cup.jury.page("/contests/cup/jury").text;
    for act in [
        "ruled AC on submission 1",
        "ignored submission 1",
        "No mistake",
        "the balloon for A",
        ">juror<",
    ] {
        assert!(page.contains(act), "{act}: {page}");
    }
    cup.jury.get("/admin/users").is(403);
}

#[test]
fn a_rejudge_changes_nothing_until_it_is_applied() {
    rejudges(Cup::started(60));
}

fn rejudges(mut cup: Cup) {
    let id = cup.sent_at(10, "red", "apples", RIGHT);
    let before = board(&cup.public);
    cup.desk.write("problems/apples/data/secret/1.ans", "10\n");
    for (number, applies) in [(1, false), (2, true)] {
        let address = format!("/contests/cup/jury/rejudges/{number}");
        assert_eq!(cup.act("rejudges", "problem=apples").header("location"), address);
        cup.act("rejudges", &format!("submission={id}")).is(409);
        cup.restart("");
        let page = eventually("the rejudge", || {
            Some(cup.jury.page(&address).text).filter(|page| page.contains(">Apply<"))
        });
        assert!(page.contains(">AC<") && page.contains(">WA<"), "{page}");
        assert_eq!(
            (board(&cup.jury), &cup.red.result(id)["verdict"]),
            (before.clone(), &json!("AC"))
        );
        cup.act(&format!("rejudges/{number}"), &format!("applies={applies}")).is(303);
        cup.act(&format!("rejudges/{number}"), "applies=true").is(409);
    }
    assert_eq!(board(&cup.public), "1 blue 0 0:00 0+0 0+0|1 red 0 0:00 1+0 0+0");
    assert_eq!(cup.red.result(id)["verdict"], "WA");
}

#[test]
fn the_jurys_times_outlast_a_restart_and_other_edits() {
    let mut cup = Cup::started(-60);
    cup.act("times", "act=start&time=2001-01-01T10:00&zone=UTC").is(400);
    cup.act("times", "act=start&time=2999-01-01T10:00&zone=UTC").is(303);
    cup.act("times", "act=length&length=5:30").is(303);
    cup.desk.write("problems/contest.yaml", contest_file(cup.start) + "penalty_time: 10\n");
    cup.restart("--workers 0");
    let fields = ["start_time", "duration", "scoreboard_freeze_duration", "penalty_time"];
    assert_eq!(
        table(&json!([get(&cup.public, "")]), &fields),
        "2999-01-01T10:00:00.000Z 5:30:00.000 1:00:00.000 0:10:00.000"
    );
    cup.act("times", "act=start-now").is(303);
    cup.red.submit("apples", "rust", RIGHT);
    cup.act("times", "act=start&time=").is(409);
}

#[test]
fn a_question_is_private_until_it_is_answered_to_everyone() {
    questions(Cup::started(60));
}

fn questions(cup: Cup) {
    let texts = |client| table(&get(client, "/clarifications"), &["text"]);
    form(&cup.red, "/clarifications", "problem=apples&text=Is+<i>n</i>+even?").is(303);
    post(&cup.red, "/clarifications", &json!({ "text": "Psst", "to_team_id": "blue" })).is(403);
    post(&cup.blue, "/clarifications", &json!({ "text": "What?", "reply_to_id": "1" })).is(400);
    post(&cup.public, "/clarifications", &json!({ "text": "Hello" })).is(401);
    post(&cup.red, "/clarifications", &json!({ "text": "x".repeat(10_001) })).is(400);
    form(&cup.jury, "/clarifications", "reply_to=1&to_team=red&text=No+comment.").is(303);
    assert_eq!(
        [&cup.red, &cup.blue, &cup.public].map(texts),
        ["Is <i>n</i> even?|No comment.", "", ""]
    );
    form(&cup.jury, "/clarifications", "reply_to=1&text=Yes.").is(303);
    assert_eq!(
        table(&get(&cup.blue, "/clarifications"), &["text", "problem_id", "reply_to_id"]),
        "> Is <i>n</i> even?\nYes. apples null"
    );
    let page = cup.blue.page("/contests/cup").text;
    assert!(page.contains("Is &#60;i&#62;n") && !page.contains("<i>"), "{page}");
}

#[test]
fn a_spreadsheets_teams_get_slips_that_sign_them_in() {
    slips(Cup::started(60));
}

fn slips(cup: Cup) {
    cup.server.register("taken");
    let upload = |sheet: &str| {
        let body = format!(
            "--cut\r\nContent-Disposition: form-data; name=file; filename=teams.csv\r\n\r\n{sheet}\r\n--cut--"
        );
        cup.jury.send(
            "POST",
            "/contests/cup/jury/teams",
            &[("Content-Type", "multipart/form-data; boundary=cut")],
            body.as_bytes(),
        )
    };
    upload("team,username,password\nGreen,green,secret\nThieves,taken,secret").is(409);
    assert_eq!(get(&cup.public, "/teams").as_array().unwrap().len(), 2);
    let slips = upload("\u{feff}Team;School\r\nGrün;Süd\r\nGru\u{308}n;Süd\r\n").text;
    let [name, password] =
        [1, 2].map(|place| slips.split("<code>").nth(place).unwrap().split('<').next().unwrap());
    let sign_in =
        || cup.public.post("/tokens", json!({ "name": name, "password": password })).status;
    assert_eq!(sign_in(), 200);
    assert_eq!(table(&get(&cup.public, "/teams"), &["name"]), "Red <b>Team</b>|Blue|Grün");
    let again = cup.act("slips", "").text;
    assert!(
        again.contains(name) && !again.contains(password) && !again.contains(PASSWORD),
        "{again}"
    );
    cup.act("slips", "renews=blue").is(200);
    assert_eq!([sign_in(), cup.red.get("/me").status, cup.blue.get("/me").status], [200, 200, 401]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs PostgreSQL"]
fn the_jury_works_alike_on_postgres() {
    use crate::support::services::{Postgres, run_sql};
    let (postgres, start) = (Postgres::start(), minutes_ago(60));
    for (number, test) in [rulings, rejudges, questions, slips].into_iter().enumerate() {
        run_sql(&postgres.url("postgres"), &format!("CREATE DATABASE cup{number}"));
        test(Cup::on(
            cup_desk(start),
            start,
            &format!("--database {}", postgres.url(&format!("cup{number}"))),
        ));
    }
}
