//! `regen`, and the lock file that it keeps.

use serde_json::json;

use crate::judge::{RIGHT, desk};
use crate::support::{Desk, HALL};

const LEVEL: &str = "######\n#    #\n#+$  #\n######\n";

fn sokoban(settings: &str) -> Desk {
    let desk = desk();
    desk.write("p/1.in", LEVEL).write("p/gridjudge.yaml", format!("checker: sokoban\n{settings}"));
    desk
}

#[test]
fn the_first_accepted_submission_is_all_that_it_needs() {
    let desk = desk();
    desk.write("p/data/secret/a.in", "1 2").write("p/submissions/accepted/a.rs", RIGHT);
    desk.run("regen p --check --json").has(1, &[json!({"problem": "p", "changed": ["secret/a"]})]);
    assert_eq!(desk.snapshot("p").len(), 2);
    desk.run("regen p --json").has(0, &[json!({"changed": ["secret/a"]})]);
    assert_eq!(desk.read("p/data/secret/a.ans"), "3\n");
    let settled = desk.snapshot("p");
    assert!(settled["gridjudge.lock"].contains("version: 1"));
    for command in ["regen p --check --json", "regen p --json"] {
        desk.run(command).has(0, &[json!({"changed": []})]);
        assert_eq!(desk.snapshot("p"), settled);
    }
}

#[test]
fn a_wrong_answer_is_replaced_and_shown_and_an_equal_one_stays() {
    let desk = desk();
    let run = desk
        .write("add/1.ans", " 3 \r\n")
        .write("add/2.ans", "77\n")
        .run("regen add --reference right.rs");
    assert!(
        run.status == 0 && run.out.contains("- stored 1 | 77") && run.out.contains("-3"),
        "{run:?}"
    );
    assert_eq!([desk.read("add/1.ans"), desk.read("add/2.ans")], [" 3 \r\n", "-3\n"]);
}

#[test]
fn a_reference_that_fails_on_one_case_changes_no_file() {
    for order in ["divide 3", "spin"] {
        let desk = desk();
        desk.cases("p", &[("say 1", "old"), ("say 2", "old"), (order, "old")]);
        let before = desk.write("p/gridjudge.yaml", "reference_time_limit: 0.3").snapshot("p");
        let run = desk.run("regen p --reference obedient.rs");
        assert!(run.status == 1 && run.err.contains("case 3"), "{run:?}");
        assert_eq!(desk.snapshot("p"), before);
    }
}

#[test]
fn a_changed_input_is_a_judge_error_until_regen_but_line_ends_are_no_change() {
    let desk = desk();
    assert_eq!(desk.run("regen add --reference right.rs").status, 0);
    desk.write("add/1.in", "1 2\r\n").run("grade add right.rs --json").is("AC", "");
    desk.write("add/1.in", "2 2\n").run("grade add right.rs --json").is("JE", "regen");
    desk.run("regen add --reference right.rs --json").has(0, &[json!({"changed": ["1"]})]);
    desk.run("grade add right.rs --json").is("AC", "");
}

#[test]
fn a_stored_solution_stays_only_if_it_replays_and_is_no_dearer() {
    for (stored, stays) in [("5 1\r\nurrdl", true), ("7 1\nurrrdlL\n", false), ("1 1\nR\n", false)]
    {
        let desk = sokoban("");
        assert_eq!(desk.write("p/1.ans", stored).run("regen p").status, 0);
        assert_eq!(desk.read("p/1.ans"), if stays { stored } else { "5 1\nurrdL\n" });
        assert!(desk.read("p/gridjudge.lock").contains("proved: true"));
    }
}

#[test]
fn giving_up_never_becomes_an_answer() {
    let desk = sokoban("reference_positions: 1");
    desk.write("p/1.in", "########\n#      #\n#@$  . #\n# $  . #\n#      #\n########\n");
    let run = desk.run("regen p");
    assert!(
        run.status == 1 && run.err.contains("case 1") && run.err.contains("gave up"),
        "{run:?}"
    );
    assert!(!desk.path("p/1.ans").exists());
    desk.write("p/1.ans", "10 6\nRRRllldRRR\n")
        .run("regen p --json")
        .has(0, &[json!({"changed": [], "kept": ["1"]})]);
    assert!(desk.read("p/gridjudge.lock").contains("proved: false"));
}

