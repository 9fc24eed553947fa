use serde_json::json;

use crate::site::{RIGHT, WRONG, add_problem, desk, leaders, table};
use crate::support::site::{Client, Server, eventually};
use crate::support::{Desk, zipped};

fn await_problems(client: &Client, names: &str) {
    eventually(names, || {
        (table(&client.get("/problems").is(200), &["problem"]) == names).then_some(())
    });
}

pub fn await_fault(host: &Client, cause: &str) {
    eventually(cause, || host.get("/admin/faults").text.contains(cause).then_some(()));
}

#[test]
fn sets_have_a_title_an_order_and_times() {
    let desk = desk();
    ["b10", "b9", "past/old", "future/new"]
        .iter()
        .for_each(|name| add_problem(&desk, &format!("problems/{name}")));
    desk.write("problems/set.yaml", "\u{feff}title: Club\r\norder: [b10, past]\r\n");
    desk.write("problems/past/set.yaml", "closes: 2001-01-01")
        .write("problems/future/set.yaml", "opens: 2999-01-01 9:00");
    let server = Server::start(&desk, "");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    assert_eq!(
        table(&ann.get("/problems").is(200), &["problem", "set"]),
        "b10 main|add main|b9 main|old past"
    );
    assert_eq!(table(&host.get("/sets").is(200), &["title"]), "Club|past|future");
    let program = json!({ "language": "rust", "source": RIGHT });
    ann.post("/problems/old/submissions", program.clone())
        .is_refused(403, "closed at the end of 2001-01-01");
    ann.post("/problems/new/submissions", program).is_refused(404, "there is no problem");

    assert_eq!(host.result(host.submit("new", "rust", RIGHT))["verdict"], "AC");
    desk.write("problems/future/set.yaml", "opens: 2001-01-01");
    await_problems(&ann, "b10|add|b9|old|new");
    assert_eq!(leaders(&ann, "/problems/new/leaderboard"), "");
}

#[test]
fn what_is_broken_is_reported_and_the_rest_goes_on() {
    let desk = desk();
    desk.write("problems/half/1.in", "1 2").write("problems/exam/set.yaml", "opens: next week");
    add_problem(&desk, "problems/exam/final");
    let server = Server::start(&desk, "");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    await_fault(&host, "has no answer file");
    await_fault(&host, "`opens` takes a time such as");
    await_problems(&ann, "add");

    desk.write("problems/half/1.ans", "3")
        .write("problems/zipped.zip", zipped(&[("z/1.in", b"1 1"), ("z/1.ans", b"2")]));
    await_problems(&ann, "add|half|zipped");
    desk.write("problems/add/gridjudge.yaml", "time_limt: 1");
    await_fault(&host, "did you mean `time_limit`");
    for problem in ["add", "zipped"] {
        assert_eq!(ann.result(ann.submit(problem, "rust", RIGHT))["verdict"], "AC");
    }
    host.post("/admin/problems/add/rejudges", json!({})).is_refused(409, "mend the problem first");
    std::fs::remove_file(desk.path("problems/zipped.zip")).unwrap();
    await_fault(&host, "it is gone, and its results stay");
    host.send("DELETE", "/api/v1/admin/problems/zipped", &[], &[]).is(204);
    await_problems(&ann, "add|half");
    assert_eq!(
        table(&ann.get("/submissions").is(200), &["problem", "verdict"]),
        "zipped AC|add AC"
    );
    ann.page("/submissions/2").is(200);
    desk.run("serve problems/exam/final/data/none").is_refused("none");
}

#[test]
fn a_rejudge_shows_what_changed_and_the_leaderboard_follows() {
    let desk = desk();
    let server = Server::start(&desk, "");
    let (host, [ann, bo]) =
        (server.admin(&desk, ""), ["ann", "bo"].map(|name| server.register(name)));
    let ids = [ann.submit("add", "rust", WRONG), bo.submit("add", "rust", RIGHT)];
    let before = ids.map(|id| host.result(id)["problem_version"].clone());
    assert_eq!(leaders(&ann, "/problems/add/leaderboard"), "bo 100.0|ann 50.0");

    desk.write("problems/add/data/secret/2.in", "2 2").write("problems/add/data/secret/2.ans", "4");
    let rejudge = host.post("/admin/problems/add/rejudges", json!({})).is(202);
    assert!(before[0] == before[1] && before[0] != rejudge["problem_version"]);
    assert_eq!(
        ids.map(|id| host.result(id)["problem_version"].clone()),
        [(); 2].map(|()| rejudge["problem_version"].clone())
    );
    let path = format!("/admin/rejudges/{}", rejudge["id"]);
    assert_eq!(
        table(&json!([host.get(&path).is(200)]), &["submissions", "judged", "changed"]),
        "2 2 1"
    );
    assert_eq!(
        table(
            &host.get(&format!("{path}/changes")).is(200),
            &["user", "old_verdict", "new_verdict"]
        ),
        "ann WA AC"
    );
    assert_eq!(leaders(&ann, "/sets/main/leaderboard"), "ann 100.0|bo 100.0");
}

