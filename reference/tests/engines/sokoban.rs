use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::sokoban::{Collection, Game, Level, Metric, Notation, Solution, replay};
use gridjudge_reference::scheduler::{Demands, Scheduler};
use gridjudge_reference::sokoban::{Aim, prove, solve, solve_from};
use gridjudge_reference::{Budget, Limit, Outcome, Report};
use proptest::prelude::*;
use proptest::sample::select;

use crate::small::{level, levels};
use crate::{naive, seeded};

const FOUR_BOXES: &str = "#########/#@      #/# $ $ $ #/#  # #$ #/#       #/# ....  #/#########";
/// Easy to solve, and far too open to prove.
pub const HALL: &str = "################/#              #/# $ $ $ $ $ $ @#/#              #/#  $  ##  $  $ #/#      #       #/\
                    #              #/#   ###        #/#.. .. .. . . .#/################";
const SCORE: Aim = Aim::Best(Metric::MovesAndPushes);

fn within(positions: u64) -> Budget<'static> {
    Budget { positions: Some(positions), ..Budget::default() }
}

fn score(report: &Report<Solution>) -> u64 {
    report.outcome.solution().unwrap().cost(SCORE.metric())
}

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
        (Budget { memory: Some(1000), ..Budget::default() }, Limit::Memory),
    ] {
        let report = solve(&level, Aim::Best(Metric::Moves), &budget).unwrap();
        assert_eq!(report.outcome, Outcome::GaveUp(limit));
        assert!((1..=best).contains(&report.lower_bound));
    }
}

#[test]
fn a_level_too_big_to_prove_gets_a_solution_that_a_larger_budget_only_improves() {
    let hall = level(HALL);
    let [short, again, long] = [150_000, 150_000, 500_000]
        .map(|positions| solve(&hall, SCORE, &within(positions)).unwrap());
    assert_eq!(short, again);
    assert_eq!([short.outcome.status(), long.outcome.status()], ["solved"; 2]);
    let order = [1, short.lower_bound, long.lower_bound, score(&long), score(&short)];
    assert!(order.is_sorted(), "{order:?}");
    assert!(score(&long) < score(&solve(&hall, Aim::Any, &Budget::default()).unwrap()));
    assert!(long.positions < 505_000, "{}", long.positions);
}

#[test]
fn a_stop_keeps_the_best_solution_so_far() {
    let (stop, costs) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let better = |cost| {
        let mut costs = costs.lock().unwrap();
        costs.push(cost);
        stop.store(costs.len() >= 2, Ordering::Relaxed);
    };
    let budget = Budget { stop: Some(&stop), better: Some(&better), ..Budget::default() };
    let report = solve(&level(HALL), SCORE, &budget).unwrap();
    assert_eq!(Some(&score(&report)), costs.lock().unwrap().last());
    assert_eq!(solve(&level(HALL), SCORE, &budget).unwrap().outcome, Outcome::GaveUp(Limit::Stop));
}

#[test]
fn a_known_solution_is_kept_without_a_budget_and_bettered_with_one() {
    let level = level(FOUR_BOXES);
    let best = solve(&level, SCORE, &Budget::default()).unwrap();
    let mut steps = Vec::from_iter(best.outcome.solution().unwrap().steps());
    steps.splice(..0, [steps[0], steps[0].opposite()]);
    let wasteful = Solution::checked(&level, &steps).unwrap();
    let kept = solve_from(&level, SCORE, Some(&wasteful), &within(1)).unwrap();
    assert_eq!(kept.outcome, Outcome::Solved(wasteful.clone()));
    for known in [&wasteful, best.outcome.solution().unwrap()] {
        let report = solve_from(&level, SCORE, Some(known), &Budget::default()).unwrap();
        assert_eq!((report.outcome.status(), score(&report)), ("optimal", score(&best)));
    }
}

#[test]
fn a_level_that_outgrows_its_share_of_memory_starts_again_from_its_solution() {
    let (hall, starts) = (level(HALL), Mutex::new(Vec::new()));
    let demands = Demands { needs_proof: true, ..Demands::default() };
    let (report, _) =
        Scheduler::new(2, 2 << 20, 2).search(Budget::default(), demands, |budget, known| {
            starts.lock().unwrap().push((budget.memory.unwrap() >> 20, known.is_some()));
            solve_from(&hall, SCORE, known, &Budget { positions: Some(150_000), ..*budget })
        });
    assert_eq!(report.unwrap().outcome.status(), "solved");
    assert_eq!(starts.into_inner().unwrap(), [(1, false), (2, true)]);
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

    /// So many boxes take longer keys, and beyond 128 a simpler bound.
    #[test]
    fn a_block_of_boxes_on_goals_serves_as_a_wall(small in levels(), metric in select(Metric::ALL)) {
        let text = small.to_string();
        let room = text.trim_end().rsplit_once('\n').unwrap().0;
        for rows in [14, 28] {
            let large = level(&format!("{room}/{}#######", "#*****#/".repeat(rows)));
            let report = prove(&large, Aim::Best(metric), &Budget::default()).unwrap();
            let cost = report.outcome.solution().map(|solution| solution.cost(metric));
            prop_assert_eq!(cost, optimum(&small, metric));
        }
    }

    #[test]
    fn any_solution_is_found_where_one_exists_and_is_not_called_optimal(level in levels()) {
        let status = solve(&level, Aim::Any, &Budget::default()).unwrap().outcome.status();
        prop_assert_eq!(status, optimum(&level, Metric::Pushes).map_or("unsolvable", |_| "solved"));
    }
}

fn read(name: &str) -> String {
    let path = format!("{}/../../shared/sokoban/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).expect(&path)
}

/// The rows of a table, without its heading.
fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|row| row.split('\t').collect()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn no_bound_or_optimum_of_microban_contradicts_a_known_optimum_or_solution() {
    let puzzles = Collection::parse(&read("microban1.xsb")).unwrap().levels;
    let (optima, solutions) = (read("microban1-optimal.tsv"), read("solutions.tsv"));
    let (solutions, mut proved) = (rows(&solutions), 0);
    for row in rows(&optima) {
        let level = puzzles[row[0].parse::<usize>().unwrap() - 1].level.as_ref().unwrap();
        let published = solutions.iter().find(|other| other[..2] == ["microban1.xsb", row[0]]);
        let played =
            published.map(|row| replay(level, &mut Scanner::new(row[4].as_bytes())).unwrap());
        assert!(played.as_ref().is_none_or(|replay| replay.flaw().is_none()));
        for ((&metric, column), search) in
            Metric::ALL.iter().zip(1..).flat_map(|one| [prove, solve].map(|search| (one, search)))
        {
            let report = search(level, Aim::Best(metric), &within(600_000)).unwrap();
            let known = row.get(column).and_then(|cost| cost.parse::<u64>().ok());
            let reached = known.into_iter().chain(played.as_ref().map(|one| one.game.cost(metric)));
            assert!(reached.min().is_none_or(|cost| report.lower_bound <= cost), "{row:?}");
            assert_ne!(report.outcome, Outcome::Unsolvable, "{row:?}");
            if let Outcome::Optimal(solution) = report.outcome {
                assert!(known.is_none_or(|cost| cost == solution.cost(metric)), "{row:?}");
                proved += 1;
            }
        }
    }
    assert!(proved >= 2 * 3 * 147, "{proved}");
}

#[test]
#[ignore = "needs ../shared"]
fn all_three_optima_of_the_random_levels_match() {
    let puzzles = Collection::parse(&read("random.xsb")).unwrap().levels;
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
