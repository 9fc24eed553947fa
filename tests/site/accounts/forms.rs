//! A form acts once, on whichever server its copies arrive.

use crate::site::desk;
use crate::support::site::{Client, Reply, Server};

fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    text.split_once(start).expect(text).1.split_once(end).unwrap().0
}

/// The hidden field of a page's forms.
fn mark(user: &Client, page: &str) -> String {
    format!("once={}", between(&user.page(page).text, r#"name="once" value=""#, '"'))
}

fn post(user: &Client, path: &str, form: &str) -> Reply {
    user.send(
        "POST",
        path,
        &[("Content-Type", "application/x-www-form-urlencoded")],
        form.as_bytes(),
    )
}

/// Sends a form to both servers at once, and checks that they reply alike.
fn double_click(user: &Client, servers: &[Server; 2], path: &str, form: &str) -> Reply {
    let [first, second] = std::thread::scope(|scope| {
        let clicks = servers
            .each_ref()
            .map(|server| scope.spawn(move || post(&user.at(server), path, form)));
        clicks.map(|click| click.join().unwrap())
    });
    assert!(first.status < 400, "{first:?}");
    let seen = |reply: &Reply| {
        (reply.status, reply.headers.get("set-cookie").cloned(), reply.text.clone())
    };
    assert_eq!(seen(&first), seen(&second));
    first
}

fn signed_in(server: &Server, reply: &Reply) -> Client {
    let mut client = server.stranger();
    client.token = Some(between(reply.header("set-cookie"), "gridjudge=", ';').to_owned());
    client
}

fn a_form_acts_once_and_only_its_sender_sees_the_reply_again(storage: &str) {
    let desk = desk();
    let servers = [(); 2].map(|()| Server::start(&desk, &format!("--workers 0 {storage}")));
    let (server, guest, host) =
        (&servers[0], servers[0].stranger(), servers[0].admin(&desk, storage));

    let form = format!("{}&name=ann&password=first+secret", mark(&guest, "/register"));
    let ann = signed_in(server, &double_click(&guest, &servers, "/register", &form));
    let form = format!("{}&current=first+secret&new=second+secret", mark(&ann, "/account"));
    let renewed = signed_in(server, &double_click(&ann, &servers, "/account", &form));
    for sender in [&ann, &renewed] {
        assert_eq!(signed_in(server, &post(sender, "/account", &form)).token, renewed.token);
    }
    post(&guest, "/account", &form).is(401);

    let form = format!("{}&name=ann", mark(&host, "/admin/users/ann"));
    let reset = |user: &Client, form: &str| post(user, "/admin/passwords", form);
    let page = double_click(&host, &servers, "/admin/passwords", &form).text;
    let password = between(&page, r#"id="password" tabindex="0">"#, '<');
    assert_eq!(reset(&host, &form).text, page);
    reset(&server.register("bo"), &form).is(409);
    reset(&guest, &form).is(401);

    // Signing out ends the replays, and the same form then signs in afresh.
    let entry = format!("{}&name=ann&password={password}", mark(&guest, "/login"));
    post(&signed_in(server, &post(&guest, "/login", &entry)), "/logout", "").is(303);
    let ann = signed_in(server, &post(&guest, "/login", &entry));
    ann.get("/me").is(200);

    assert_eq!(desk.run(&format!("backup site.backup {storage}")).status, 0);
    let stored =
        String::from_utf8_lossy(&std::fs::read(desk.path("site.backup")).unwrap()).into_owned();
    for secret in [
        password,
        "second secret",
        renewed.token.as_deref().unwrap(),
        host.token.as_deref().unwrap(),
    ] {
        assert!(!stored.contains(secret), "{secret}");
    }

    // Edited fields act anew, as do a new page's and those that were refused.
    assert!(reset(&host, &form.replace("name=ann", "name=bo")).text.contains("password for bo"));
    let anew = reset(&host, &format!("{}&name=ann", mark(&host, "/admin/users/ann")));
    assert!(anew.status == 200 && !anew.text.contains(password));
    let early = form.replace("name=ann", "name=cy");
    reset(&host, &early).is(404);
    server.register("cy");
    reset(&host, &early).is(200);
    post(&host, "/logout", "").is(303);
    reset(&host, &form).is(401);
}

on_both!(a_form_acts_once_and_only_its_sender_sees_the_reply_again);

#[test]
fn a_token_is_made_once_and_revoked_only_by_its_owner() {
    let desk = desk();
    let server = Server::start(&desk, "--workers 0");
    let (ann, bo) = (server.register("ann"), server.register("bo"));
    let form = format!("{}&label=my+%3Claptop%3E", mark(&ann, "/account"));
    let [page, again] = [(); 2].map(|()| post(&ann, "/account/tokens", &form).text);
    assert_eq!(page, again);
    let mut script = server.stranger();
    script.token = Some(between(&page, r#"id="token" tabindex="0">"#, '<').to_owned());
    let list = ann.page("/account").text;
    assert_eq!(list.matches(r#"name="hash""#).count(), 1);
    assert!(
        list.contains("laptop")
            && !list.contains("<laptop>")
            && !list.contains(script.token.as_deref().unwrap())
    );
    let revocation = format!("hash={}", between(&list, r#"name="hash" value=""#, '"'));
    for (user, status) in [(&bo, 200), (&ann, 401)] {
        post(user, "/account/revocations", &revocation).is(303);
        script.get("/me").is(status);
    }
}
