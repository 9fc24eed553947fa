//! Every route, as a stranger, as another user and as an administrator. The API's routes come from
//! its OpenAPI document, and the pages' from their router's source, so a new one must be listed here.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::Desk;
use crate::support::site::{Client, PASSWORD, Reply, Server};

/// A route, and the statuses for the three. `{id}` is a submission of a fourth user.
const EXPECTED: &str = "
    POST   /api/v1/users                                201 201 201
    POST   /api/v1/tokens                               200 200 200
    GET    /api/v1/me                                   401 200 200
    PUT    /api/v1/me/password                          401 403 403
    GET    /api/v1/languages                            200 200 200
    GET    /api/v1/sets                                 200 200 200
    GET    /api/v1/sets/{set}/leaderboard               200 200 200
    GET    /api/v1/problems                             200 200 200
    GET    /api/v1/problems/{problem}                   200 200 200
    GET    /api/v1/problems/{problem}/leaderboard       200 200 200
    POST   /api/v1/problems/{problem}/submissions       401 202 202
    POST   /api/v1/problems/{problem}/runs              401 202 202
    GET    /api/v1/problems/{problem}/challenge         401 200 200
    POST   /api/v1/problems/{problem}/challenge         401 200 200
    GET    /api/v1/problems/{problem}/boards            200 200 200
    GET    /api/v1/problems/{problem}/boards/{case}     200 200 200
    POST   /api/v1/problems/{problem}/solutions         401 200 200
    POST   /api/v1/problems/{problem}/hints             401 200 200
    GET    /api/v1/submissions                          401 200 200
    GET    /api/v1/submissions/{id}                     401 404 200
    GET    /api/v1/submissions/{id}/files/{file}        401 404 200
    GET    /api/v1/events                               401 400 400
    GET    /api/v1/admin/users                          401 403 200
    POST   /api/v1/admin/users                          401 403 201
    PATCH  /api/v1/admin/users/{name}                   401 403 200
    POST   /api/v1/admin/users/{name}/merge             401 403 400
    POST   /api/v1/admin/users/{name}/password          401 403 200
    POST   /api/v1/admin/class-list                     401 403 200
    GET    /api/v1/admin/registration                   401 403 200
    PUT    /api/v1/admin/registration                   401 403 200
    GET    /api/v1/admin/sets/{set}/grades              401 403 200
    PUT    /api/v1/admin/sets/{set}/extensions/{user}   401 403 200
    GET    /api/v1/admin/sets/{set}/extensions          401 403 200
    DELETE /api/v1/admin/sets/{set}/extensions/{user}   401 403 204
    PUT    /api/v1/admin/sets/{set}/group-extensions/{group} 401 403 404
    DELETE /api/v1/admin/sets/{set}/group-extensions/{group} 401 403 204
    PUT    /api/v1/admin/sets/{set}/adjustments/{user}/{problem} 401 403 204
    GET    /api/v1/admin/problems/{problem}/similar     401 403 200
    GET    /api/v1/admin/faults                         401 403 200
    DELETE /api/v1/admin/problems/{problem}             401 403 409
    PUT    /api/v1/admin/problems/{problem}/successor   401 403 409
    DELETE /api/v1/admin/sets/{set}/rules               401 403 409
    POST   /api/v1/admin/problems/{problem}/rejudges    401 403 202
    GET    /api/v1/admin/rejudges/{id}                  401 403 200
    GET    /api/v1/admin/rejudges/{id}/changes          401 403 200
    GET    /api/v1/admin/queue                          401 403 200
    GET    /                                            200 200 200
    GET    /help                                        200 200 200
    GET    /problems                                    303 303 303
    GET    /problems/{problem}                          200 200 200
    GET    /problems/{problem}/files/{*name}            200 200 200
    GET    /problems/{problem}/submit                   303 200 200
    POST   /problems/{problem}/submit                   401 303 303
    GET    /problems/{problem}/challenge                303 200 200
    GET    /problems/{problem}/challenge/input          303 200 200
    POST   /problems/{problem}/challenge                401 303 303
    GET    /problems/{problem}/play                     200 200 200
    GET    /problems/{problem}/play/{*case}             200 200 200
    GET    /problems/{problem}/leaderboard              200 200 200
    GET    /leaderboard                                 200 200 200
    GET    /submissions                                 303 200 200
    GET    /submissions/{id}                            303 404 200
    GET    /submissions/{id}/result                     303 404 200
    GET    /team/submission/{id}                        303 303 303
    GET    /login                                       200 200 200
    POST   /login                                       303 303 303
    GET    /register                                    200 200 200
    POST   /register                                    409 409 409
    GET    /account                                     303 200 200
    POST   /account                                     401 403 403
    POST   /account/tokens                              401 200 200
    POST   /account/revocations                         401 303 303
    GET    /admin                                       303 403 200
    GET    /admin/queue                                 303 403 200
    GET    /admin/problems/{problem}                    303 403 200
    GET    /admin/sets/{set}                            303 403 200
    GET    /admin/problems/{problem}/similar            303 403 200
    GET    /admin/sets/{set}/people/{name}              303 403 200
    POST   /admin/sets/{set}/people/{name}              401 403 303
    POST   /admin/sets/{set}/extensions                 401 403 400
    POST   /admin/sets/{set}/gradebook                  401 403 400
    POST   /admin/retirements                           401 403 409
    POST   /admin/successors                            401 403 409
    POST   /admin/dropped-rules                         401 403 409
    GET    /admin/users                                 303 403 200
    POST   /admin/users                                 401 403 409
    GET    /admin/users/{name}                          303 403 200
    POST   /admin/users/{name}                          401 403 409
    POST   /admin/users/{name}/rights                   401 403 303
    POST   /admin/users/{name}/merge                    401 403 400
    POST   /admin/users/{name}/delete                   401 403 400
    POST   /admin/registration                          401 403 303
    POST   /admin/class-list                            401 403 200
    POST   /admin/class-list/accounts                   401 403 200
    POST   /admin/passwords                             401 403 200
    POST   /admin/rejudges                              401 403 303
    GET    /admin/rejudges/{id}                         303 403 200
    DELETE /api/v1/admin/users/{name}                   401 403 204
    DELETE /api/v1/tokens/current                       401 204 204
    POST   /logout                                      303 303 303";

