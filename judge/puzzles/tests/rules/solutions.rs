use std::io::Read;

use gridjudge_base::text::{ParseError, Scanner};
use gridjudge_puzzles::sokoban::{CODY, Claim, LURD, Replay, replay, split_solutions};
use gridjudge_puzzles::variant::Author::{Person, Program, Setter};

use crate::{assert_refused, judged, level, rows, scanner};

/// Its digit map has 6 rows.
const ON_GOAL: &str = "######/#    #/#+$  #/######";
const EXAMPLE: &str = "11111111/11111111/11042311/11111111/11111111";

fn played(board: &str, solution: &str) -> Result<Replay, ParseError> {
    replay(&level(board), &mut scanner(solution))
}

fn flaw(board: &str, solution: &str) -> String {
    played(board, solution).unwrap().flaw().expect(solution).message
}

#[test]
fn the_cody_example_scores_2() {
    assert_eq!(judged(&CODY, EXAMPLE, "[5]", Program), Ok(vec![Some(2)]));
}

#[test]
fn every_notation_replays_to_the_same_counts_with_the_player_starting_on_a_goal() {
    for solution in [
        "urrdL",
        "URRDL",
        "u r r\nd L\n",
        "5 1\nurrdL",
        "5/1 u2rdL",
        "u0\n2(r)(dL)",
        "Best so far\n; by Ann\nSolution: urrdL",
        "urrdL ; score = 6 [best]\n# the end",
        "```\nurrdL\n```",
        "[-1 6 6 1 -6]",
        "Moves=[-1, 6, 6, ...\n 1, -6]'; % done",
        "-1\n6\n6\n1\n-6\n",
        "-1.0000e+00 6.0000e+00 +6 1 \u{2212}6",
        "\"-1\",\"6\",\"6\",\"1\",\"-6\"",
        "```matlab\n[-1;6;6;1;-6]\n```",
    ] {
        let replay = played(ON_GOAL, solution).expect(solution);
        let counts = Claim { moves: 5, pushes: 1 };
        assert_eq!((replay.flaw(), replay.counts()), (None, counts), "{solution}");
    }
}

#[test]
fn the_wrong_case_is_only_noted() {
    assert_eq!(played(ON_GOAL, "urrdL").unwrap().miscased_step, None);
    assert_eq!(played(ON_GOAL, "urrdl").unwrap().miscased_step, Some(5));
    assert_eq!(played(ON_GOAL, "uRrdl").unwrap().miscased_step, Some(2));
}

#[test]
fn the_player_on_a_goal_is_not_a_box() {
    let message = flaw("######/#@.  #/# $  #/#    #/######", "r");
    assert_eq!(message, "not solved after 1 move: 1 box not on a goal");
}

#[test]
fn an_illegal_step_is_named_with_what_blocked_it() {
    for (board, solution, step, reason) in [
        ("########/#@$$.. #/########", "RR", 1, "pushes a box right into another box"),
        ("######/#@#$.#/######", "R", 1, "walks right into a wall"),
        ("#######/#@$* .#/#######", "R", 1, "pushes a box right into another box"),
        ("#####/#@$.#/#####", "RRl", 2, "row 2, column 3 pushes a box right into a wall"),
        (EXAMPLE, "[5 8]", 2, "8 is not a step: with 5 rows"),
        (EXAMPLE, "[0]", 1, "0 is not a step"),
        (EXAMPLE, "[5.5]", 1, "5.5 is not a step"),
    ] {
        let illegal = played(board, solution).unwrap().illegal.unwrap();
        assert!(illegal.step == step && illegal.reason.contains(reason), "{illegal:?}");
    }
}

#[test]
fn the_final_position_decides_and_every_step_counts() {
    let board = "######/#@$. #/######";
    assert_eq!(judged(&LURD, board, "3 1/Rlr", Program), Ok(vec![Some(4)]));
    assert!(flaw(board, "RR").starts_with("not solved"));
}

#[test]
fn the_empty_solution_solves_a_circular_level() {
    let board = "#####/#@* #/#####";
    assert_eq!(judged(&LURD, board, "0 0", Program), Ok(vec![Some(0)]));
    for solution in ["", "[]", "0 0"] {
        assert_eq!(judged(&CODY, board, solution, Person), Ok(vec![Some(0)]));
    }
}

