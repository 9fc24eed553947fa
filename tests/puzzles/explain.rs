use serde_json::json;

use crate::puzzles::desk;
use crate::support::Desk;

/// The message's reason, with the first fatal step and the stuck boxes as (row, column).
#[track_caller]
fn dooms(level: &str, steps: &str, fatal: u64, stuck: &[(u32, u32)], reason: &str) {
    let desk = Desk::empty();
    desk.write("l.xsb", level.replace('/', "\n"));
    let run = desk.pipe(steps, "replay sokoban l.xsb - --explain --json");
    let stuck =
        Vec::from_iter(stuck.iter().map(|(row, column)| json!({"row": row, "column": column})));
    run.has(1, &[json!({"first_fatal_move": fatal, "stuck_boxes": stuck})]);
    assert!(run.each("explanation").contains(reason), "{run:?}");
}

#[test]
fn a_fatal_step_is_named_with_its_simplest_reason() {
    dooms("######/#    #/# $@.#/######", "Lur", 1, &[(3, 2)], "stuck in a corner");
    let pair = "########/#. $  .#/#   $  #/#   @  #/########";
    dooms(pair, "Ul", 1, &[(2, 4), (2, 5)], "as a pair on a wall");
    let block = "########/#      #/# $$ ..#/# $ $@ #/#    ..#/#      #/########";
    dooms(block, "rlL", 3, &[(3, 3), (3, 4), (4, 3), (4, 4)], "2 by 2 block");
    dooms("#######/#     #/#  $. #/#  @  #/#######", "U", 1, &[(2, 4)], "no pushes can take");
    // The box could reach the goal, if only the player could get behind it.
    dooms("########/#@$.   #/########", "RR", 2, &[], "a full search from there");
}

#[test]
fn the_first_wasted_step_comes_with_a_best_one() {
    let desk = desk();
    let explained =
        |steps| desk.pipe(steps, "replay sokoban levels.xsb --level 1 --explain --json");
    let wasted = json!({"optimum": 6, "first_wasted_move": 3, "best_move": "r",
        "first_fatal_move": null});
    explained("urlrrdL").has(0, &[wasted]);
    explained("urrdL").has(0, &[json!({"first_wasted_move": null, "best_move": null})]);
    explained("urrd").has(1, &[json!({"first_wasted_move": null, "best_move": "L"})]);
    explained("urrdLr").has(0, &[json!({"first_wasted_move": 6, "best_move": null})]);
}

#[test]
fn a_level_that_never_had_a_solution_has_no_step_to_blame() {
    let run = desk().pipe("r", "replay sokoban levels.xsb --level 3 --explain --json");
    run.has(1, &[json!({"optimum": null, "first_wasted_move": null, "first_fatal_move": null})]);
    assert_eq!(run.each("explanation"), "This puzzle has no solution.");
}

#[test]
fn a_wrong_count_is_told_from_a_count_in_another_metric() {
    let desk = desk();
    let said = |counts| desk.pipe(counts, "check klotski boards.txt - --json").each("message");
    let board = |count| format!("board 2: expected 81, found {count}");
    assert_eq!(said("17 116"), board(116) + "; 116 is this board's optimum in steps");
    assert_eq!(said("17 90"), board(90) + "; 90 is this board's optimum in slides");
    assert_eq!(said("17 91"), board(91));
}

#[test]
fn a_vector_is_called_swapped_only_if_that_makes_it_a_solution() {
    let desk = desk();
    desk.pipe("[1]", "check sokoban-cody map.txt - --json")
        .is("WA", "would have worked with rows and columns swapped");
    for vector in ["[-1]", "[1 1]"] {
        let run = desk.pipe(vector, "check sokoban-cody map.txt - --json");
        assert!(!run.is("WA", "illegal").out.contains("swapped"), "{run:?}");
    }
}

#[test]
fn a_failed_case_is_explained_and_a_passed_one_is_not() {
    let desk = desk();
    desk.write("l.xsb", "######\n#    #\n# $@.#\n######\n");
    desk.pipe("1 1\nL", "check sokoban l.xsb - --json")
        .is("WA", "not on a goal; step 1 is fatal")
        .has(1, &[json!({"first_wasted_move": 1, "first_fatal_move": 1, "best_move": "u"})]);
    assert!(desk.pipe("1 1\nL", "check sokoban l.xsb -").out.contains("stuck in a corner"));
    let passed = desk.pipe("6 2\nulldRR", "check sokoban l.xsb - --json");
    assert!(!passed.is("AC", "").out.contains("explanation"), "{passed:?}");

    desk.write(
        "b.txt",
        "2\nfield 2 by 1 ; move A to 1 : 0\nA.\nfield 3 by 2 ; move A to 2 : 0\nA..\nB..",
    );
    desk.pipe("1\nA R\n2\nB R\nA RR", "check klotski-moves b.txt - --json")
        .is("WA", "board 2: solved, but moves = 2, and the best is 1; move 1 is the first wasted")
        .has(1, &[json!({"first_wasted_move": 1, "best_move": "A RR"})]);
}

#[test]
fn a_huge_wrong_solution_keeps_its_verdict_and_is_not_searched() {
    let run = desk().pipe("0 0\n600000(lr)", "check sokoban map.txt - --json");
    assert!(!run.is("WA", "not solved after 1200000 moves").out.contains("explanation"));
}
