//! The solver against the naive one, on seeded random boards.

use std::collections::BTreeSet;

use gridjudge_puzzles::grid::Grid;
use gridjudge_puzzles::klotski::{Board, EMPTY, Metric};
use gridjudge_reference::Budget;
use gridjudge_reference::klotski::{Keys, Plan};

use super::random::{Random, Recipe, Symmetry, parsed, reflect};
use super::{naive, optimum, optimum_by};

const CROWDED: Recipe = Recipe { field: (4, 5), room: (4, 5), empty_squares: 4, buried_tiles: 0 };

/// Plans that send even a small board to each search: layers, depth first, and layers with a bound.
fn plans(bitboards: bool) -> [Plan; 3] {
    let plan = Plan { bitboards, ..Plan::default() };
    [
        plan,
        Plan { explosive_children: 0, first_dive: 1 << 24, ..plan },
        Plan { explosive_children: 0, first_dive: 0, ..plan },
    ]
}

/// Compares on `count` boards of each symmetry that get the wanted keys.
fn compare(seed: u8, count: usize, bitboards: bool, words: usize, recipes: &[Recipe]) {
    let mut random = Random::new(seed);
    let plans = plans(bitboards);
    let (mut kinds_of_keys, mut optima) = (BTreeSet::new(), BTreeSet::new());
    for symmetry in [Symmetry::None, Symmetry::Exact, Symmetry::Near] {
        let boards = recipes.iter().cycle().take(100 * count);
        let boards = boards.map(|&recipe| random.board(recipe, symmetry));
        let mut compared = 0;
        for board in boards.filter(|board| plans[0].keys(board).words == words).take(count) {
            let keys = plans[0].keys(&board);
            assert!(keys.mirrored || symmetry != Symmetry::Exact, "no mirror found in\n{board}");
            kinds_of_keys.insert(keys);
            compared += 1;
            for &metric in Metric::ALL {
                let expected = naive::optimum(&board, metric);
                optima.insert(expected);
                for plan in plans {
                    let budget = Budget { extra_threads: compared % 2, ..Budget::default() };
                    let plan = Plan { portable: compared % 3 == 0, ..plan };
                    let found = optimum_by(plan, &board, metric, &budget);
                    assert_eq!(found, expected, "{plan:?} in {metric:?}\n{board}");
                }
            }
        }
        assert_eq!(compared, count, "too few {symmetry:?} boards have the wanted keys");
    }
    for mirrored in [false, true] {
        assert!(kinds_of_keys.contains(&Keys { bitboards, words, mirrored }));
    }
    assert!(optima.contains(&None) && optima.last() > Some(&Some(8)), "dull boards: {optima:?}");
}

fn open_field(width: i32, height: i32, empty_squares: usize) -> Recipe {
    Recipe { field: (width, height), room: (width, height), empty_squares, buried_tiles: 0 }
}

fn buried(field: (i32, i32), buried_tiles: usize) -> Recipe {
    let room = (4 + field.0 % 2, 4 + field.1 % 2);
    Recipe { field, room, empty_squares: 4, buried_tiles }
}

fn small_fields() -> [Recipe; 5] {
    [CROWDED, open_field(4, 4, 4), open_field(3, 3, 5), open_field(5, 5, 4), open_field(7, 2, 6)]
}

#[test]
fn bitboards_of_one_word() {
    compare(1, 60, true, 1, &small_fields());
}

#[test]
fn bitboards_of_two_words() {
    compare(2, 30, true, 2, &[open_field(6, 6, 5), buried((8, 8), 5), buried((7, 6), 6)]);
}

#[test]
fn bitboards_of_three_words() {
    compare(3, 20, true, 3, &[buried((8, 8), 12), buried((9, 7), 14), open_field(7, 7, 4)]);
}

#[test]
fn lists_of_one_word() {
    compare(4, 60, false, 1, &small_fields());
}

#[test]
fn lists_of_two_words() {
    compare(5, 20, false, 2, &[buried((9, 9), 6), buried((64, 4), 4), buried((5, 64), 3)]);
}

#[test]
fn lists_of_three_words() {
    compare(6, 20, false, 3, &[buried((12, 12), 12), buried((16, 15), 12)]);
}

#[test]
fn lists_of_six_words() {
    compare(7, 15, false, 6, &[buried((16, 16), 30), buried((21, 21), 24)]);
}

#[test]
fn lists_of_eleven_words() {
    compare(8, 10, false, 11, &[buried((32, 32), 62), buried((64, 15), 62)]);
}

fn reflected(board: &Board, way: usize) -> Board {
    let squares = board.squares();
    let (width, height) = (squares.width(), squares.height());
    let image = |point| reflect(way, (width as i32, height as i32), point);
    let mut turned = match way & 4 {
        0 => Grid::filled(width, height, EMPTY),
        _ => Grid::filled(height, width, EMPTY),
    };
    squares.points().for_each(|point| turned[image(point)] = squares[point]);
    let tile = &board.tiles()[board.goal_tile()];
    let at_goal = tile.shape.iter().map(|&square| image(board.goal() + square));
    parsed(&turned, tile.name, at_goal.min_by_key(|point| (point.y, point.x)).unwrap()).unwrap()
}

#[test]
fn turning_or_mirroring_a_board_keeps_its_optimum() {
    let mut random = Random::new(9);
    for recipe in [CROWDED, open_field(5, 5, 4), buried((11, 8), 8)] {
        for symmetry in [Symmetry::None, Symmetry::Exact, Symmetry::Near].repeat(5) {
            let board = random.board(recipe, symmetry);
            for &metric in Metric::ALL {
                let expected = optimum(&board, metric);
                for turned in (1..8).map(|way| reflected(&board, way)) {
                    assert_eq!(optimum(&turned, metric), expected, "{metric:?}\n{board}\n{turned}");
                }
            }
        }
    }
}
