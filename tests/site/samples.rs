//! A sample whose real files are hidden behind others.

use crate::site::{SECRET_ANSWER, SECRET_INPUT, WRONG, desk};
use crate::support::site::Server;

#[test]
fn a_sample_shows_and_offers_only_the_files_that_stand_in_for_its_own() {
    let desk = desk();
    for (name, text) in [
        ("1.in", SECRET_INPUT),
        ("1.ans", SECRET_ANSWER),
        ("1.in.statement", "shown input"),
        ("1.in.download", "offered input"),
        ("1.out", "shown output"),
        ("2.in.statement", "only shown"),
        ("2.ans.statement", "never run"),
    ] {
        desk.write(&format!("problems/add/data/sample/{name}"), text);
    }
    let server = Server::start(&desk, "");
    let ann = server.register("ann");
    let samples = ann.get("/problems/add").is(200)["samples"].clone();
    let parts = Vec::from_iter(
        samples.as_array().unwrap().iter().flat_map(|sample| sample["parts"].as_array().unwrap()),
    );
    let texts = Vec::from_iter(parts.iter().map(|part| part["text"].as_str().unwrap()));
    assert_eq!(texts, ["shown input", "shown output", "only shown", "never run"]);
    let files =
        Vec::from_iter(parts.iter().map(|part| ann.page(part["url"].as_str().unwrap()).text));
    assert_eq!(files, ["offered input", "shown output", "only shown", "never run"]);

    let id = ann.submit("add", "rust", WRONG);
    assert_eq!(ann.result(id)["message"], "sample/1: wrong answer");
    for path in [
        "/problems/add",
        "/problems/add/submit",
        &format!("/submissions/{id}"),
        &format!("/api/v1/submissions/{id}"),
    ] {
        let page = ann.page(path).text;
        assert!(!page.contains(SECRET_INPUT) && !page.contains(SECRET_ANSWER), "{path}");
    }
    assert!(ann.page("/problems/add").text.contains("download>1.in</a>"));
}
