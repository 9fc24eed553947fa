//! A homework on the site.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::leaders;
use crate::support::Desk;
use crate::support::homework::{self, RULES, WORKSHEET_HEADINGS, columns, half, right};
use crate::support::site::{Client, PASSWORD, Reply, Server};

const NAMES: [&str; 4] = ["One", "Two", "Three", "Four"];

fn in_hours(hours: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        + SignedDuration::from_hours(hours)
}

/// The homework was due 30 hours ago. `more` are further rules.
fn start(desk: &Desk, closes_in: i64, more: &str) -> (Server, Client, [Client; 4]) {
    homework::write(desk, "problems/week3");
    let rules = RULES.replace("2021-01-31 23:59 +01:00", &in_hours(-30).to_string());
    desk.write(
        "problems/week3/set.yaml",
        rules.replace("2021-02-05 12:00 +01:00", &in_hours(closes_in).to_string()) + more,
    );
    let server = Server::start(desk, "");
    let host = server.admin(desk, "");
    let rows = NAMES.map(|name| {
        format!(
            "Student {name},{name},{name}@example.org,{PASSWORD},{}\n",
            if name == "Three" { "Lab" } else { "" }
        )
    });
    host.send(
        "POST",
        "/api/v1/admin/class-list",
        &[],
        format!("name,username,email,password,group\n{}", rows.concat()).as_bytes(),
    )
    .is(200);
    let students = NAMES.map(|name| server.sign_in(name));
    (server, host, students)
}

fn worksheet() -> String {
    let sent = Timestamp::now().strftime("%A, %d %B %Y, %I:%M %p");
    let rows = NAMES.iter().zip(1..).map(|(name, number)| {
        format!("Participant {number},Student {name},{name}@example.org,,,,100,Yes,\"{sent}\",-,\n")
    });
    format!("{WORKSHEET_HEADINGS}\n{}", String::from_iter(rows))
}

fn export(host: &Client, file: &str, action: &str) -> Reply {
    let part = |name: &str, text: &str| {
        format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n")
    };
    let body = part("file; filename=export.csv", file) + &part("action", action) + "--cut--";
    host.send(
        "POST",
        "/admin/sets/week3/gradebook",
        &[("Content-Type", "multipart/form-data; boundary=cut")],
        body.as_bytes(),
    )
}

/// The file that the page offers.
fn filled(page: &Reply) -> String {
    let url = page
        .text
        .split("data:text/csv;charset=utf-8,")
        .nth(1)
        .expect(&page.text)
        .split('"')
        .next()
        .unwrap();
    percent_encoding::percent_decode_str(url).decode_utf8().unwrap().into_owned()
}

