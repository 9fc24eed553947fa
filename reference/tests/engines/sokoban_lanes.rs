//! Sokoban's searches together: on several cores, in little memory, and on both counts.

use std::sync::{Barrier, Mutex};

use gridjudge_puzzles::sokoban::{Level, Metric, Solution};
use gridjudge_reference::scheduler::{Demands, Scheduler};
use gridjudge_reference::sokoban::{Aim, prove, solve, solve_from};
use gridjudge_reference::{Budget, Limit, Outcome};
use proptest::prelude::*;

use crate::small::{level, levels};
use crate::sokoban::HALL;
use crate::{naive, seeded};

/// Twelve boxes in two rooms, of which some must make way for the others.
const DEPOT: &str = "####################/#....  ##  #       #/#....      # $$ $  #/#....  # $   $     #/\
                     #######  $ ###$ $  #/      # $$ #   $$  #/      #      @#    #/      #    #########/      ######";

/// Sixty boxes between sixty goals, which no search solves soon.
fn chessboard() -> Level {
    let symbol = |x, y| match (x, y) {
        (6, 6) => '@',
        (0 | 12, _) | (_, 0 | 12) => ' ',
        _ => ['$', '.'][(x + y) % 2],
    };
    let row = |y| format!("#{}#/", String::from_iter((0..13).map(|x| symbol(x, y))));
    level(&format!("{0}/{1}{0}", "#".repeat(15), String::from_iter((0..13).map(row))))
}

fn within(positions: u64) -> Budget<'static> {
    Budget { positions: Some(positions), ..Budget::default() }
}

#[test]
fn the_report_is_the_same_on_any_number_of_cores() {
    let aims = [
        Aim::Any,
        Aim::Best(Metric::MovesAndPushes),
        Aim::Best(Metric::Pushes),
        Aim::PushesThenMoves,
    ];
    for (text, aim) in [HALL, DEPOT].into_iter().flat_map(|text| aims.map(|aim| (text, aim))) {
        let [one, others @ ..] = [0, 1, 7].map(|extra_threads| {
            solve(&level(text), aim, &Budget { extra_threads, ..within(250_000) }).unwrap()
        });
        assert!(one.outcome.solution().is_some(), "{aim:?}");
        others.iter().for_each(|other| assert_eq!(&one, other, "{aim:?}"));
    }
}

#[test]
fn the_pushes_of_a_level_beyond_the_plain_prover_are_proved() {
    let (depot, aim) = (level(DEPOT), Aim::Best(Metric::Pushes));
    let [alone, together] =
        [prove, solve].map(|search| search(&depot, aim, &within(200_000)).unwrap());
    assert_eq!([alone.outcome.status(), together.outcome.status()], ["gave-up", "optimal"]);
    assert!(alone.lower_bound <= together.lower_bound && together.positions < 100_000);
}

#[test]
fn a_proof_of_the_first_count_alone_is_not_a_proof_of_both() {
    let [pushes, both] = [Aim::Best(Metric::Pushes), Aim::PushesThenMoves]
        .map(|aim| solve(&level(DEPOT), aim, &within(300_000)).unwrap());
    assert_eq!((both.outcome.status(), both.lower_bound), ("solved", pushes.lower_bound));
    let [pushes, both] = [pushes, both].map(|report| report.outcome.solution().unwrap().counts());
    assert!(both.pushes == pushes.pushes && both.moves < pushes.moves, "{both:?}");
}

#[test]
fn at_the_memory_limit_it_starts_afresh_only_if_another_limit_will_end_it() {
    let memory = Some(2 << 20);
    let ends = [Budget { memory, ..Budget::default() }, Budget { memory, ..within(1_500_000) }]
        .map(|budget| solve(&chessboard(), Aim::Any, &budget).unwrap().outcome);
    assert_eq!(ends, [Limit::Memory, Limit::Positions].map(Outcome::GaveUp));
}

#[test]
fn fewer_levels_than_cores_share_all_the_cores() {
    let (scheduler, both, threads) =
        (Scheduler::new(5, 1 << 30, 2), Barrier::new(2), Mutex::new(Vec::new()));
    let search = || {
        let (report, _) = scheduler.search(Budget::default(), Demands::default(), |budget, _| {
            threads.lock().unwrap().push(1 + budget.extra_threads);
            both.wait();
            solve(&level(HALL), Aim::Any, budget)
        });
        assert_eq!(report.unwrap().outcome.status(), "solved");
    };
    std::thread::scope(|scope| _ = [scope.spawn(search), scope.spawn(search)]);
    let mut threads = threads.into_inner().unwrap();
    threads.sort_unstable();
    assert_eq!(threads, [2, 3]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn both_counts_are_those_of_a_naive_search(level in levels()) {
        for (aim, order) in [
            (Aim::PushesThenMoves, [Metric::Pushes, Metric::Moves]),
            (Aim::MovesThenPushes, [Metric::Moves, Metric::Pushes]),
        ] {
            let best = naive::sokoban_counts(&level, order);
            let outcome = solve(&level, aim, &Budget::default()).unwrap().outcome;
            prop_assert_eq!(outcome.status(), best.map_or("unsolvable", |_| "optimal"));
            prop_assert_eq!(outcome.solution().map(|solution| aim.rank(solution)), best);
        }
    }

    #[test]
    fn a_known_solution_with_the_fewest_pushes_loses_its_needless_steps(level in levels()) {
        let aim = Aim::Best(Metric::Pushes);
        let Outcome::Optimal(best) = solve(&level, aim, &Budget::default()).unwrap().outcome else { return Ok(()) };
        let mut steps = Vec::from_iter(best.steps());
        let last = *steps.last().unwrap();
        let detour = steps.len() - 1;
        steps.splice(detour..detour, [last.opposite(), last]);
        let Ok(known) = Solution::checked(&level, &steps) else { return Ok(()) };
        let report = solve_from(&level, aim, Some(&known), &Budget::default()).unwrap();
        prop_assert!(aim.rank(report.outcome.solution().unwrap()) <= aim.rank(&best));
    }
}
