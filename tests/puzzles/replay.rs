use serde_json::json;

use crate::puzzles::desk;

#[test]
fn the_cody_example_scores_2() {
    let solved = json!({"level": 1, "status": "solved", "moves": 1, "pushes": 1, "score": 2});
    desk().pipe("[5]", "replay sokoban map.txt - --json").has(0, &[solved]);
}

#[test]
fn what_solve_prints_replays() {
    let desk = desk();
    let lists = desk.run("solve klotski boards.txt --moves").out;
    desk.pipe(&lists, "replay klotski boards.txt --json")
        .has(0, &[json!({"status": "solved", "moves": 17}), json!({"level": 2, "moves": 81})]);
    for (metric, cost) in [("slides", 90), ("steps", 116)] {
        let list =
            desk.run(&format!("solve klotski boards.txt --moves --level 2 --metric {metric}"));
        desk.pipe(&list.out, "replay klotski boards.txt --level 2 --json")
            .has(0, &[json!({ metric: cost })]);
    }
    desk.pipe(&lists, "replay klotski boards.txt --level 2 --json").has(0, &[json!({"moves": 81})]);
    for notation in ["lurd", "cody"] {
        let solutions = desk.run(&format!("solve sokoban levels.xsb --notation {notation}")).out;
        desk.pipe(&solutions, "replay sokoban levels.xsb --json")
            .has(0, &[json!({"score": 6}), json!({"score": 2})]);
    }
}

#[test]
fn an_illegal_step_is_named_and_shown() {
    let desk = desk();
    let run = desk.pipe("RR", "replay sokoban levels.xsb --level 2");
    let shown = "level 2: step 2 is illegal: the player at row 2, column 3 pushes a box right \
                 into a wall\n    #####\n    # @*#\n    #####\n";
    assert_eq!((run.status, &*run.out), (1, shown));
    desk.pipe("L R\nM LL", "replay klotski boards.txt --level 1 --json").has(
        1,
        &[json!({"status": "illegal", "step": 2, "board": "ABBC\nDBBE\nFGHI\nFJKI\n.LM.\n"})],
    );
    desk.pipe("u", "replay sokoban levels.xsb --level 1 --json")
        .has(1, &[json!({"status": "unsolved", "step": null, "moves": 1})]);
}

#[test]
fn a_false_claim_exits_1() {
    let desk = desk();
    for (solution, claim, status) in [("R", "1/1", 0), ("R", "1/0", 1), ("2 1\nR", "1/1", 1)] {
        desk.pipe(solution, &format!("replay sokoban map.txt --claim {claim} --json"))
            .has(status, &[json!({"status": "solved", "valid": status == 0})]);
    }
}

#[test]
fn the_wrong_case_is_a_note() {
    let run = desk().pipe("r", "replay sokoban map.txt");
    assert!(run.status == 0 && run.err.contains("first at step 1"), "{run:?}");
}

#[test]
fn stored_solutions_are_replayed_and_matched_to_their_boards() {
    let desk = desk();
    let preamble = ":: A long header, as some programs write one.\n".repeat(200);
    desk.write("done.sok", preamble + "#####\n#@$.#\n#####\nR\n\n6#|#4-#|#+$--#|6#\n\nurrdL\n");
    desk.run("replay sokoban done.sok --json").has(0, &[json!({"score": 2}), json!({"score": 6})]);
    desk.run("replay sokoban levels.xsb done.sok --level 1 --json").has(0, &[json!({"score": 6})]);
    desk.run("replay sokoban levels.xsb done.sok --level 3").is_refused("holds no solution");
    desk.run("replay sokoban levels.xsb").is_refused("levels.xsb: holds no solution");
}

#[test]
fn a_solution_reads_the_same_however_it_was_saved() {
    let desk = desk();
    desk.write("one.txt", "field 3 by 1 ; move A to 1 : 0\nAB.");
    let utf16 = "\u{feff}2\r\nB R\r\nA R\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, b"2\rB R\rA R\r".to_vec(), b"Caf\xe9 notes\n\nB\xa0R \nA R".to_vec()] {
        desk.write("list.txt", saved)
            .run("replay klotski one.txt list.txt --json")
            .has(0, &[json!({"moves": 2})]);
    }
}

#[test]
fn a_long_solution_is_streamed() {
    let desk = desk();
    desk.write("long.txt", "lr\r\n".repeat(500_000) + "R");
    desk.run("replay sokoban map.txt long.txt --json").has(0, &[json!({"moves": 1_000_001})]);
}

#[test]
fn a_refusal_names_file_line_and_cause() {
    let desk = desk();
    desk.write("bad.txt", "lr\n9999(9999(lr))");
    desk.run("replay sokoban map.txt bad.txt").is_refused(
        "bad.txt: line 2, column 12: the solution expands past the limit of 100 million",
    );
    desk.pipe("1\nL R\n", "replay klotski boards.txt")
        .is_refused("standard input: line 3, column 1: expected the number of moves for board 2");
    desk.pipe("0\n0\n0\n", "replay klotski boards.txt --level 1").is_refused("than the 2 boards");
    desk.pipe("R\nR", "replay sokoban levels.xsb").is_refused("for each of the 3 levels");
    desk.run("replay klotski - -").is_refused("only one file can come from standard input");
    desk.run("replay sokoban map.txt - --claim 7").is_refused("expected MOVES/PUSHES");
}