/// What only the author or the host may see: a source, a secret case, and an unopened problem.
const SECRETS: [&str; 4] = ["owners-own-source", "#@ $   .#", "rRRRR", "exam-question"];

fn rows() -> Vec<(&'static str, &'static str, [u16; 3])> {
    let row = |line: &'static str| {
        let words = Vec::from_iter(line.split_whitespace());
        (words[0], words[1], [2, 3, 4].map(|index| words[index].parse().unwrap()))
    };
    EXPECTED.trim().lines().map(row).collect()
}

fn start(desk: &Desk) -> (Server, [Client; 3]) {
    for folder in ["problems/boxes", "problems/exam/exam-question"] {
        desk.cases(&format!("{folder}/data/sample"), &[("#####\n#@$.#\n#####\n", "1 1\nR\n")]);
        desk.cases(
            &format!("{folder}/data/secret"),
            &[("#########\n#@ $   .#\n#########\n", "5 4\nrRRRR\n")],
        );
        let settings = "checker: sokoban\nreference: builtin:sokoban\nchallenge: builtin:sokoban --cost 5..30 --seed {seed}";
        desk.write(&format!("{folder}/gridjudge.yaml"), settings);
    }
    desk.write("problems/exam/set.yaml", "opens: 2999-01-01");
    let server = Server::start(desk, "--workers 0");
    server.register("owner").submit("boxes", "c", SECRETS[0]);
    server.register("spare");
    let visitors = [server.stranger(), server.register("other"), server.admin(desk, "")];
    (server, visitors)
}