#[test]
fn the_site_gives_the_totals_that_grade_gives() {
    let desk = Desk::empty();
    let (_server, host, students) = start(&desk, 100, "");
    for (student, name) in students.iter().zip(NAMES).take(3) {
        for (problem, file, source) in
            [("double", "double.rs", right(2)), ("negate", "q3.rs", half(-1))]
        {
            student.result(student.submit(problem, "rust", &source));
            desk.write(&format!("export/Student {name}/{file}"), source);
        }
    }
    let (soon, lately) = (in_hours(5), in_hours(-3));
    assert_eq!(
        host.put("/admin/sets/week3/extensions/Two", json!({ "due": soon })).is(200)["due"],
        json!(soon)
    );
    host.put("/admin/sets/week3/group-extensions/lab", json!({ "due": lately })).is(200);
    host.put("/admin/sets/week3/adjustments/Four/triple", json!({ "points": 7.5 }))
        .is_refused(400, "reason");
    host.put(
        "/admin/sets/week3/adjustments/Four/triple",
        json!({ "points": 7.5, "reason": "on paper", "comment": "<b>Good</b>" }),
    )
    .is(204);
    host.put(
        "/admin/sets/week3/adjustments/One/negate",
        json!({ "points": 50, "reason": "unfair case" }),
    )
    .is(204);

    let mine = format!(
        "name,problem,points,reason,due\nStudent Two,,,,{soon}\nStudent Three,,,,{lately}\nStudent Four,triple,7.5,x,\nStudent One,negate,50,x,\n"
    );
    desk.write("mine.csv", mine).write("sheet.csv", worksheet());
    let run = desk.run("grade problems/week3 --each export --roster sheet.csv --adjustments mine.csv --gradebook -");
    assert_eq!(columns(&run.out, &["Grade"]), "66|45|40.5|7.5", "{run:#?}");
    assert_eq!(filled(&export(&host, &desk.read("sheet.csv"), "grades")), run.out);

    // The teacher's word outlasts a rejudge.
    let rejudge = host.post("/admin/problems/negate/rejudges", json!({})).is(202)["id"].clone();
    crate::support::site::eventually("the rejudge", || {
        (host.get(&format!("/admin/rejudges/{rejudge}")).is(200)["judged"] == 3).then_some(())
    });
    assert_eq!(leaders(&host, "/sets/week3/leaderboard"), "One 66.0|Two 45.0|Three 40.5|Four 7.5");
    let grades = host.get("/admin/sets/week3/grades").text;
    assert!(
        columns(&grades, &["double", "total", "notes"]).contains(
            "16,66,double: 2 days late; negate: 2 days late; negate: set by host (unfair case)"
        ),
        "{grades}"
    );
    assert!(host.page("/admin/sets/week3").text.contains("most people failed 2 (3 of 3)"));
    let own = students[3].page("/problems/triple").text;
    assert!(
        own.contains("&#60;b&#62;Good")
            && !own.contains("on paper")
            && own.contains("loses 20%: it earns at most 24 of 30")
    );
    assert!(!students[1].page("/problems/triple").text.contains("What you send now"));

    let canvas = "Student,ID,SIS Login ID,Section,Week 3 (1)\nPoints Possible,,,,10\nStudent Three,3,Three,A,\nStranger Here,9,x@example.org,A,4\n";
    let page = export(&host, canvas, "grades");
    assert!(
        columns(&filled(&page), &["Week 3 (1)"]) == "10|4.5|4"
            && page.text.contains("No account is theirs")
    );
    assert!(
        export(&host, &worksheet(), "feedback")
            .text
            .contains("Student Two_2_assignsubmission_file_feedback.html")
    );

    host.delete("/admin/sets/week3/extensions/Two").is(204);
    host.put("/admin/sets/week3/adjustments/Four/triple", json!({})).is(204);
    host.delete("/admin/users/One").is(204);
    assert_eq!(leaders(&host, "/sets/week3/leaderboard"), "Three 40.5|Two 36.0");
}

#[test]
fn a_closed_set_takes_work_by_extension_or_for_practice() {
    let desk = Desk::empty();
    let (_server, host, [one, two, ..]) = start(&desk, -1, "");
    let program = json!({ "language": "rust", "source": right(2) });
    host.put("/admin/sets/week3/extensions/Two", json!({ "closes": in_hours(1) })).is(200);
    one.post("/problems/double/submissions", program.clone()).is_refused(403, "closed at");
    two.result(two.submit("double", "rust", &right(2)));
    assert_eq!(
        two.get("/sets").is(200)[0]["closes"],
        host.get("/admin/sets/week3/extensions").is(200)[0]["closes"]
    );

    desk.write(
        "problems/week3/set.yaml",
        desk.read("problems/week3/set.yaml") + "after: practice\n",
    );
    let sent = crate::support::site::eventually("the rules", || {
        Some(one.post("/problems/double/submissions", program.clone()))
            .filter(|reply| reply.status == 202)
    });
    let id = sent.is(202)["id"].as_i64().unwrap();
    assert_eq!(one.result(id)["verdict"], "AC");
    assert!(one.page(&format!("/submissions/{id}")).text.contains("changes no score"));
    assert_eq!(leaders(&host, "/sets/week3/leaderboard"), "Two 16.0");
}
