//! The generators, against a naive search.

use std::ops::RangeInclusive;
use std::time::Duration;

use gridjudge_puzzles::grid::Point;
use gridjudge_puzzles::{klotski, sokoban};
use gridjudge_reference::generate::{self, Order, TimeLimit};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{naive, seeded};

fn order(seed: u64, costs: RangeInclusive<u32>) -> Order {
    Order {
        seed,
        count: 2,
        costs,
        threads: 1,
        time_limit: TimeLimit::Total(Duration::from_secs(600)),
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_board_keeps_to_its_recipe_and_costs_what_it_was_made_to(
        seed: u64,
        (width, height) in select(&[(3, 4), (4, 3)][..]),
        polyominoes: bool,
        walls in 0..2_usize,
        metric in select(klotski::Metric::ALL),
    ) {
        let recipe = gridjudge_reference::klotski::generate::Recipe { width, height, polyominoes, walls, metric };
        let mut all = Vec::new();
        prop_assert_eq!(generate::run(&recipe, &order(seed, 4..=9), |made| all.push(made))?.made, 2);
        for generate::Made { board, cost } in all {
            prop_assert!((4..=9).contains(&cost));
            prop_assert_eq!(naive::klotski_cost(&board, metric), Some(cost.into()));
            let squares = board.squares();
            let fixed = squares.points().filter(|&point| squares[point] == klotski::WALL).count();
            prop_assert_eq!((squares.width(), squares.height(), fixed), (width, height, walls));
            let is_bent = |tile: &klotski::Tile| {
                let across = |one: &Point, other: &Point| Point { x: one.x, y: other.y };
                let shape = &tile.shape;
                shape.iter().any(|a| shape.iter().any(|b| !shape.contains(&across(a, b))))
            };
            prop_assert_eq!(board.tiles().iter().any(is_bent), polyominoes);
        }
    }

    #[test]
    fn a_level_keeps_to_its_recipe_and_costs_what_it_was_made_to(
        seed: u64,
        (width, height) in (6..8_usize, 6..8_usize),
        boxes in 1..3_usize,
        metric in select(sokoban::Metric::ALL),
    ) {
        let recipe = gridjudge_reference::sokoban::generate::Recipe { width, height, boxes, metric };
        let mut all = Vec::new();
        prop_assert_eq!(generate::run(&recipe, &order(seed, 4..=30), |made| all.push(made))?.made, 2);
        for generate::Made { board: level, cost } in all {
            prop_assert!((4..=30).contains(&cost));
            let naive = naive::sokoban_cost(&sokoban::Game::new(&level), metric);
            prop_assert_eq!(naive, Some(cost.into()));
            let squares = level.squares();
            let boxed = squares.points().filter(|&point| squares[point].boxed).count();
            prop_assert_eq!((squares.width(), squares.height(), boxed), (width, height, boxes));
        }
    }
}
