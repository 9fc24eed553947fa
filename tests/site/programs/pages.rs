//! What the pages of a result and of the list say.

use serde_json::json;

use crate::site::{RIGHT, WRONG, desk};
use crate::support::Desk;
use crate::support::site::{Client, Server};

#[track_caller]
fn shows(page: &str, words: &str) {
    assert!(page.contains(words), "no `{words}` in {page}");
}

fn result_page(user: &Client, id: i64) -> String {
    user.result(id);
    user.page(&format!("/submissions/{id}")).text
}

#[test]
fn a_result_names_its_place_and_its_limits_and_explains_a_wait() {
    let desk = desk();
    desk.cases("problems/quick", &[("", "1")])
        .write("problems/quick/gridjudge.yaml", "time_limit: 0.2");
    let server = Server::start(&desk, "");
    let [ann, bo] = ["ann", "bo"].map(|name| server.register(name));
    shows(&result_page(&ann, ann.submit("add", "rust", RIGHT)), "place 1");
    shows(&result_page(&bo, bo.submit("add", "rust", WRONG)), "place 2");
    let page = result_page(
        &ann,
        ann.submit("quick", "rust", "fn main() { loop { std::thread::park() } }"),
    );
    shows(&page, "0.2 s of CPU time, 1600 ms on the clock");
    shows(&page, "It was asleep, or waiting");
}

#[test]
fn a_case_does_not_show_its_groups_points() {
    let desk = Desk::empty();
    desk.write(
        "problems/p/problem.yaml",
        "problem_format_version: 2023-07-draft\nname: P\ntype: scoring",
    );
    desk.cases("problems/p/data/secret/all", &[("1 2", "3"), ("2 2", "4")]);
    desk.write("problems/p/data/secret/all/test_group.yaml", "max_score: 37");
    desk.cases("problems/p/data/secret/each", &[("1 2", "3"), ("2 2", "4"), ("2 3", "5")]);
    desk.write(
        "problems/p/data/secret/each/test_group.yaml",
        "max_score: 63\nscore_aggregation: sum",
    );
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let page = result_page(&ann, ann.submit("p", "rust", RIGHT));
    assert_eq!(
        ["<b>37</b>", ">37</td>", ">21</td>"].map(|cell| page.matches(cell).count()),
        [1, 0, 3],
        "{page}"
    );
}

#[test]
fn a_wrong_game_is_replayed() {
    let desk = Desk::empty();
    desk.cases("problems/boxes/data/sample", &[("######\n#@$ .#\n######\n", "2 2\nRR\n")]);
    desk.write("problems/boxes/gridjudge.yaml", "checker: sokoban");
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    let game =
        ann.post("/problems/boxes/solutions", json!({ "case": "sample/1", "moves": "R" })).is(200);
    shows(&result_page(&ann, game["id"].as_i64().unwrap()), "class=\"player");
}

#[test]
fn the_list_leads_back_and_tells_an_empty_choice_from_no_submissions() {
    let desk = desk();
    crate::site::add_problem(&desk, "problems/more");
    let server = Server::start(&desk, "--workers 0");
    let [ann, bo] = ["ann", "bo"].map(|name| server.register(name));
    for user in [&ann, &bo] {
        (0..51).for_each(|_| _ = user.submit("add", "rust", "x"));
    }
    let host = server.admin(&desk, "");
    let link = |page: &str, relation: &str| {
        let (_, rest) = page.split_once(&format!("rel=\"{relation}\" href=\""))?;
        Some(rest.split('"').next()?.replace("&#38;", "&"))
    };
    let follow = |page: &str, relation| host.page(&link(page, relation).unwrap()).text;
    let first_row = |page: &str| {
        page.split("href=\"/submissions/").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    let first = host.page("/submissions?problem=add").text;
    let third = follow(&follow(&first, "next"), "next");
    let second = follow(&third, "prev");
    let again = follow(&second, "prev");
    assert_eq!([&third, &second, &again].map(|page| first_row(page)), ["2", "52", "102"]);
    assert_eq!((link(&again, "prev"), link(&third, "next")), (None, None));
    shows(&ann.page("/submissions?problem=more").text, "None matches this choice");
}
