use gridjudge_base::text::decode;
use gridjudge_puzzles::Rules;
use gridjudge_puzzles::rush_hour::{MoveLists, RushHour, parse_boards};
use gridjudge_puzzles::variant::Author::{Person, Program, Setter};
use gridjudge_puzzles::variant::Variant;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{judged, rows, scanner};

/// Solved by `B-1 A+3`.
const LINE: &str = "oooooooooBoooAABoooooxooCCCooooooooo";
const SIX: &str = "....../...B../.AAB../...x../CCC.../......";
const STUCK: &str = "ooooooooooooAAoxoooooooooooooooooooo";

fn flaw(list: &str) -> String {
    judged(&MoveLists, LINE, list, Program).unwrap_err()
}

#[test]
fn a_board_reads_the_same_however_it_was_typed() {
    let spaced = Vec::from_iter(SIX.chars().map(String::from));
    for typed in [
        SIX.to_owned(),
        format!("\u{feff}{}\r\n\r\n", SIX.replace('/', "\r\n")),
        SIX.replace('/', "//"),
        SIX.replace('/', "|"),
        spaced.join(" "),
        spaced.join(","),
        format!("02 {LINE} 96"),
        format!("2,\"{LINE}\",96"),
        format!("1/; a comment/# another/Level 1:/  {LINE}  //"),
    ] {
        let boards = parse_boards(&decode(rows(&typed).as_bytes())).expect(&typed).boards;
        assert_eq!(RushHour::write(&boards, &MoveLists), format!("{LINE}\n"), "{typed}");
        assert!(MoveLists.suits(&decode(rows(&typed).as_bytes())));
    }
    let file = parse_boards(&rows(&format!("{SIX}/{SIX}/Expert/{LINE}"))).unwrap();
    assert_eq!(file.titles, [None, None, Some("Expert".to_owned())]);
}

