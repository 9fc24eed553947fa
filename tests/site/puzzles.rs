use serde_json::{Value, json};

use crate::site::{leaders, table};
use crate::support::Desk;
use crate::support::site::{Client, Server};

fn solve(desk: &Desk, problem: &str, input: &Value) -> String {
    let solver = match problem {
        "klotski" => "klotski",
        "klotski-moves" => "klotski --moves",
        "sokoban" => "sokoban --json",
        _ => "sokoban --json --notation cody",
    };
    let run = desk.pipe(input.as_str().unwrap(), &format!("solve {solver}"));
    match problem {
        "sokoban" => {
            format!("{} {}\n{}", run.each("moves"), run.each("pushes"), run.each("solution"))
        }
        "sokoban-cody" => run.each("solution"),
        _ => run.out,
    }
}

#[test]
fn a_challenge_is_ones_own_stays_until_answered_and_takes_one_attempt() {
    let desk = Desk::empty();
    let server = Server::start(&desk, "--workers 0");
    let [ann, bo] = ["ann", "bo"].map(|name| server.register(name));
    for problem in ["klotski", "klotski-moves", "sokoban", "sokoban-cody"] {
        let path = format!("/problems/{problem}/challenge");
        ann.post(&path, json!({ "answer": "1" })).is_refused(409, "never fetched");
        let first = ann.get(&path).is(200);
        assert_eq!(Vec::from_iter(first.as_object().unwrap().keys()), ["input", "ticket"]);
        ann.post(&path, json!({ "answer": " " })).is_refused(400, "empty");
        assert_eq!(ann.get(&path).is(200), first);
        assert_ne!(bo.get(&path).is(200)["input"], first["input"]);

        let wrong = ann.post(&path, json!({ "answer": "0 0 0" })).is(200);
        assert!(wrong["verdict"] == "WA" && wrong["score"] == 0.0, "{wrong}");
        ann.post(&path, json!({ "answer": wrong["expected"].as_str().unwrap() }))
            .is_refused(409, "answered already");
        let second = ann.get(&path).is(200);
        assert_ne!(second["input"], first["input"]);
        ann.post(&path, json!({ "answer": wrong["expected"], "ticket": first["ticket"] }))
            .is_refused(409, "answered already");

        let answer = solve(&desk, problem, &second["input"]).replace('\n', "\r\n");
        let right = ann.post(&path, json!({ "answer": answer })).is(200);
        assert!(
            right["verdict"] == "AC"
                && right["message"].is_string()
                && right.get("expected").is_none(),
            "{right}"
        );
        assert_eq!(
            leaders(&bo, &format!("/problems/{problem}/leaderboard?kind=challenges")),
            "ann 100.0"
        );
        assert_eq!(leaders(&bo, &format!("/problems/{problem}/leaderboard")), "");
    }
    ann.get("/problems/guess/challenge").is_refused(404, "has no challenge");
}

#[test]
fn a_game_is_replayed_and_a_hinted_one_earns_no_place() {
    let desk = Desk::empty();
    let server = Server::start(&desk, "--workers 0");
    let [ann, bo, cy] = ["ann", "bo", "cy"].map(|name| server.register(name));
    let play = |user: &Client, case: &str, moves: &str| {
        user.post("/problems/sokoban/solutions", json!({ "case": case, "moves": moves }))
    };
    let facts = |played: Value| table(&json!([played]), &["verdict", "score", "cost", "hinted"]);
    assert_eq!(facts(play(&ann, "sample/1", "l").is(200)), "WA 0.0 null false");
    assert_eq!(facts(play(&ann, "sample/1", "lrR").is(200)), "AC 50.0 4 false");
    assert_eq!(facts(play(&bo, "sample/1", "R").is(200)), "AC 100.0 2 false");
    assert_eq!(
        cy.post("/problems/sokoban/hints", json!({ "case": "sample/1", "moves": "" })).is(200)["path"],
        "R"
    );
    assert_eq!(facts(play(&cy, "sample/1", "R").is(200)), "AC 100.0 2 true");
    let board = ann.get("/problems/sokoban/leaderboard?kind=games").is(200);
    assert_eq!(
        table(&board, &["user", "score", "moves", "pushes", "cost"]),
        "bo 100.0 1 1 2|ann 50.0 3 1 4"
    );

    for case in ["secret/01", "../data/secret/01", "01"] {
        play(&ann, case, "R").is_refused(404, "no sample or practice board");
        ann.post("/problems/sokoban/hints", json!({ "case": case, "moves": "" })).is(404);
    }
    assert!(!ann.get("/problems/sokoban/boards").text.contains("secret"));

    let input = std::fs::read_to_string(crate::support::in_repository(
        "problems/klotski-moves/practice/01.in",
    ))
    .unwrap();
    let game =
        json!({ "case": "practice/01", "moves": solve(&desk, "klotski-moves", &json!(input)) });
    assert_eq!(ann.post("/problems/klotski-moves/solutions", game).is(200)["verdict"], "AC");
    assert_eq!(leaders(&ann, "/sets/main/leaderboard?kind=games"), "ann 150.0|bo 100.0");
    ann.get("/sets/main/leaderboard?kind=runs").is_refused(400, "programs, games or challenges");
}

#[test]
fn a_hint_that_tells_nothing_costs_nothing_and_a_game_counts_only_for_its_player() {
    let desk = Desk::empty();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    let send = |what: &str, case: &str, moves: &str, user: &str| {
        let game = json!({ "case": case, "moves": moves, "user": user });
        ann.post(&format!("/problems/sokoban/{what}"), game)
    };
    for what in ["hints", "solutions"] {
        send(what, "sample/1", "", "bo").is_refused(409, "under another name");
    }
    assert_eq!(ann.get("/submissions").is(200), json!([]));

    assert_eq!(send("hints", "sample/1", "R", "ann").is(200)["status"], "solved");
    assert_eq!(send("solutions", "sample/1", "R", "ann").is(200)["hinted"], false);
    assert_eq!(send("hints", "practice/01", "ldR", "ann").is(200)["status"], "hopeless");
    assert_eq!(send("solutions", "practice/01", "l", "ann").is(200)["hinted"], true);
}
