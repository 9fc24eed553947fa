use gridjudge_puzzles::sokoban::{Game, Level, Metric, Solution};
use gridjudge_reference::sokoban::find;
use gridjudge_reference::{Budget, Outcome};
use proptest::prelude::*;

use super::levels::{arbitrary, parse, room, scrambled};
use super::seeded;
use crate::naive;

/// Replays the solution if there is one.
fn is_solvable(level: &Level) -> bool {
    let budget = Budget { positions: Some(20_000_000), ..Budget::default() };
    match find::run(level, &budget).outcome {
        Outcome::Solved(steps) => Solution::checked(level, &steps).map(|_| true).unwrap(),
        Outcome::Unsolvable => false,
        other => panic!("{other:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn it_agrees_with_a_naive_search(level in arbitrary()) {
        let cost = naive::sokoban_cost(&Game::new(&level), Metric::Moves);
        prop_assert_eq!(is_solvable(&level), cost.is_some());
    }

    #[test]
    fn it_solves_crowded_rooms((level, _) in scrambled(7, 9)) {
        prop_assert!(is_solvable(&level));
    }

    #[test]
    fn it_finds_the_same_solution_each_time((level, _) in scrambled(10, 12)) {
        let [first, second] = [(); 2].map(|()| find::run(&level, &Budget::default()));
        prop_assert!(Solution::checked(&level, first.outcome.solution().unwrap()).is_ok());
        prop_assert_eq!(first, second);
    }
}

#[test]
fn what_the_player_cannot_get_at_must_be_in_order() {
    assert!(is_solvable(&parse("#####/#@#*#/#####")));
    assert!(is_solvable(&parse("#######/#@$.#*#/#######")));
    assert!(!is_solvable(&parse("########/#@#.$  #/########")));
    assert!(!is_solvable(&parse("#######/#@$ #.#/#######")));
}

#[test]
fn it_solves_a_level_with_more_boxes_than_a_word_has_bits() {
    let level = room(70, 5, |x, y| if (x, y) == (0, 0) { '@' } else { b" $ . "[y].into() });
    assert!(is_solvable(&level));
}

#[test]
fn it_crosses_the_largest_board() {
    let level = room(253, 253, |x, y| match (x, y) {
        (0, 0) => '@',
        (1, 1) | (251, 1) => '$',
        (0, 252) | (252, 252) => '.',
        _ => ' ',
    });
    assert!(is_solvable(&level));
}

#[test]
fn a_huge_easy_level_takes_few_positions() {
    let level = room(100, 100, |x, y| match (x % 10, y % 10) {
        _ if (x, y) == (0, 0) => '@',
        (2, 3) => '$',
        (6, 7) => '.',
        _ => ' ',
    });
    let budget = Budget { positions: Some(200_000), ..Budget::default() };
    let report = find::run(&level, &budget);
    assert!(Solution::checked(&level, report.outcome.solution().unwrap()).is_ok());
}