#[test]
fn a_problem_that_holds_the_sites_data_keeps_its_version() {
    let desk = Desk::empty();
    desk.cases(".", &[("1 2", "3")]);
    let mut command =
        desk.command(crate::support::BINARY, "serve . --workers 0 --listen 127.0.0.1:0");
    let elsewhere = Desk::empty();
    command.env("GRIDJUDGE_CACHE", elsewhere.path("cache"));
    let server = Server::run(&elsewhere, command);
    let host = server.admin(&desk, "");
    let name = host.get("/problems").is(200)[0]["problem"].as_str().unwrap().to_owned();
    let version = || {
        host.post(&format!("/admin/problems/{name}/rejudges"), json!({})).is(202)["problem_version"]
            .clone()
    };
    assert_eq!(version(), version());
}

#[test]
fn no_stray_or_missing_file_merges_problems_or_opens_a_set() {
    let desk = desk();
    desk.cases("problems/sample", &[("1 2", "3")]).write("problems/input.txt", "stray");
    for (folder, file) in [("a", "set.yaml"), ("b", "Set.yml")] {
        add_problem(&desk, &format!("problems/{folder}/{folder}1"));
        desk.write(&format!("problems/{folder}/{file}"), "opens: 2999-01-01")
            .write(&format!("problems/{folder}/try.in"), "stray");
    }
    add_problem(&desk, "problems/a/inner/a2");
    desk.write("problems/a/inner/set.yaml", "title: Inner");
    let server = Server::start(&desk, "--workers 0");
    let (host, stranger) = (server.admin(&desk, ""), server.stranger());
    await_problems(&host, "add|sample|a1|a2|b1");

    desk.write("problems/gridjudge.yaml", "");
    std::fs::remove_file(desk.path("problems/a/set.yaml")).unwrap();
    await_fault(&host, "it is gone, so its last rules hold");
    ["1.in", "1.ans"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path("problems/sample").join(name)).unwrap());
    await_fault(&host, "problems/sample");
    assert_eq!(table(&stranger.get("/problems").is(200), &["problem"]), "add|sample");
    desk.write("problems/a/set.yaml", "version: 1");
    await_problems(&stranger, "add|sample|a1|a2");
}

#[test]
fn a_checker_that_stops_building_leaves_the_last_version_in_service() {
    let desk = desk();
    let checker = "problems/add/output_validators/check.rs";
    desk.write("problems/add/problem.yaml", "validation: custom")
        .write(checker, "fn main() { std::process::exit(42) }");
    let server = Server::start(&desk, "");
    let host = server.admin(&desk, "");
    desk.write(checker, "fn main() { (oops");
    await_fault(&host, checker);
    assert_eq!(host.result(host.submit("add", "rust", RIGHT))["verdict"], "AC");
}

#[test]
fn a_problem_that_cannot_judge_is_reported_at_the_start_and_closed() {
    let desk = desk();
    for name in ["unbuilt", "a/b/c/deep"] {
        add_problem(&desk, &format!("problems/{name}"));
    }
    desk.write("problems/unbuilt/problem.yaml", "validation: custom")
        .write("problems/unbuilt/output_validators/check.rs", "fn main() { (oops");
    desk.write("problems/caseless/problem.md", "Add two numbers.");
    desk.cases("problems/boxes/data/sample", &[("#####\n#@$.#\n#####\n", "1 1\nR\n")]);
    desk.write("problems/boxes/gridjudge.yaml", "checker: sokoban")
        .write("problems/boxes/practice/1.in", "#####\n#$@.#\n#####\n");
    let server = Server::start(&desk, "--workers 0");
    let (host, ann) = (server.admin(&desk, ""), server.register("ann"));
    let faults = host.get("/admin/faults").text;
    for cause in
        ["output_validators/check.rs", "more than 3 folders deep", "it has no cases", "practice/1"]
    {
        assert!(
            faults.contains(cause) && host.page("/admin").text.contains(cause),
            "{cause}: {faults}"
        );
    }
    assert_eq!(table(&ann.get("/problems").is(200), &["problem"]), "add");
}

#[test]
fn a_readme_is_published_only_as_a_stated_statement() {
    let desk = Desk::empty();
    desk.cases("problems/plain", &[("1 2", "3")])
        .write("problems/plain/README.md", "# The trick is zero\n\nThe trick is zero.");
    let server = Server::start(&desk, "--workers 0");
    let shows = |path| server.stranger().page(path).text.contains("The trick is zero");
    assert!(!["/", "/problems/plain", "/api/v1/problems/plain"].into_iter().any(shows));
    desk.write("problems/plain/gridjudge.yaml", "statement: README.md");
    eventually("the statement", || shows("/problems/plain").then_some(()));
}