#[test]
fn every_refusal_names_its_line_column_and_cause() {
    let five = &SIX[7..];
    for (text, line, column, cause) in [
        (LINE[1..].to_owned(), 1, Some(36), "35 squares, but needs 36"),
        (format!("60 {LINE}o 7"), 1, Some(40), "37 squares, but needs 36"),
        (SIX.replace(".AAB..", ".AAB."), 3, Some(6), "this row has 5 squares"),
        (SIX.replace('x', "#"), 4, Some(4), "`#` is not a square"),
        (format!("{LINE}/#{}", &LINE[1..]), 2, Some(1), "`#` is not a square"),
        (SIX.replace('C', "c"), 5, Some(1), "`c` is not a square"),
        (SIX.replace('x', "X"), 4, Some(4), "car X has one square"),
        (SIX.replace("CCC.", "CC.C"), 5, Some(4), "car C must be one straight line"),
        (SIX.replace("...x", "C..x"), 5, Some(2), "car C must be one straight line"),
        (format!("oooooDD{}", &LINE[7..]), 1, Some(7), "car D must be one straight line"),
        (SIX.replace('A', "X"), 1, Some(1), "no car A"),
        (SIX.replace('A', "X").replace('B', "A"), 2, Some(4), "car A must lie along a row"),
        (five.to_owned(), 1, Some(1), "has 5 rows, but needs 6"),
        (format!("{five}//{SIX}"), 1, Some(1), "has 5 rows, but needs 6"),
        (format!("{five}/{LINE}"), 1, Some(1), "has 5 rows, but needs 6"),
        (format!("{SIX}/......"), 7, Some(1), "has 1 row, but needs 6"),
        (format!("2/{LINE}"), 1, None, "announces 2 boards, but the file has 1"),
        (String::new(), 1, None, "the file is empty"),
    ] {
        let error = parse_boards(&rows(&text)).expect_err(&text);
        assert!(
            (error.line, error.column) == (line, column) && error.cause.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn each_slide_is_a_move_and_the_final_position_decides() {
    for (list, moves) in
        [("B-1 A+3", 2), ("2/B-1/A+3/", 2), ("3 B-1 A+1 A+2", 3), ("B-1 A+3 C+3", 3)]
    {
        assert_eq!(judged(&MoveLists, LINE, list, Program), Ok(vec![Some(moves)]), "{list}");
    }
    assert!(flaw("B-1 A+3 A-1").ends_with("car A is 1 square from the right edge"));
    let in_steps = MoveLists.pose(LINE, 1).unwrap().replay(&mut scanner("B-1 A+3"), Program);
    assert_eq!(in_steps.unwrap()[0].cost(), Some(4));
}

#[test]
fn a_wrong_list_is_named_with_its_cause() {
    for (list, message) in [
        ("A+3", "move 1 is illegal: car A cannot go right 3: blocked by car B at row 3, column 4"),
        ("B+2", "car B cannot go down 2: blocked by the wall at row 4, column 4"),
        ("B-2", "car B cannot go up 2: it would leave the board"),
        (
            "B-1 A+4",
            "move 2 is illegal: car A cannot go right 4: it would leave the board, and need",
        ),
        ("C-1", "it would leave the board"),
        ("A+0", "must not stay put"),
        ("Z+1", "there is no car Z"),
        ("4/B-1 A+3", "the count says 4, but the list has 2 moves"),
        ("B-1 A3", "expected a move such as"),
        ("B-1 A+-3", "expected a move such as"),
        ("B-1 A+65539", "expected a move such as"),
        ("b-1 a+3", "expected a move such as"),
        ("B-1, A+3", "expected a move such as"),
        ("-1 B-1", "no move may follow -1"),
        ("2 B-1 A+3 0", "more lists than the 1 board"),
        (&"C+1 C-1 ".repeat(500_001), "at most a million moves"),
    ] {
        assert!(flaw(list).contains(message), "{}", flaw(list));
    }
}

#[test]
fn people_may_write_a_line_for_each_board_but_programs_owe_counts() {
    let (boards, lines) = (format!("{LINE}/{STUCK}/{LINE}"), "b\u{2212}1, a+3 ; best/-1//B-1 A+3");
    let costs = Ok(vec![Some(2), None, Some(2)]);
    assert_eq!(judged(&MoveLists, &boards, lines, Person), costs);
    assert_eq!(judged(&MoveLists, &boards, "9/B-1 A+3/-1/B-1 A+3", Setter), costs);
    assert!(
        judged(&MoveLists, &boards, "B-1 A+3/-1/2 B-1 A+3", Program)
            .unwrap_err()
            .contains("the number of moves for board 1")
    );
    assert!(judged(&MoveLists, &boards, "B-1 A+3/-1", Person).unwrap_err().contains("for board 3"));
    let restated = MoveLists.pose(&rows(&boards), 0).unwrap().restate(&rows(lines)).unwrap();
    assert_eq!(judged(&MoveLists, &boards, &restated, Program), costs);

    let file = parse_boards(&rows(&boards)).unwrap();
    for list in [lines, "B-1/A+3"] {
        assert!(RushHour::replay(&file, 2, &mut scanner(&rows(list))).unwrap().game.is_solved());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_slip_panics_a_parser_or_drops_a_board(
        slips in prop::collection::vec((any::<Index>(), select(&["", "é", "#", "7", " ", "\n", "-", "A", "k"][..])), 1..3),
    ) {
        let spoil = |text: &str| {
            let mut parts = Vec::from_iter(text.chars().map(String::from));
            slips.iter().for_each(|(at, slip)| *at.get_mut(&mut parts) = (*slip).to_owned());
            parts.concat()
        };
        let text = spoil(&rows(&format!("{LINE}/{SIX}/2 {LINE} 96")));
        let has_comment = text.lines().any(|line| line.starts_with('#'));
        let boards = parse_boards(&text).ok().map(|file| file.boards.len());
        prop_assert!(has_comment || boards.is_none_or(|boards| boards == 3), "{}", text);
        let is_plain = |message: String| !message.contains(char::is_control);
        prop_assert!(judged(&MoveLists, LINE, &spoil("2/B-1 A+3"), Person).err().is_none_or(is_plain));
    }
}
