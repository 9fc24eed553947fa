use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Game, Level, Metric, Solution};
use gridjudge_reference::Budget;
use gridjudge_reference::sokoban::{Aim, improve};
use proptest::prelude::*;
use proptest::sample::select;

use super::levels::{parse, scrambled, steps};
use super::seeded;
use crate::naive;

/// The replayed ranks of the given solution and of each that the improver announces.
fn ranks(
    level: &Level,
    steps: &[Direction],
    metric: Metric,
    positions: Option<u64>,
) -> Vec<(u64, u64)> {
    let rank =
        |steps: &[Direction]| Aim::Best(metric).rank(&Solution::checked(level, steps).unwrap());
    let mut ranks = vec![rank(steps)];
    let budget = Budget { positions, ..Budget::default() };
    improve::run(level, steps, metric, &budget, |steps| ranks.push(rank(steps)));
    ranks
}

fn costs(level: &Level, steps: &[Direction], metric: Metric, positions: Option<u64>) -> Vec<u64> {
    ranks(level, steps, metric, positions).into_iter().map(|rank| rank.0).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_solution_replays_and_beats_the_last(
        (level, steps) in scrambled(8, 8),
        metric in select(Metric::ALL),
    ) {
        let first = ranks(&level, &steps, metric, Some(20_000));
        prop_assert!(first.is_sorted_by(|earlier, later| earlier > later), "{:?}", first);
        prop_assert_eq!(first, ranks(&level, &steps, metric, Some(20_000)));
    }

    #[test]
    fn with_two_boxes_it_ends_by_itself_at_the_optimum(
        (level, steps) in scrambled(5, 2),
        metric in select(Metric::ALL),
    ) {
        let best = naive::sokoban_cost(&Game::new(&level), metric);
        prop_assert_eq!(costs(&level, &steps, metric, None).pop(), best);
    }
}

#[test]
fn it_changes_the_order_of_the_boxes() {
    let level = parse("#########/#@      #/# $ $ $ #/# . . . #/#########");
    let far_one_first = steps("rrrrrDullllDurrD");
    assert_eq!(costs(&level, &far_one_first, Metric::Moves, None).pop(), Some(10));
}

#[test]
fn a_level_that_starts_solved_needs_no_step() {
    let level = parse("#######/#     #/#@*   #/#     #/#######");
    assert_eq!(costs(&level, &steps("RurrdL"), Metric::MovesAndPushes, None), [8, 0]);
}

#[test]
fn steps_that_are_no_solution_are_left_alone() {
    let level = parse("######/#@$ .#/######");
    for letters in ["", "R", "u", "RRR"] {
        let better = |steps: &[Direction]| panic!("{letters} became {steps:?}");
        improve::run(&level, &steps(letters), Metric::Moves, &Budget::default(), better);
    }
}