#[test]
fn a_level_too_big_to_prove_gets_a_record_that_never_gets_worse() {
    let desk = sokoban("reference_positions: 40000");
    let run = desk.write("p/1.in", HALL).run("regen p --json");
    run.has(0, &[json!({"changed": ["1"], "unproved": ["1"]})]);
    assert!(run.err.contains("not proved optimal"), "{run:?}");
    desk.run("regen p --check --json").has(0, &[json!({"changed": []})]);
    let run = desk
        .write("p/gridjudge.yaml", "checker: sokoban\nreference_positions: 200000")
        .run("regen p");
    assert!(run.status == 0 && run.err.contains("points for it will fall"), "{run:?}");
    let record = desk
        .write("p/gridjudge.yaml", "checker: sokoban\nreference_positions: 40000")
        .snapshot("p");
    assert!(record["gridjudge.lock"].contains("proved: false"));
    for command in ["regen p --check --json", "regen p --fresh --json"] {
        desk.run(command).has(0, &[json!({"changed": []})]);
        assert_eq!(desk.snapshot("p"), record);
    }
}

#[test]
fn a_solution_is_adopted_only_if_it_replays_and_beats_the_record() {
    let desk = sokoban("reference_positions: 1");
    desk.write("p/1.in", "########\n#      #\n#@$  . #\n# $  . #\n#      #\n########\n");
    assert_eq!(desk.write("p/1.ans", "12 6\nudRRRllldRRR\n").run("regen p").status, 0);
    let before = desk.snapshot("p");
    for (offer, said) in
        [("RRR", "not adopted: not solved"), ("duRRRllldRRR", "no offered solution")]
    {
        let run = desk.write("ann/1.out", offer).run("regen p --adopt ann --json");
        run.has(0, &[json!({"changed": [], "adopted": []})]);
        assert!(run.err.contains(said), "{run:?}");
    }
    desk.write("ann/1.out", "Solution by Ann\n3r3ld3r");
    desk.run("regen p --adopt ann --check --json").has(1, &[json!({"changed": ["1"]})]);
    assert_eq!(desk.snapshot("p"), before);
    let run = desk.run("regen p --adopt ann --json");
    run.has(0, &[json!({"changed": ["1"], "adopted": ["1"], "kept": []})]);
    assert!(run.err.contains("from 18 to 16, so everyone else's points"), "{run:?}");
    assert_eq!(desk.read("p/1.ans"), "10 6\nRRRllldRRR\n");
    desk.run("regen p --check --json").has(0, &[json!({"changed": []})]);
    desk.pipe("12 6\nudRRRllldRRR", "check p p/1.in --json").has(0, &[json!({"score": 88.89})]);
    desk.run("regen add --reference right.rs --adopt ann").is_refused("needs a puzzle checker");
}

#[test]
fn a_level_without_a_solution_cannot_be_a_case() {
    sokoban("")
        .write("p/1.in", "#####\n#$@.#\n#####\n")
        .run("regen p")
        .is_refused("cannot be a case");
}

#[test]
fn each_problem_of_a_folder_is_treated_by_itself() {
    let desk = desk();
    desk.write("all/bad/1.in", "1 2").write("all/good/1.in", "1 2");
    desk.write("all/good/gridjudge.yaml", "reference: ../../right.rs");
    let run = desk.run("regen all --json");
    run.has(
        2,
        &[json!({"problem": "bad", "changed": []}), json!({"problem": "good", "changed": ["1"]})],
    );
    assert!(run.err.contains("no reference solver"));
}

/// The lock of the first release, which every later one must read with its proof.
#[test]
fn a_lock_of_version_1_keeps_its_meaning() {
    let desk = sokoban("");
    desk.write("p/gridjudge.lock", include_str!("../fixtures/version-1.lock"))
        .write("p/1.ans", "7 1\nurrrdlL\n");
    desk.pipe("5 1\nurrdL", "check p p/1.in --json").is("JE", "the expected answer is wrong");
}
