mod files;
mod live;
mod pages;

use serde_json::json;

use crate::site::{OBEDIENT, RIGHT, SECRET_ANSWER, SECRET_INPUT, WRONG, desk, leaders, table};
use crate::support::site::{Server, eventually};

#[test]
fn every_verdict_is_the_one_that_grade_gives() {
    let desk = desk();
    let orders = [
        ("say 1", "1"),
        ("say 1", "2"),
        ("fail 1", "1"),
        ("spin", "1"),
        ("grow", "1"),
        ("flood", "1"),
    ];
    desk.cases("problems/all", &orders)
        .write("problems/all/gridjudge.yaml", "time_limit: 1\nmemory_limit: 64");
    desk.write("all.rs", OBEDIENT);
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let result = ann.result(ann.submit(
        "all",
        "rust",
        &format!("\u{feff}{}", OBEDIENT.replace('\n', "\r\n")),
    ));
    let graded = desk.run("grade all all.rs --json").json().remove(0);
    assert_eq!(table(&result["cases"], &["verdict"]), "AC|WA|RTE|TLE|MLE|OLE");
    assert_eq!(
        table(&result["cases"], &["name", "verdict", "score"]),
        table(&graded["cases"], &["name", "verdict", "score"])
    );
    for field in ["problem", "language", "verdict", "score", "isolation", "limits"] {
        assert_eq!(result[field], graded[field], "{field}");
    }
    assert_eq!(result["source"], OBEDIENT);

    let broken = ann.result(ann.submit("add", "rust", "fn main() { <script> }"));
    assert!(
        broken["verdict"] == "CE" && broken["detail"].as_str().unwrap().contains("<script>"),
        "{broken}"
    );
    assert!(!ann.page(&format!("/submissions/{}", broken["id"])).text.contains("<script> }"));
    let send = |language, source| {
        ann.post("/problems/add/submissions", json!({ "language": language, "source": source }))
    };
    send("rsut", RIGHT).is_refused(400, "did you mean `rust`");
    send("rust", " \n").is_refused(400, "empty");
    send("rust", "\u{7f}ELF\0").is_refused(400, "not text");
}

#[test]
fn a_set_decides_what_a_failed_secret_case_shows() {
    let desk = desk();
    let server = Server::start(&desk, "");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    let tattler =
        "fn main() { panic!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    let ids = [WRONG, tattler].map(|source| ann.submit("add", "rust", source));
    assert_eq!(
        ids.map(|id| ann.result(id)["message"].clone()),
        ["secret/2: wrong answer", "sample/1: exited with status 101"]
    );
    assert!(ann.result(ids[1])["cases"][0]["detail"].as_str().unwrap().contains("1 2"));
    let shown = |client: &crate::support::site::Client| {
        let paths = ["/api/v1/submissions/ID", "/submissions/ID", "/submissions/ID/result"];
        let pages = ids.iter().flat_map(|id| {
            paths.map(|path| client.page(&path.replace("ID", &id.to_string())).text)
        });
        let all = String::from_iter(pages);
        [all.contains(SECRET_ANSWER), all.contains(SECRET_INPUT)]
    };
    assert_eq!((shown(&ann), shown(&host)), ([false, false], [true, true]));
    for (reveal, expected) in [("message", [true, false]), ("all", [true, true])] {
        desk.write("problems/set.yaml", format!("reveal: {reveal}"));
        eventually("the set", || (ann.get("/sets").is(200)[0]["reveal"] == reveal).then_some(()));
        assert_eq!(shown(&ann), expected, "{reveal}");
    }
}

#[test]
fn a_judge_error_is_explained_to_the_host_alone_and_counts_for_nothing() {
    let desk = desk();
    desk.write("problems/add/problem.yaml", "validation: custom")
        .write("problems/set.yaml", "reveal: all");
    desk.write(
        "problems/add/output_validators/check.rs",
        "fn main() { panic!(\"the key is under the mat\") }",
    );
    let server = Server::start(&desk, "");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    let id = ann.submit("add", "rust", RIGHT);
    let result = ann.result(id);
    assert!(
        result["verdict"] == "JE"
            && result["score"].is_null()
            && !result.to_string().contains("under the mat"),
        "{result}"
    );
    assert!(host.result(id).to_string().contains("under the mat"));
    assert!(host.page("/admin").text.contains("The judge failed on 1 submission"));
    assert_eq!(ann.get("/problems/add").is(200)["tallies"], json!([]));
}