#[test]
fn claims_are_owed_by_programs_and_checked_for_all_but_setters() {
    let judge = |answer, author| judged(&LURD, ON_GOAL, answer, author);
    assert!(judge("urrdL", Program).unwrap_err().contains("MOVES PUSHES"));
    assert_eq!(judge("urrdL", Person), Ok(vec![Some(6)]));
    for author in [Program, Person] {
        assert!(judge("5 2/urrdL", author).unwrap_err().starts_with("the claim is 5 moves and 2"));
    }
    assert_eq!(judge("1 1/urrdL", Setter), Ok(vec![Some(6)]));
    assert_eq!(judge("-1", Program), Ok(vec![None]));
}

#[test]
fn a_program_keeps_to_its_problems_notation() {
    for answer in ["5 1/[-1 6 6 1 -6]", "5 1/urrdL/; done"] {
        assert!(judged(&LURD, ON_GOAL, answer, Program).unwrap_err().starts_with("malformed"));
    }
    assert!(judged(&CODY, ON_GOAL, "urrdL", Program).unwrap_err().starts_with("malformed"));
}

#[test]
fn every_malformed_solution_names_its_line_and_cause() {
    let deep = format!("{}u{}", "(".repeat(101), ")".repeat(101));
    let wide = format!("2({})", "ud".repeat(1 << 19));
    for (solution, line, cause) in [
        ("ur\nrxdL", 2, "expected a step"),
        ("urrdL3", 1, "expected a step"),
        ("u)", 1, "expected a step"),
        ("u2()", 1, "an empty run-length group"),
        ("u(())", 1, "an empty run-length group"),
        ("u0r", 1, "at least 1"),
        ("u2(r", 1, "never closed"),
        (&deep, 1, "nest more than 100 deep"),
        (&wide, 1, "a group holds more than"),
        ("no idea, sorry", 1, "expected a step"),
        ("llll x", 1, "expected a step"),
        ("[-1 6", 1, "never closed"),
        ("[-1\nsix]", 2, "a number of the vector"),
        ("[NaN]", 1, "a number of the vector"),
        ("NaN\n6\n6", 1, "found `NaN`"),
        ("[-1] 6", 1, "nothing after the vector"),
    ] {
        assert_refused(played(ON_GOAL, solution), line, cause);
    }
}

#[test]
fn counts_past_100_million_steps_are_refused_at_the_count() {
    for (solution, column) in [
        ("100000001u", 9),
        ("99999999999999999999999999u", 9),
        ("50000001(ud)", 11),
        ("9999(9999(9999(ud)))", 15),
        ("u100000000d", 11),
    ] {
        let error = played(ON_GOAL, solution).unwrap_err();
        assert!(error.cause.contains("limit of 100 million steps"), "{error}");
        assert_eq!(error.column, Some(column), "{solution}");
    }
    assert_eq!(played(ON_GOAL, "100000000u").unwrap().illegal.unwrap().step, 2);
}

#[test]
fn a_long_solution_is_streamed_and_its_errors_keep_their_place() {
    let source = std::io::repeat(b'\n').take(300_000).chain(&b"500000(ud)urrdL?"[..]);
    let error = replay(&level(ON_GOAL), &mut Scanner::new(source)).unwrap_err();
    assert_eq!((error.line, error.column), (300_001, Some(16)));
    assert_eq!(played(ON_GOAL, &("ud".repeat(500_000) + "urrdL")).unwrap().game.moves(), 1_000_005);
}

#[test]
fn several_solutions_part_at_claims_or_blank_lines_or_line_ends() {
    for (text, expected) in [
        ("1 1/R/2 1/u/R", ["1 1/R", "2 1/u/R"]),
        ("R//u/R", ["R", "u/R"]),
        ("Level one/R/Level two/uR", ["R", "uR"]),
        ("[5]/[-5]", ["[5]", "[-5]"]),
    ] {
        let found = split_solutions(&rows(text), 2).unwrap();
        assert_eq!([&found[0].text, &found[1].text], expected.map(rows).each_ref());
    }
    assert_eq!(split_solutions("R\nR\nR", 2), None);
}
