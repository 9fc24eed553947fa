use gridjudge_puzzles::klotski::{COUNTS, MOVE_LISTS, Metric, Reader, parse_boards};
use gridjudge_puzzles::variant::Author::{Person, Program, Setter};

use crate::{assert_refused, judged, rows, scanner};

const OPEN: &str = "field 3 by 3 ; move A to 2 : 2/A../.#./B..";
const TWO: &str = "2/field 2 by 1 ; move A to 1 : 0/A./field 2 by 1 ; move A to 1 : 0/AB";

/// Moves, slides and steps.
fn costs(board: &str, list: &str) -> Vec<u64> {
    let boards = parse_boards(&rows(board)).unwrap();
    let replay = Reader::new(Program).all(&boards, &mut scanner(&rows(list))).unwrap().remove(0);
    assert_eq!(replay.flaw(), None, "{list}");
    Metric::ALL.iter().map(|&metric| replay.game.cost(metric)).collect()
}

fn flaw(board: &str, list: &str) -> String {
    judged(&MOVE_LISTS, board, list, Program).unwrap_err()
}

#[test]
fn travel_round_a_corner_is_one_move_in_every_notation() {
    for list in ["1/A RRDD", "A rrdd", "A 2 2", "A 2 : 2", "1/A R/A RD/A D", "1/A 1 0/A 2 1/A D"] {
        assert_eq!(costs(OPEN, list), [1, 2, 4], "{list}");
    }
}

#[test]
fn a_tile_that_moves_again_later_counts_again() {
    assert_eq!(costs(OPEN, "3/A R/B U/A RDD"), [3, 4, 5]);
}

#[test]
fn a_place_costs_its_cheapest_path_in_each_metric() {
    // The stairs take 6 steps in 6 slides, and the way round the edge 12 steps in 4.
    let board = "field 6 by 5 ; move A to 3 : 4/....../A.###./#..##./##..#./###...";
    assert_eq!(costs(board, "A 3 4"), [1, 4, 6]);
}

#[test]
fn an_illegal_move_is_named_with_what_blocked_it() {
    for (list, message) in [
        ("A L", "move 1 is illegal: tile A cannot go left from 0 : 0: it would leave the field"),
        ("A RRR", "move 1 is illegal: tile A cannot go right from 2 : 0: it would leave"),
        ("A 3 0", "move 1 is illegal: tile A cannot lie at 3 : 0: it would leave the field"),
        ("A -1 0", "it would leave the field"),
        ("B R/A RD", "move 2 is illegal: tile A cannot go down from 1 : 0: blocked by the wall"),
        ("A D/A D", "move 1 is illegal: tile A cannot go down from 0 : 1: blocked by tile B"),
        ("A 0 0", "must not stay put"),
        ("A R/Z R", "move 2 is illegal: there is no tile Z"),
    ] {
        assert!(flaw(OPEN, list).contains(message), "{}", flaw(OPEN, list));
    }
    assert!(flaw("field 3 by 1 ; move A to 2 : 0/AB.", "A 2 0").contains("no free path"));
}

#[test]
fn long_tiles_side_by_side_do_not_pass_through_each_other() {
    let board = "field 6 by 2 ; move A to 4 : 0/AABBB./......";
    assert!(flaw(board, "A RRRR").contains("blocked by tile B at 2 : 0"));
    assert_eq!(costs(board, "B D/A RRRR"), [2, 2, 5]);
}

#[test]
fn only_the_named_tile_counts_at_the_goal() {
    assert!(flaw(OPEN, "B RR").contains("tile A lies at 0 : 0, and its goal is 2 : 2"));
}

#[test]
fn x_runs_to_the_right_and_y_down() {
    let board = "field 2 by 2 ; move A to 1 : 0/A./..";
    assert_eq!(costs(board, "A R"), [1, 1, 1]);
    assert!(flaw(board, "A 0 1").contains("not solved"));
}

#[test]
fn a_solved_start_takes_no_move_and_the_final_position_decides() {
    let board = "field 2 by 1 ; move A to 0 : 0/A.";
    assert_eq!(costs(board, "0"), [0, 0, 0]);
    assert!(flaw(board, "A R").contains("not solved"));
}

#[test]
fn the_count_line_must_be_true_unless_a_setter_wrote_it() {
    assert!(flaw(OPEN, "2/A RR/A DD").starts_with("board 1: the count line says 2"));
    assert_eq!(judged(&MOVE_LISTS, OPEN, "2/A RR/A DD", Setter), Ok(vec![Some(1)]));
}

#[test]
fn a_digit_names_a_tile_and_not_a_count_when_a_move_follows() {
    assert_eq!(costs("field 3 by 1 ; move 1 to 2 : 0/1..", "1/1 2 0"), [1, 1, 2]);
}

#[test]
fn only_people_may_add_titles() {
    let titled = "Board one/1/A R/; stuck/-1";
    assert_eq!(judged(&MOVE_LISTS, TWO, titled, Person), Ok(vec![Some(1), None]));
    assert!(flaw(TWO, titled).starts_with("malformed at line 1"));
}

#[test]
fn every_malformed_list_names_its_line_and_cause() {
    let boards = parse_boards(&rows(TWO)).unwrap();
    for (list, line, cause) in [
        ("A R/-1", 1, "the number of moves for board 1"),
        ("1/A R/", 3, "the number of moves for board 2"),
        ("1/A R/-1/0", 4, "more lists than the 2 boards"),
        ("-1/A R/-1", 2, "no move may follow -1"),
        ("1/AR/-1", 2, "a move such as"),
        ("1/A/-1", 2, "a path of U, D, L and R, or a place"),
        ("1/A 1/-1", 2, "the place's Y"),
        ("1/A 99999999999 0/-1", 2, "or a place"),
        ("1/A RX/-1", 2, "the end of the move"),
    ] {
        assert_refused(Reader::new(Program).all(&boards, &mut scanner(&rows(list))), line, cause);
    }
}

#[test]
fn counts_are_whole_numbers_one_for_each_board() {
    assert_eq!(judged(&COUNTS, TWO, " 1/-1/", Program), Ok(vec![Some(1), None]));
    let hidden_tail = format!("{}1junk -1", "0".repeat(4095));
    for answer in
        ["1", "1 -1 0", "1.0 -1", "1 -2", "one -1", "99999999999999999999 1", &hidden_tail]
    {
        let message = judged(&COUNTS, TWO, answer, Program).unwrap_err();
        assert!(message.starts_with("malformed at line 1"), "{message}");
    }
}
