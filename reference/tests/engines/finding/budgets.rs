use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::sokoban::{Level, Metric};
use gridjudge_reference::sokoban::{find, improve};
use gridjudge_reference::{Budget, Limit, Outcome};

use super::levels::{room, steps};

/// A row of boxes that must each go two squares down.
fn wide_level() -> Level {
    room(40, 5, |x, y| if (x, y) == (0, 0) { '@' } else { b" $ . "[y].into() })
}

/// Takes the second box of each pair first.
fn detour() -> Vec<Direction> {
    steps(&("rDDuulDDuurr".repeat(19) + "DDuurDD" + &"ud".repeat(5000)))
}

fn last_length(budget: &Budget<'_>) -> (usize, u64) {
    let mut length = detour().len();
    let better = |steps: &[Direction]| length = steps.len();
    let positions = improve::run(&wide_level(), &detour(), Metric::Moves, budget, better);
    (length, positions)
}

#[test]
fn each_limit_ends_both_searches() {
    let (stop, none) = (AtomicBool::new(true), Budget::default());
    let budgets = [
        (Limit::Positions, Budget { positions: Some(5), ..none }),
        (Limit::Time, Budget { time: Some(Duration::ZERO), ..none }),
        (Limit::Memory, Budget { memory: Some(1000), ..none }),
        (Limit::Stop, Budget { stop: Some(&stop), ..none }),
    ];
    for (limit, budget) in budgets {
        assert_eq!(find::run(&wide_level(), &budget).outcome, Outcome::GaveUp(limit));
        assert!(last_length(&budget).1 < 200, "{limit}");
    }
}

#[test]
fn the_improver_makes_do_with_little_memory() {
    let budget = Budget { memory: Some(1 << 20), positions: Some(300_000), ..Budget::default() };
    assert_eq!(last_length(&budget).0, 39 * 5 + 2);
}