/// Sends a body that the route takes.
fn ask(
    client: &Client,
    method: &str,
    route: &str,
    [problem, set]: [&str; 2],
    extra: &[(&str, &str)],
) -> Reply {
    let values = [
        ("{problem}", problem),
        ("{set}", set),
        ("{id}", "1"),
        ("{file}", "solution"),
        ("{name}", "spare"),
        ("{user}", "spare"),
        ("{group}", "none"),
        ("{case}", "sample%2F1"),
        ("{*case}", "sample/1"),
        ("{*name}", "sample/1.in"),
    ];
    let path =
        values.iter().fold(route.to_owned(), |path, (name, value)| path.replace(name, value));
    let name = if route == "/api/v1/users" {
        uuid::Uuid::new_v4().to_string()
    } else {
        "owner".to_owned()
    };
    let fields = json!({
        "name": name, "password": PASSWORD, "current": "not the password", "new": PASSWORD, "language": "c", "source": "x",
        "input": "", "answer": "x", "case": "sample/1", "moves": "R", "registration": "open",
        "label": "x", "hash": "x", "into": "spare", "problem": problem,
    });
    let pairs =
        || fields.as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap()));
    let part = |name: &str, text: &str| {
        format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n")
    };
    let (list, parts, form) = (
        "name,id\nlisted,1\n",
        "multipart/form-data; boundary=cut",
        "application/x-www-form-urlencoded",
    );
    let (kind, body) = match route {
        "/api/v1/admin/class-list" => ("text/csv", list.to_owned()),
        "/api/v1/admin/users" => ("application/json", json!({ "name": "added" }).to_string()),
        "/api/v1/admin/users/{name}" | "/api/v1/admin/sets/{set}/adjustments/{user}/{problem}" => {
            ("application/json", "{}".to_owned())
        }
        _ if route.starts_with("/api/") && route.contains("extensions/") => {
            ("application/json", json!({ "due": "2999-01-01" }).to_string())
        }
        _ if route.starts_with("/api/") => ("application/json", fields.to_string()),
        "/admin/class-list" | "/admin/class-list/accounts" | "/admin/sets/{set}/gradebook" => {
            (parts, part("file; filename=a.csv", list) + "--cut--")
        }
        _ if route.starts_with("/problems/") => {
            (parts, String::from_iter(pairs().map(|(name, text)| part(name, text))) + "--cut--")
        }
        "/admin/passwords" | "/admin/users/{name}/merge" => (form, "name=spare".to_owned()),
        "/admin/rejudges" | "/admin/retirements" | "/admin/successors" => {
            (form, format!("name={problem}&successor={problem}"))
        }
        "/admin/dropped-rules" => (form, format!("name={set}")),
        _ => (
            form,
            String::from_iter(
                pairs().map(|(name, text)| format!("{name}={}&", text.replace(' ', "+"))),
            ),
        ),
    };
    client.send(method, &path, &[&[("Content-Type", kind)], extra].concat(), body.as_bytes())
}