#[test]
fn a_run_on_ones_own_input_is_no_submission() {
    let desk = desk();
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let run = |input| {
        let receipt = ann.post(
            "/problems/add/runs",
            json!({ "language": "rust", "source": OBEDIENT, "input": input }),
        );
        ann.result(receipt.is(202)["id"].as_i64().unwrap())
    };
    assert_eq!(
        table(&json!([run("chatter hello\r\n")]), &["verdict", "output", "stderr", "score"]),
        "AC hello\n debugging\n null"
    );
    assert_eq!(table(&json!([run("fail so far")]), &["verdict", "output"]), "RTE so far\n");
    let secret = desk.path("problems/add/data/secret/2.ans");
    assert_eq!(run(&format!("read {}", secret.display()))["verdict"], "RTE");
    assert_eq!(
        (ann.get("/submissions").is(200), leaders(&ann, "/problems/add/leaderboard")),
        (json!([]), String::new())
    );
}

#[test]
fn the_best_score_ranks_and_a_tie_goes_to_the_earlier() {
    let desk = desk();
    crate::site::add_problem(&desk, "problems/more");
    let server = Server::start(&desk, "");
    let [ann, bo, cy] = ["ann", "bo", "cy"].map(|name| server.register(name));
    let sent = [
        (&ann, "add", WRONG),
        (&bo, "add", RIGHT),
        (&ann, "add", RIGHT),
        (&bo, "add", RIGHT),
        (&bo, "add", WRONG),
        (&cy, "add", WRONG),
        (&cy, "more", RIGHT),
    ];
    for (user, problem, source) in sent {
        user.result(user.submit(problem, "rust", source));
    }
    let stranger = server.stranger();
    assert_eq!(leaders(&stranger, "/problems/add/leaderboard"), "bo 100.0|ann 100.0|cy 50.0");
    assert_eq!(leaders(&stranger, "/sets/main/leaderboard"), "cy 150.0|bo 100.0|ann 100.0");
    assert_eq!(
        table(&stranger.get("/problems/add/leaderboard?limit=2&page=2").is(200), &["rank", "user"]),
        "3 cy"
    );
    let problem = stranger.get("/problems/add").is(200);
    assert_eq!(table(&problem["tallies"], &["tries", "solutions", "solvers"]), "6 3 2");
    assert_eq!(table(&problem["recent_solvers"], &["user"]), "ann|bo");
    let grades = server.admin(&desk, "").get("/admin/sets/main/grades").text.replace('"', "");
    assert_eq!(
        grades,
        "\u{feff}user,name,id,add,more,total\r\nann,,,100,0,100\r\nbo,,,100,0,100\r\ncy,,,50,100,150\r\n"
    );
}

#[test]
fn what_was_acknowledged_gets_one_result_through_kill_9() {
    let desk = desk();
    let mut server = Server::start(&desk, "");
    let (ann, mut sent) = (server.register("ann"), Vec::new());
    for round in 0..4 {
        for (source, verdict) in [(RIGHT, "AC"), (WRONG, "WA")] {
            sent.push((
                ann.at(&server).submit("add", "rust", &format!("{source}// {round}")),
                verdict,
            ));
        }
        let is_under_way = || ann.at(&server).get("/submissions").text.contains("\"judging\"");
        eventually("a job", || {
            (is_under_way() || !ann.at(&server).get("/submissions").text.contains("queued"))
                .then_some(())
        });
        drop(server);
        server = Server::start(&desk, "");
    }
    let ann = ann.at(&server);
    sent.iter().for_each(|(id, verdict)| assert_eq!(ann.result(*id)["verdict"], *verdict));
    assert_eq!(table(&ann.get("/problems/add").is(200)["tallies"], &["tries", "solutions"]), "8 4");
}

#[test]
fn deleting_the_cache_under_a_running_site_costs_nothing() {
    let desk = crate::site::Desk::empty();
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    assert_eq!(
        table(&ann.get("/problems?limit=4").is(200), &["problem"]),
        "sum|average|guess|klotski"
    );
    assert_eq!(ann.result(ann.submit("sum", "rust", RIGHT))["verdict"], "AC");
    std::fs::rename(desk.path("cache"), desk.path("bin")).unwrap();
    assert_eq!(ann.result(ann.submit("sum", "rust", RIGHT))["verdict"], "AC");
}

#[test]
#[ignore = "needs every language's toolchain"]
fn every_language_and_a_cody_function_pass() {
    let desk = crate::site::Desk::empty();
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let files = [
        ("c", "sum.c"),
        ("cpp", "sum.cpp"),
        ("python", "sum.py"),
        ("java", "Sum.java"),
        ("javascript", "sum.js"),
        ("octave", "sum.m"),
    ];
    let programs = files.map(|(language, file)| ("sum", language, file));
    for (problem, language, file) in programs
        .into_iter()
        .chain([("guess", "python", "halving.py"), ("sokoban-cody", "octave", "solve_sokoban.m")])
    {
        let path = crate::support::in_repository(&format!(
            "problems/{problem}/submissions/accepted/{file}"
        ));
        let result =
            ann.result(ann.submit(problem, language, &std::fs::read_to_string(path).unwrap()));
        assert_eq!(result["verdict"], "AC", "{result}");
    }
}
