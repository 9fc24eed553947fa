use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::klotski::parse_boards;

use crate::{assert_refused, rows};

const CLEAN: &str = "1/field 3 by 2 ; move A to 2 : 0/AB./.B#/";

#[test]
fn a_board_reads_the_same_however_it_was_typed() {
    let clean = parse_boards(&rows(CLEAN)).unwrap();
    for typed in [
        "field 3 by 2 ; move A to 2 : 0/AB./.B#",
        "1/field 3 by 2; move A to 2:0/AB./.B#",
        "1/FIELD 3 BY 2 ; Move A TO 2 : 0/AB./.B#",
        "1/field 3 by 2 ; move a to 2 : 0/AB./.B#",
        "/1//field 3 by 2 ; move A to 2 : 0  //AB.  //.B#//",
        "1/field 3 by 2 ; move A to 2 : 0/A B ./. B #",
        "1/My first board/field 3 by 2 ; move A to 2 : 0/AB./.B#/; the end",
    ] {
        assert_eq!(parse_boards(&rows(typed)).as_ref(), Ok(&clean), "{typed}");
    }
}

#[test]
fn digits_and_both_cases_name_tiles() {
    let board = parse_boards(&rows("field 4 by 1 ; move a to 3 : 0/A7a.")).unwrap().remove(0);
    let names: Vec<u8> = board.tiles().iter().map(|tile| tile.name).collect();
    assert_eq!((&names[..], board.goal_tile()), (&b"A7a"[..], 2));
}

#[test]
fn a_place_is_the_leftmost_square_of_the_topmost_row() {
    let board = parse_boards(&rows("field 3 by 2 ; move A to 2 : 0/.A./AA.")).unwrap().remove(0);
    assert_eq!(board.tiles()[0].place, Point { x: 1, y: 0 });
    let bounding_corner = parse_boards(&rows("field 3 by 2 ; move A to 0 : 0/.A./AA."));
    assert_refused(bounding_corner, 1, "stick out of the field");
}

#[test]
fn every_refusal_names_its_line_and_cause() {
    let header = "field 3 by 2 ; move A to 2 : 0";
    for (text, line, cause) in [
        ("H/A../..A", 3, "tile A are not connected"),
        ("H/A../.A.", 3, "tile A are not connected"),
        ("H/B../...", 1, "the goal tile A is not on the board"),
        ("H/AA./...", 1, "stick out of the field"),
        ("H/A.#/...", 1, "there is a wall at 2 : 0"),
        ("H/A../....", 3, "4 squares, but the header's width is 3"),
        ("H/A./...", 2, "2 squares, but the header's width is 3"),
        ("H/A..", 1, "gives 2 rows, found 1"),
        ("H/A../H/A../...", 1, "gives 2 rows, found 1"),
        ("H/A../.../...", 4, "more rows than the 2"),
        ("H/A?./...", 2, "`?` is not a square"),
        ("2/H/A../...", 1, "expected 2, found 1"),
        ("1/H/A../.../H/A../...", 5, "more boards than the 1"),
        ("A.B/...", 1, "a row without a header"),
        ("", 1, "the file is empty"),
        ("some words", 1, "no board found"),
        ("feild 3 by 2 ; move A to 2 : 0/A../...", 1, "expected `field`"),
        ("field 3 by 2 ; move A to -1 : 0/A../...", 1, "expected the goal's X"),
        ("field 3 by 2 ; move . to 1 : 0/A../...", 1, "the goal tile's letter"),
        ("H please/A../...", 1, "expected the end of the header"),
        ("field 0 by 2 ; move A to 0 : 0", 1, "at least 1"),
        ("field 65 by 1 ; move A to 0 : 0", 1, "too large"),
        ("field 33 by 32 ; move A to 0 : 0", 1, "too large"),
        ("field 99999999999999999999 by 1 ; move A to 0 : 0", 1, "too large"),
    ] {
        assert_refused(parse_boards(&rows(&text.replace('H', header))), line, cause);
    }
}

#[test]
fn a_refusal_points_at_the_square() {
    let error = parse_boards(&rows("field 3 by 1 ; move A to 0 : 0/A . A")).unwrap_err();
    assert_eq!(error.excerpt(), "2 | A . A\n  |     ^\n");
}
