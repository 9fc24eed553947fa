//! `regen --undo`.

use serde_json::json;

use crate::judge::desk;
use crate::support::Desk;

#[track_caller]
fn regen(desk: &Desk, flags: &str) {
    let run = desk.run(&format!("regen p {flags}"));
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn a_jurys_answers_outlast_any_number_of_runs_and_the_cache() {
    let desk = desk();
    desk.cases("p", &[("say 0", "jury \r\n")]).write("p/2.in", "say new");
    for round in 0..14 {
        regen(desk.write("p/1.in", format!("say {round}")), "--reference obedient.rs");
    }
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    desk.run("regen p --undo --json").has(0, &[json!({"restored": ["1.ans"], "steps_left": 10})]);
    assert_eq!(desk.read("p/1.ans"), "12\n");
    (0..9).for_each(|_| regen(&desk, "--undo"));
    desk.run("regen p --undo --json")
        .has(0, &[json!({"restored": ["1.ans"], "removed": ["2.ans"]})]);
    assert_eq!(desk.read("p/1.ans"), "jury \r\n");
    assert!(!desk.path("p/gridjudge.lock").exists());
    desk.run("regen p --undo").is_refused("nothing to undo");
}

#[test]
fn an_undo_loses_no_later_edit() {
    let desk = desk();
    regen(desk.cases("p", &[("say 1", "a"), ("say 2", "b")]), "--reference obedient.rs");
    let edited = desk.write("p/2.ans", "by hand").snapshot("p");
    desk.run("regen p --undo").is_refused("2.ans: this has changed since regen");
    assert_eq!(desk.snapshot("p"), edited);
    regen(&desk, "--reference obedient.rs");
    regen(&desk, "--undo");
    assert_eq!(desk.read("p/2.ans"), "by hand");
}

#[cfg(unix)]
#[test]
fn a_link_comes_back_as_a_link_and_nothing_changes_through_one() {
    let desk = desk();
    desk.cases("p", &[("say new", "old\n")])
        .write("p/2.in", "say other")
        .write("p/3.in", "say old");
    for name in ["p/2.ans", "p/3.ans"] {
        std::os::unix::fs::symlink("1.ans", desk.path(name)).unwrap();
    }
    regen(&desk, "--reference obedient.rs");
    let answers = || [1, 2, 3].map(|case| desk.read(&format!("p/{case}.ans")));
    assert_eq!(answers(), ["new\n", "other\n", "old\n"]);
    regen(&desk, "--undo");
    assert_eq!(answers(), ["old\n"; 3]);
    assert!(desk.path("p/2.ans").is_symlink() && desk.path("p/3.ans").is_symlink());
}
