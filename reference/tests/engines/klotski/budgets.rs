//! Limits stop a search honestly, and threads change nothing.

use std::sync::Mutex;
use std::time::Duration;

use gridjudge_puzzles::klotski::{Board, Metric};
use gridjudge_reference::klotski::{Plan, Solution, solve};
use gridjudge_reference::scheduler::{Demands, Scheduler};
use gridjudge_reference::{Budget, Limit, Outcome, Report};

use super::random::{Random, Recipe, Symmetry};
use super::{board, naive};

/// Crowded, and yet its layers soon are large enough for several threads.
const ROWS: &str = "AABBC/AADEC/FGDHH/FIJK./LL...";

fn sizeable() -> Board {
    board((2, 3), ROWS)
}

fn run(board: &Board, budget: Budget<'_>) -> Report<Solution> {
    solve(board, Metric::Moves, &budget).unwrap()
}

#[test]
fn threads_and_memory_change_nothing_in_a_report() {
    let listed = Plan { bitboards: false, ..Plan::default() };
    let bounded = Plan { explosive_children: 0, first_dive: 0, ..Plan::default() };
    for plan in [Plan::default(), listed, bounded] {
        let run = |extra_threads, memory| {
            let budget = Budget { extra_threads, memory, ..Budget::default() };
            plan.solve(&sizeable(), Metric::Moves, &budget).unwrap()
        };
        let alone = run(0, None);
        assert!(matches!(alone.outcome, Outcome::Optimal(_)) && alone.positions > 100_000);
        assert_eq!(run(1, None), alone);
        assert_eq!(run(6, Some(200 << 20)), alone);
    }
}

/// One position lost or counted twice, between shards, rounds or threads, would show here.
#[test]
fn large_layers_hold_exactly_the_positions_of_the_naive_search() {
    let board = board((2, 1), ROWS);
    let mut costs = Vec::new();
    for reached in naive::explore(&board, Metric::Moves) {
        costs.push(reached.cost);
        if reached.places[board.goal_tile()] == board.goal() {
            break;
        }
    }
    let cost = *costs.last().unwrap();
    let cheaper_positions = costs.partition_point(|&other| other < cost) as u64;
    let layers_only = Plan { explosive_children: u64::MAX, ..Plan::default() };
    let portable = Plan { portable: true, ..layers_only };
    for plan in [layers_only, portable, Plan { bitboards: false, ..layers_only }] {
        for (extra_threads, mebibytes) in [(0, 3), (0, 200), (3, 200)] {
            let budget =
                Budget { extra_threads, memory: Some(mebibytes << 20), ..Budget::default() };
            let report = plan.solve(&board, Metric::Moves, &budget).unwrap();
            let found = (report.outcome.status(), report.lower_bound, report.positions);
            assert_eq!(found, ("optimal", cost, cheaper_positions), "{plan:?} in {mebibytes} MiB");
        }
    }
}

#[test]
fn a_position_limit_falls_at_the_same_point_on_any_number_of_threads() {
    let unlimited = run(&sizeable(), Budget::default());
    let within = |positions, extra_threads| {
        run(&sizeable(), Budget { positions: Some(positions), extra_threads, ..Budget::default() })
    };
    let short = within(unlimited.positions - 1, 0);
    assert_eq!(short.outcome, Outcome::GaveUp(Limit::Positions));
    for extra_threads in [0, 3] {
        assert_eq!(within(unlimited.positions, extra_threads), unlimited);
        assert_eq!(within(unlimited.positions - 1, extra_threads), short);
    }
}

#[test]
fn a_search_that_gives_up_has_a_true_lower_bound() {
    let mut random = Random::new(10);
    let recipe = Recipe { field: (4, 4), room: (4, 4), empty_squares: 5, buried_tiles: 0 };
    let mut highest = 0;
    for _ in 0..100 {
        let board = random.board(recipe, Symmetry::None);
        let metric = Metric::ALL[random.below(3)];
        let optimum = naive::optimum(&board, metric);
        for (explosive_children, first_dive) in [(u64::MAX, 0), (0, u64::MAX), (0, 0)] {
            let plan = Plan { explosive_children, first_dive, ..Plan::default() };
            let budget = Budget { positions: Some(random.below(80) as u64), ..Budget::default() };
            let report = plan.solve(&board, metric, &budget).unwrap();
            if report.outcome == Outcome::GaveUp(Limit::Positions) {
                assert!(optimum.is_none_or(|cost| report.lower_bound <= cost), "{board}");
                highest = highest.max(report.lower_bound);
            } else {
                assert_eq!(report.outcome.solution().map(|solution| solution.cost), optimum);
            }
        }
    }
    assert!(highest > 5);
}

#[test]
fn memory_runs_out_with_a_lower_bound() {
    let optimum = run(&sizeable(), Budget::default()).lower_bound;
    let report = run(&sizeable(), Budget { memory: Some(512 << 10), ..Budget::default() });
    assert_eq!(report.outcome, Outcome::GaveUp(Limit::Memory));
    assert!((5..=optimum).contains(&report.lower_bound), "{}", report.lower_bound);
}

#[test]
fn no_time_is_not_enough() {
    let report = run(&sizeable(), Budget { time: Some(Duration::ZERO), ..Budget::default() });
    assert_eq!(report.outcome, Outcome::GaveUp(Limit::Time));
}

#[test]
fn a_hard_board_starts_again_with_the_whole_machine() {
    let scheduler = Scheduler::new(4, 64 << 20, 4);
    let budgets_for = |board: Board| {
        let budgets = Mutex::new(Vec::new());
        let demands = Demands { easy_positions: Some(1000), ..Demands::default() };
        let (report, _) = scheduler.search(Budget::default(), demands, |budget, _| {
            budgets.lock().unwrap().push((budget.extra_threads + 1, budget.memory.unwrap() >> 20));
            solve(&board, Metric::Moves, budget)
        });
        assert_eq!(report.unwrap(), run(&board, Budget::default()));
        budgets.into_inner().unwrap()
    };
    assert_eq!(budgets_for(board((1, 1), "A./B.")), [(1, 16)]);
    assert_eq!(budgets_for(sizeable()), [(1, 16), (4, 64)]);
}
