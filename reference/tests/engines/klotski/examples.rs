//! Boards whose optima are known or plain to see.

use gridjudge_puzzles::klotski::{Board, Metric, parse_boards};
use gridjudge_reference::Budget;
use gridjudge_reference::klotski::Plan;

use super::{board, optimum, optimum_by};

const METRICS: [Metric; 3] = [Metric::Moves, Metric::Slides, Metric::Steps];

fn optima(board: &Board) -> [Option<u64>; 3] {
    METRICS.map(|metric| optimum(board, metric))
}

/// An empty square field with some tiles, each as its name, its corner and its size.
fn field(side: usize, goal: (usize, usize), tiles: &[(char, [usize; 2], [usize; 2])]) -> Board {
    let mut rows = vec![vec!['.'; side]; side];
    for &(name, [x, y], [width, height]) in tiles {
        rows[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill(name));
    }
    board(goal, &rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/"))
}

/// The optima, which must be found without listing an open board's countless positions.
fn optima_at_once(board: &Board) -> [Option<u64>; 3] {
    let budget = Budget { positions: Some(200_000), ..Budget::default() };
    METRICS.map(|metric| optimum_by(Plan::default(), board, metric, &budget))
}

#[test]
fn the_examples_of_the_statement() {
    let text = "2\nfield 4 by 5 ; move B to 1 : 3\nABBC\nDBBE\nFGHI\nFJKI\nL..M\n\
                field 5 by 4 ; move B to 3 : 1\nAADDI\nBBEG.\nBBEH.\nCCFFJ";
    let boards = parse_boards(text).unwrap();
    assert_eq!(optimum(&boards[0], Metric::Moves), Some(17));
    assert_eq!(optima(&boards[1]), [81, 90, 116].map(Some));
}

#[test]
fn a_solved_start_costs_nothing() {
    assert_eq!(optima(&board((0, 0), "A")), [Some(0); 3]);
}

#[test]
fn travel_round_a_corner_is_one_move() {
    assert_eq!(optima(&board((1, 1), "A./B.")), [1, 2, 2].map(Some));
}

#[test]
fn a_twin_on_the_goal_does_not_count() {
    assert_eq!(optima(&board((1, 0), "AB.")), [Some(2); 3]);
    assert_eq!(optima(&board((2, 0), "A.B")), [None; 3]);
}

#[test]
fn no_tile_wraps_round_the_edge() {
    assert_eq!(optima(&board((0, 1), "##A/.##")), [None; 3]);
    assert_eq!(optima(&board((0, 1), "#BA/.#C")), [None; 3]);
}

#[test]
fn fields_one_square_wide() {
    let line = format!("A{}", ".".repeat(63));
    let column: Vec<String> = line.chars().map(String::from).collect();
    assert_eq!(optima(&board((63, 0), &line)), [1, 1, 63].map(Some));
    assert_eq!(optima(&board((0, 63), &column.join("/"))), [1, 1, 63].map(Some));
}

#[test]
fn a_tile_can_carry_another_in_its_hole() {
    assert_eq!(optima(&board((2, 0), "AAAA../AB.A../AAAA..")), [4, 4, 4].map(Some));
}

#[test]
fn four_tiles_on_the_goal_of_an_open_field() {
    let corners = [('B', [8, 8]), ('C', [9, 8]), ('D', [8, 9]), ('E', [9, 9])];
    let mut tiles = corners.map(|(name, corner)| (name, corner, [1, 1])).to_vec();
    tiles.push(('A', [0, 0], [2, 2]));
    assert_eq!(optima_at_once(&field(12, (8, 8), &tiles)), [5, 6, 20].map(Some));
}

#[test]
fn a_goal_tile_shut_in_a_corner_of_an_open_field() {
    let tiles = [
        ('A', [0, 0], [2, 2]),
        ('B', [2, 0], [1, 2]),
        ('C', [0, 2], [2, 1]),
        ('D', [8, 8], [2, 1]),
        ('E', [8, 9], [1, 1]),
    ];
    assert_eq!(optima_at_once(&field(12, (8, 8), &tiles)), [4, 5, 20].map(Some));
}

#[test]
fn the_largest_field_with_the_most_tiles() {
    let names = ('B'..='Z').chain('a'..='z').chain('0'..='9');
    let mut tiles: Vec<_> =
        names.enumerate().map(|(at, name)| (name, [at % 32, 10 + at / 32], [1, 1])).collect();
    tiles.push(('A', [31, 0], [1, 1]));
    assert_eq!(optima_at_once(&field(32, (31, 31), &tiles))[..2], [Some(2), Some(3)]);
}

#[test]
fn a_wall_across_an_open_field_is_a_proof() {
    let tiles = [('#', [0, 6], [12, 1]), ('A', [0, 0], [1, 1]), ('B', [3, 3], [2, 1])];
    assert_eq!(optima_at_once(&field(12, (9, 9), &tiles)), [None; 3]);
}
