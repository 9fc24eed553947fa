//! Results belong to a problem, and not to a folder's name.

use serde_json::json;

use super::{Course, add_echo};
use crate::site::leaders;

const WEEKS: [(&str, &str); 2] = [("week1", "title: One"), ("week3", "title: Three")];

#[test]
fn a_broken_or_missing_problem_keeps_its_results_until_it_is_retired() {
    let mut course = Course::start(&["a", "b", "c"], &[]);
    for problem in ["a", "b", "c"] {
        course.solve(&course.ann, problem);
    }
    course.restart(|course| {
        course.desk.write("problems/a/gridjudge.yaml", "time_limt: 1");
        course.rename("b", "../away");
        std::fs::remove_dir_all(course.desk.path("cache")).unwrap();
    });
    assert_eq!(course.faults(), "a broken_problem|b missing_problem");
    assert_eq!(course.grades("main"), "user,a,b,c,total|ann,100,100,100,300");
    assert_eq!(leaders(&course.ann, "/sets/main/leaderboard"), "ann 300.0");
    course.solve(&course.ann, "b");

    course.delete("/admin/problems/c").is_refused(409, "move them away first");
    course.delete("/admin/problems/b").is(204);
    course.restart(|_| ());
    assert_eq!(course.faults(), "a broken_problem");
    assert_eq!(course.grades("main"), "user,a,c,total|ann,100,100,200");
    course.rename("../away", "b");
    course.settle();
    assert_eq!(course.grades("main"), "user,a,b,c,total|ann,100,100,100,300");
}

#[test]
fn results_follow_a_rename_a_move_and_a_copy_to_another_disk() {
    let mut course = Course::start(&["week1/old", "week3/other"], &WEEKS);
    let id = course.solve(&course.ann, "old")["id"].clone();
    course.rename("week1/old", "week1/new");
    course.settle();
    assert_eq!(course.grades("week1"), "user,new,total|ann,100,100");
    course.restart(|course| course.rename("week1", "first"));
    assert_eq!(course.grades("first"), "user,new,total|ann,100,100");
    course.restart(|course| {
        add_echo(&course.desk, "week3/moved", "week1/old");
        course.remove("first/new");
    });
    assert_eq!(course.grades("week3"), "user,moved,other,total|ann,100,0,100");
    assert_eq!(course.ann.get(&format!("/submissions/{id}")).is(200)["problem"], "moved");
    assert_eq!(course.faults(), "");
}

#[test]
fn namesakes_keep_their_own_results() {
    let mut course = Course::start(&["week1/double", "week3/double"], &WEEKS);
    assert_eq!(course.public_problems(), "week1:double|week3:double");
    course.ann.get("/problems/double").is_refused(409, "week1:double, week3:double");
    course.solve(&course.ann, "week1:double");
    course.restart(|course| course.remove("week1/double"));
    assert_eq!(course.grades("week1"), "user,double,total|ann,100,100");
    course.delete("/admin/problems/week1:double").is(204);
    assert_eq!(course.ann.get("/problems/double").is(200)["set"], "week3");
    assert_eq!(course.grades("week3"), "user,double,total|ann,0,0");
}

#[test]
fn the_host_is_asked_where_the_files_cannot_tell() {
    let mut course = Course::start(&["old", "other"], &[]);
    course.solve(&course.ann, "old");
    course.restart(|course| {
        add_echo(&course.desk, "new", "all cases are new");
        course.remove("old");
    });
    assert_eq!(course.grades("main"), "user,new,old,other,total|ann,0,100,0,100");
    assert!(course.host.page("/admin").text.contains("Move its results there"));
    let name = |old: &str| {
        course.host.put(&format!("/admin/problems/{old}/successor"), json!({ "problem": "new" }))
    };
    name("other").is_refused(409, "only a missing problem");
    name("old").is(204);
    assert_eq!(
        course.grades("main"),
        "user,new,other,total,notes|ann,100,0,100,new: judged by an older version"
    );
}

#[test]
fn a_linked_problem_is_one_problem_in_two_sets() {
    let desk = Course::desk(&["week1/shared"], &WEEKS);
    std::os::unix::fs::symlink("../week1/shared", desk.path("problems/week3/shared")).unwrap();
    let course = Course::on(desk, "", "");
    course.solve(&course.ann, "shared");
    assert_eq!(
        [course.grades("week1"), course.grades("week3")],
        ["user,shared,total|ann,100,100"; 2]
    );

    // Last term's solution is no work for a set that opened since.
    course.desk.write("problems/week3/set.yaml", format!("opens: {}", jiff::Timestamp::now()));
    course.settle();
    assert_eq!(course.grades("week3"), "user,shared,total|ann,0,0");
    assert_eq!(course.grades("week1"), "user,shared,total|ann,100,100");
}
