use gridjudge_puzzles::sokoban::{Collection, Game, Level, Metric, Notation, replay};
use gridjudge_puzzles::text::Scanner;
use gridjudge_reference::sokoban::{Aim, solve};
use gridjudge_reference::{Budget, Limit, Outcome};
use proptest::prelude::*;

use crate::small::{level, levels};
use crate::{naive, seeded};

const FOUR_BOXES: &str = "#########/#@      #/# $ $ $ #/#  # #$ #/#       #/# ....  #/#########";

/// The proved cost; `None` for a proof that there is no solution.
fn optimum(level: &Level, metric: Metric) -> Option<u64> {
    match solve(level, Aim::Best(metric), &Budget::default()).unwrap().outcome {
        Outcome::Optimal(solution) => Some(solution.cost(metric)),
        Outcome::Unsolvable => None,
        unproved => panic!("{unproved:?}"),
    }
}

#[test]
fn boxes_outside_the_players_reach_count_like_any_other() {
    assert_eq!(optimum(&level("#####/#@$.#*/#####"), Metric::Moves), Some(1));
    assert_eq!(optimum(&level("#####$/#@$.#./######"), Metric::Moves), None);
}

#[test]
fn a_solved_start_costs_nothing_even_with_frozen_boxes() {
    assert_eq!(optimum(&level("#####/#**@#/#####"), Metric::MovesAndPushes), Some(0));
}

#[test]
fn a_start_with_a_frozen_block_needs_no_search() {
    let frozen = level("########/#@     #/# $$ $ #/# $$   #/#.....##/########");
    let budget = Budget { positions: Some(1), ..Budget::default() };
    assert_eq!(solve(&frozen, Aim::Any, &budget).unwrap().outcome, Outcome::Unsolvable);
}

#[test]
fn giving_up_names_the_limit_and_keeps_a_true_bound() {
    let level = level(FOUR_BOXES);
    let best = optimum(&level, Metric::Moves).unwrap();
    for (budget, limit) in [
        (Budget { positions: Some(200), ..Budget::default() }, Limit::Positions),
        (Budget { memory: Some(10_000), ..Budget::default() }, Limit::Memory),
    ] {
        let report = solve(&level, Aim::Best(Metric::Moves), &budget).unwrap();
        assert_eq!(report.outcome, Outcome::GaveUp(limit));
        assert!((1..=best).contains(&report.lower_bound));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_solution_replays_to_the_cost_that_a_naive_search_finds(level in levels()) {
        for &metric in Metric::ALL {
            let outcome = solve(&level, Aim::Best(metric), &Budget::default()).unwrap().outcome;
            let replayed = outcome.solution().map(|solution| {
                let text = solution.answer(Notation::Lurd);
                let replay = replay(&level, &mut Scanner::new(text.as_bytes())).unwrap();
                assert_eq!(replay.flaw(), None);
                replay.game.cost(metric)
            });
            prop_assert_eq!(replayed, naive::sokoban_cost(&Game::new(&level), metric));
        }
    }

    #[test]
    fn any_solution_is_found_where_one_exists_and_is_not_called_optimal(level in levels()) {
        let status = solve(&level, Aim::Any, &Budget::default()).unwrap().outcome.status();
        prop_assert_eq!(status, optimum(&level, Metric::Pushes).map_or("unsolvable", |_| "solved"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn all_three_optima_of_the_random_levels_match() {
    let read = |name: &str| {
        let path = format!("{}/../../shared/sokoban/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(&path).expect(&path)
    };
    let puzzles = Collection::parse(&read("random.xsb")).unwrap().puzzles;
    let mut table = "level\tmoves+pushes\tmoves\tpushes".to_owned();
    for (puzzle, number) in puzzles.iter().zip(1..) {
        table += &format!("\n{number}");
        for &metric in Metric::ALL {
            let cost = optimum(puzzle.level.as_ref().unwrap(), metric);
            table += &format!("\t{}", cost.map_or(-1, |cost| cost as i64));
        }
    }
    assert_eq!(table, read("random.tsv").trim_end());
}