#[test]
fn the_list_above_holds_every_route() {
    let desk = crate::site::desk();
    let server = Server::start(&desk, "--workers 0");
    let (document, mut routes) = (server.stranger().get("/openapi.json").is(200), BTreeSet::new());
    for (path, item) in document["paths"].as_object().unwrap() {
        routes.extend(
            item.as_object()
                .unwrap()
                .keys()
                .map(|method| format!("{} /api/v1{path}", method.to_uppercase())),
        );
    }
    // The tests of contests ask those pages.
    let pages = gridjudge_server::PAGES.iter().filter(|(_, path)| !path.starts_with("/contests"));
    routes.extend(pages.map(|(method, path)| format!("{} {path}", method.to_uppercase())));
    assert_eq!(routes, rows().iter().map(|(method, path, _)| format!("{method} {path}")).collect());

    let text = document.to_string();
    for name in
        text.split("#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap())
    {
        assert!(document["components"]["schemas"][name].is_object(), "{name}");
    }
}

#[test]
fn each_route_answers_each_visitor_as_it_should_and_keeps_the_secrets() {
    let desk = Desk::empty();
    let (_server, visitors) = start(&desk);
    for (method, route, statuses) in rows() {
        for (index, client) in visitors.iter().enumerate() {
            let reply = ask(client, method, route, ["boxes", "main"], &[]);
            assert_eq!(
                reply.status, statuses[index],
                "{method} {route} for visitor {index}: {}",
                reply.text
            );
            assert!(reply.headers.contains_key("content-security-policy"), "{route}");
            assert_eq!(reply.header("cache-control"), "no-store", "{route}");
            assert!(
                index == 2 || !SECRETS.iter().any(|secret| reply.text.contains(secret)),
                "{route}: {}",
                reply.text
            );
            if route.starts_with("/api/") && reply.status >= 400 {
                assert!(reply.is(reply.status)["error"].is_string(), "{route}");
            }
        }
    }
}

#[test]
fn an_unopened_set_is_as_absent_as_one_that_does_not_exist() {
    let desk = Desk::empty();
    let (_server, [stranger, other, host]) = start(&desk);
    for (method, route, statuses) in
        rows().into_iter().filter(|row| row.1.contains("{problem}") || row.1.contains("{set}"))
    {
        for client in [&stranger, &other] {
            let [hidden, absent] = [["exam-question", "exam"], ["none-question", "none"]]
                .map(|names| ask(client, method, route, names, &[]));
            assert!(hidden.status >= 300 && hidden.status == absent.status, "{method} {route}");
            assert_eq!(hidden.text.replace("exam", "none"), absent.text.replace("exam", "none"));
        }
        assert_eq!(
            ask(&host, method, route, ["exam-question", "exam"], &[]).status,
            statuses[2],
            "{method} {route}"
        );
    }
    for path in ["/leaderboard?set=exam", "/problems/boxes/submit?from=1"] {
        other.page(path).is(404);
    }
    other.get("/submissions?user=owner").is_refused(403, "only administrators");
    assert!(host.get("/submissions/1").text.contains(SECRETS[0]));
    for name in [
        "secret/1.in",
        "secret/1.ans",
        "data/secret/1.ans",
        "sample/../secret/1.ans",
        "..%2Fdata%2Fsecret%2F1.ans",
        "gridjudge.yaml",
    ] {
        other.page(&format!("/problems/boxes/files/{name}")).is(404);
    }
}

#[test]
fn no_other_site_can_make_a_browser_change_anything() {
    let desk = Desk::empty();
    let (server, [_, _, host]) = start(&desk);
    let cookie = format!("gridjudge={}", host.token.as_deref().unwrap());
    for (method, route, _) in rows().into_iter().filter(|row| row.0 != "GET") {
        for sign in [
            ("Sec-Fetch-Site", "cross-site"),
            ("Sec-Fetch-Site", "same-site"),
            ("Origin", "http://example.org"),
            ("Origin", "null"),
        ] {
            let reply = ask(
                &server.stranger(),
                method,
                route,
                ["boxes", "main"],
                &[("Cookie", &cookie), sign],
            );
            assert!(
                reply.status == 403 && reply.text.contains("from another site"),
                "{method} {route}"
            );
        }
    }
    let own = [("Cookie", &*cookie), ("Origin", &server.url)];
    ask(&server.stranger(), "POST", "/admin/rejudges", ["boxes", "main"], &own).is(303);
}

#[test]
fn what_is_no_route_is_refused_in_the_same_form() {
    let desk = crate::site::desk();
    let server = Server::start(&desk, "--workers 0");
    let ann = server.register("ann");
    ann.get("/nothing").is_refused(404, "openapi.json");
    ann.get("/users").is_refused(405, "method");
    ann.get("/submissions/first").is_refused(400, "not a number");
    ann.send("POST", "/api/v1/tokens", &[], b"name=ann").is_refused(400, "JSON");
    assert!(ann.page("/nothing").text.contains("<html"));
    assert_eq!(ann.page("/healthz").is(200)["status"], "ok");
    assert!(ann.page("/metrics").text.contains("gridjudge_queue_depth 0"));
    let style = ann.page("/assets/site.css");
    ann.send("GET", "/assets/site.css", &[("If-None-Match", style.header("etag"))], &[]).is(304);
    ann.page("/assets/..%2FCargo.toml").is(404);
}
