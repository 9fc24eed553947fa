use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::Worth;

const TEAMS: usize = 5;
const ICPC: Scoring = Scoring::Icpc { penalty: 20 };
const PROBLEMS: [Worth; 3] =
    [Worth { points: None, best: Some(100.0), minimises: false, is_all_or_nothing: false }; 3];

fn outcome(ruling: Ruling, small: f64, large: f64) -> Outcome {
    Outcome {
        ruling,
        score: small + large,
        groups: vec![("small".into(), small), ("large".into(), large)],
        cost: None,
    }
}

fn attempts() -> impl Strategy<Value = Vec<Attempt>> {
    let outcomes = prop::sample::select(vec![
        None,
        Some(outcome(Ruling::Accepted, 30.0, 70.0)),
        Some(outcome(Ruling::Rejected, 30.0, 0.0)),
        Some(outcome(Ruling::Rejected, 0.0, 70.0)),
        Some(outcome(Ruling::Excused, 0.0, 0.0)),
    ]);
    // Few times, so that teams tie, and some within one minute.
    let attempt = (0..TEAMS, 0..PROBLEMS.len(), 0..8_i64, outcomes);
    let attempt = attempt.prop_map(|(team, problem, step, outcome)| Attempt {
        team,
        problem,
        time: step * 29_999,
        outcome,
    });
    prop::collection::vec(attempt, 0..30)
}

/// What decides a team's rank, the better the less, straight from the rules.
fn naive_key(scoring: Scoring, team: usize, attempts: &[Attempt]) -> (i64, i64, i64) {
    let (mut gained, mut penalty, mut last) = (0, 0, 0);
    for problem in 0..PROBLEMS.len() {
        let own = attempts
            .iter()
            .enumerate()
            .filter(|(_, one)| (one.team, one.problem) == (team, problem));
        let own = Vec::from_iter(
            own.filter_map(|(place, one)| Some(((one.time, place), one.outcome.as_ref()?))),
        );
        let until = |end: (i64, usize)| {
            own.iter().filter(move |(when, _)| *when <= end).map(|(_, outcome)| *outcome)
        };
        let value = |end| match scoring {
            Scoring::Points => (0..2)
                .map(|group| until(end).map(|one| one.groups[group].1 as i64).max().unwrap_or(0))
                .sum(),
            _ => i64::from(until(end).any(|one| one.ruling == Ruling::Accepted)),
        };
        let best = value((i64::MAX, 0));
        let Some(reached) =
            own.iter().map(|(when, _)| *when).filter(|&when| best > 0 && value(when) == best).min()
        else {
            continue;
        };
        (gained, last) = (gained + best, last.max(reached.0 / 60_000));
        if scoring == ICPC {
            penalty += reached.0 / 60_000
                + 20 * until(reached).filter(|one| one.ruling == Ruling::Rejected).count() as i64;
        }
    }
    (-gained, penalty, last)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_scoreboard_agrees_with_a_naive_one(attempts in attempts(), is_icpc: bool) {
        let scoring = if is_icpc { ICPC } else { Scoring::Points };
        let keys = Vec::from_iter((0..TEAMS).map(|team| naive_key(scoring, team, &attempts)));
        let rows = scoreboard(scoring, TEAMS, &PROBLEMS, &attempts);
        prop_assert!(rows.len() == TEAMS && rows.is_sorted_by_key(|row| (row.rank, row.team)));
        for row in rows {
            let gained = if is_icpc { row.solved as i64 } else { row.points as i64 };
            prop_assert_eq!((-gained, row.penalty, row.last.unwrap_or(0)), keys[row.team]);
            prop_assert_eq!(row.rank, 1 + keys.iter().filter(|key| **key < keys[row.team]).count());
        }
    }

    #[test]
    fn a_reveal_starts_with_nothing_of_the_freeze_and_ends_with_all(attempts in attempts()) {
        let step = |steps| reveal(ICPC, TEAMS, &PROBLEMS, &attempts, 100_000, steps);
        let early = Vec::from_iter(attempts.iter().filter(|one| one.time < 100_000).cloned());
        let figures = |rows: Vec<Row>| Vec::from_iter(rows.into_iter().map(|row| (row.team, row.rank, row.penalty)));
        prop_assert_eq!(figures(step(0).rows), figures(scoreboard(ICPC, TEAMS, &PROBLEMS, &early)));
        prop_assert_eq!(step(1).last, step(0).next);
        prop_assert_eq!((step(99).rows, step(99).next), (scoreboard(ICPC, TEAMS, &PROBLEMS, &attempts), None));
    }
}

#[test]
fn a_first_solve_waits_for_what_was_sent_before_it() {
    let attempt = |team, time, outcome| Attempt { team, problem: 0, time, outcome };
    let solved = attempt(0, 5, Some(outcome(Ruling::Accepted, 30.0, 70.0)));
    let is_first =
        |other| scoreboard(ICPC, 2, &PROBLEMS, &[solved.clone(), other])[0].cells[0].is_first;
    assert_eq!([attempt(1, 4, None), attempt(1, 6, None)].map(is_first), [false, true]);
}

#[test]
fn the_best_cost_counts() {
    let costing = |team, score, cost| {
        let outcome = Some(Outcome { ruling: Ruling::Accepted, score, groups: Vec::new(), cost });
        Attempt { team, problem: 0, time: 0, outcome }
    };
    let board = |worth, attempts: &[Attempt]| {
        let rows = scoreboard(Scoring::Points, 2, &[worth], attempts).into_iter();
        Vec::from_iter(rows.map(|row| (row.rank, row.team, row.points)))
    };
    let lower_is_better = Worth { minimises: true, best: None, ..PROBLEMS[0] };
    let attempts = [
        costing(0, 50.0, None),
        costing(1, 90.0, None),
        costing(1, 40.0, None),
        costing(1, 45.0, None),
    ];
    assert_eq!(board(lower_is_better, &attempts), [(1, 1, 100.0), (2, 0, 80.0)]);
    // Both beat a best that was not proved.
    assert_eq!(
        board(PROBLEMS[0], &[costing(0, 100.0, Some(31.0)), costing(1, 100.0, Some(30.0))]),
        [(1, 1, 100.0), (2, 0, 100.0)]
    );
}
