//! A set's rules hold until a good file or its host says otherwise, and standings follow them.

use serde_json::json;

use super::{Course, ECHO};
use crate::site::leaders;

#[test]
fn an_exam_stays_hidden_when_its_file_is_emptied_or_lost() {
    let desk = Course::desk(&["open", "exam/final"], &[("exam", "opens: 2999-01-01")]);
    let mut course = Course::on(desk, "", "--workers 0");
    course.desk.write("problems/exam/set.yaml", "\n");
    course.settle();
    assert_eq!([course.faults(), course.public_problems()], ["set exam missing_rules", "open"]);
    course.restart(|course| course.remove("exam/set.yaml"));
    assert_eq!([course.faults(), course.public_problems()], ["set exam missing_rules", "open"]);
    course.restart(|course| course.rename("exam", "test"));
    assert_eq!([course.faults(), course.public_problems()], ["set test missing_rules", "open"]);

    course.delete("/admin/sets/main/rules").is_refused(409, "edit that");
    course.delete("/admin/sets/test/rules").is(204);
    assert_eq!([course.faults(), course.public_problems()], ["", "open|final"]);
}

#[test]
fn a_typo_in_the_outer_set_opens_no_inner_one() {
    let desk =
        Course::desk(&["inner/a"], &[(".", "closes: 2001-01-01"), ("inner", "title: Inner")]);
    let mut course = Course::on(desk, "", "--workers 0");
    course.restart(|course| {
        course.desk.write("problems/set.yaml", "close: 2001-01-01");
    });
    let late =
        course.ann.post("/problems/a/submissions", json!({ "language": "rust", "source": ECHO }));
    late.is_refused(403, "closed at the end of 2001-01-01");
    let page = course.ann.page("/").text;
    assert!(page.contains(">at the end of 2001-01-01<") && !page.contains(">2001-01-02"), "{page}");
}

#[test]
fn standings_follow_the_closing_time_as_it_now_stands() {
    let course = Course::start(&["a"], &[(".", "version: 1")]);
    course.solve(&course.ann, "a");
    for (rules, grades, board) in
        [("closes: 2001-01-01", "0,0", ""), ("closes: 2999-01-01", "100,100", "ann 100.0")]
    {
        course.desk.write("problems/set.yaml", rules);
        course.settle();
        assert_eq!(course.grades("main"), format!("user,a,total|ann,{grades}"));
        assert_eq!(leaders(&course.ann, "/sets/main/leaderboard"), board);
        assert_eq!(leaders(&course.ann, "/problems/a/leaderboard"), board);
    }
}

#[test]
fn a_listed_persons_scores_are_private_unless_the_set_says_more() {
    let course = Course::start(&["a"], &[]);
    let list = ["user,name,id,password", "bodo,Bo Do,1001,PASSWORD", "cyfi,Cy Fi,1002,PASSWORD"]
        .join("\n");
    assert_eq!(
        course
            .desk
            .pipe(&list.replace("PASSWORD", crate::support::site::PASSWORD), "user import")
            .status,
        0
    );
    let (bo, cy, guest) =
        (course.server.sign_in("bodo"), course.server.sign_in("cyfi"), course.server.stranger());
    for user in [&bo, &course.ann] {
        course.solve(user, "a");
    }
    assert_eq!(
        course.grades("main"),
        "user,a,total,notes|bodo,100,100,|cyfi,0,0,|ann,100,100,not on the class list"
    );

    let (all, own, other) = ("bodo 100.0|ann 100.0", "bodo 100.0", "ann 100.0");
    for (rules, seen) in [
        ("version: 1", [other, other, other, all]),
        ("leaderboard: public", [all; 4]),
        ("leaderboard: members", ["", other, all, all]),
        ("leaderboard: hidden", ["", other, "", own]),
    ] {
        course.desk.write("problems/set.yaml", rules);
        course.settle();
        for (viewer, seen) in [&guest, &course.ann, &cy, &bo].into_iter().zip(seen) {
            for of in ["/sets/main", "/problems/a"] {
                assert_eq!(leaders(viewer, &format!("{of}/leaderboard")), seen, "{rules}");
            }
            for page in [
                "/",
                "/leaderboard",
                "/problems/a",
                "/problems/a/leaderboard",
                "/api/v1/problems/a",
                "/submissions",
            ] {
                assert!(
                    seen.contains("bodo") || !viewer.page(page).text.contains("bodo"),
                    "{rules}: {page}"
                );
            }
        }
        assert_eq!(leaders(&course.host, "/sets/main/leaderboard"), all);
    }
}

#[test]
fn a_set_for_a_group_is_seen_and_graded_only_there() {
    let course = Course::start(&["lab/a"], &[("lab", "groups: [Monday]")]);
    let bo = course.server.register("bo");
    let put_ann_in = |groups: &[&str]| {
        let body = json!({ "groups": groups }).to_string();
        course.host.send("PATCH", "/api/v1/admin/users/ann", &[], body.as_bytes()).is(200);
    };
    put_ann_in(&["monday"]);
    bo.get("/problems/a").is_refused(404, "there is no problem");
    course.solve(&course.ann, "a");
    assert_eq!(course.grades("lab"), "user,a,total|ann,100,100");
    put_ann_in(&[]);
    assert_eq!(leaders(&course.host, "/sets/lab/leaderboard"), "");
}
