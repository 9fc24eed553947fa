//! Rush Hour's searches, against one that moves letters about in a string.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use gridjudge_puzzles::rush_hour::{Board, Metric, Move, Replay, RushHour, parse_boards};
use gridjudge_reference::engine::Engine;
use gridjudge_reference::generate::{self, Order, TimeLimit};
use gridjudge_reference::hint::{Effort, Hint};
use gridjudge_reference::rush_hour::generate::Recipe;
use gridjudge_reference::rush_hour::{explain, solve};
use gridjudge_reference::{Budget, Limit, Outcome};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::seeded;

fn board(text: &str) -> Board {
    parse_boards(text).unwrap().boards.remove(0)
}

/// Each legal move, with the 36 squares after it.
fn naive_moves(squares: &[u8]) -> Vec<(Move, Vec<u8>)> {
    let mut moves = Vec::new();
    for car in (b'A'..=b'Z').filter(|car| squares.contains(car)) {
        let own = Vec::from_iter((0..36).filter(|&at| squares[at as usize] == car));
        for sign in [-1_i16, 1] {
            for distance in (1..6).map(|length| sign * length) {
                let stride = own[1] - own[0];
                let to = Vec::from_iter(own.iter().map(|at| at + stride * distance));
                let is_free = |&at: &i16| {
                    (0..36).contains(&at)
                        && (stride == 6 || at / 6 == own[0] / 6)
                        && [b'o', car].contains(&squares[at as usize])
                };
                if !to.iter().all(is_free) {
                    break;
                }
                let mut after = squares.to_vec();
                own.iter().for_each(|&at| after[at as usize] = b'o');
                to.iter().for_each(|&at| after[at as usize] = car);
                moves.push((Move { car, distance }, after));
            }
        }
    }
    moves
}

fn naive_cost(board: &Board, metric: Metric) -> Option<u64> {
    let start = Vec::from(board.to_string().trim_end());
    let (mut seen, mut queue) = (HashSet::from([start.clone()]), VecDeque::from([(start, 0)]));
    while let Some((squares, cost)) = queue.pop_front() {
        if squares.chunks(6).any(|row| row[5] == b'A') {
            return Some(cost);
        }
        for (next, after) in naive_moves(&squares) {
            if (metric == Metric::Moves || next.distance.abs() == 1) && seen.insert(after.clone()) {
                queue.push_back((after, cost + 1));
            }
        }
    }
    None
}

/// Car `A` on any row, with cars of up to four squares and walls wherever they fit.
fn boards() -> impl Strategy<Value = Board> {
    let piece = (0..36_usize, select(&[1, 2, 2, 2, 2, 3, 3, 4][..]), select(&[1, 6, 6][..]));
    (0..6_usize, 0..3_usize, prop::collection::vec(piece, 0..25)).prop_map(|(y, x, pieces)| {
        let mut squares = [b'o'; 36];
        for ((at, length, stride), name) in
            [(6 * y + x, 2, 1)].into_iter().chain(pieces).zip(b'A'..)
        {
            let own = (0..length).map(|index| at + index * stride);
            if (stride == 6 || at % 6 + length <= 6)
                && own.clone().all(|at| squares.get(at) == Some(&b'o'))
            {
                own.for_each(|at| squares[at] = if length == 1 { b'x' } else { name });
            }
        }
        board(str::from_utf8(&squares).unwrap())
    })
}

fn generated(
    recipe: Recipe,
    seed: u64,
    count: usize,
    costs: std::ops::RangeInclusive<u32>,
) -> Vec<generate::Made<Board>> {
    let time_limit = TimeLimit::Total(Duration::from_secs(600));
    let mut all = Vec::new();
    generate::run(&recipe, &Order { seed, count, costs, threads: 1, time_limit }, |made| {
        all.push(made)
    })
    .unwrap();
    assert_eq!(all.len(), count);
    all
}

fn optimum(board: &Board, metric: Metric) -> Option<u64> {
    match solve(board, metric, &Budget::default()).unwrap().outcome {
        Outcome::Optimal(moves) => Some(Replay::of_moves(board, &moves).game.cost(metric)),
        Outcome::Unsolvable => None,
        unproved => panic!("{unproved:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_optimum_is_that_of_a_naive_search(board in boards(), metric in select(Metric::ALL)) {
        prop_assert_eq!(optimum(&board, metric), naive_cost(&board, metric));
    }

    #[test]
    fn the_rules_allow_exactly_the_naive_moves(board in boards()) {
        let legal = naive_moves(board.to_string().trim_end().as_bytes());
        for next in (b'A'..=b'Z').flat_map(|car| (-6..=6).map(move |distance| Move { car, distance })) {
            let replay = Replay::of_moves(&board, &[next]);
            let after = replay.illegal.is_none().then(|| Vec::from(replay.game.position().to_string().trim_end()));
            prop_assert_eq!(after.as_ref(), legal.iter().find(|known| known.0 == next).map(|known| &known.1));
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_board_keeps_to_its_recipe_and_costs_what_it_was_made_to(
        seed: u64,
        cars in 10..15_usize,
        walls in 0..3_usize,
        metric in select(Metric::ALL),
    ) {
        for generate::Made { board, cost } in generated(Recipe { cars, walls, metric }, seed, 2, 8..=20) {
            prop_assert!((8..=20).contains(&cost) && board.cars().len() <= cars);
            prop_assert_eq!(board.to_string().matches('x').count(), walls);
            prop_assert_eq!([naive_cost(&board, metric), optimum(&board, metric)], [Some(cost.into()); 2]);
        }
    }

    #[test]
    fn the_first_wasted_move_is_that_of_a_naive_search(
        seed: u64,
        metric in select(Metric::ALL),
        kept in any::<Index>(),
        strays in prop::collection::vec(any::<Index>(), 0..4),
    ) {
        let board = generated(Recipe { cars: 7, walls: 1, metric }, seed, 1, 4..=9).remove(0).board;
        let mut moves = solve(&board, metric, &Budget::default())?.outcome.solution().unwrap().clone();
        moves.truncate(kept.index(moves.len()));
        for stray in strays {
            let squares = Replay::of_moves(&board, &moves).game.position().to_string();
            moves.push(stray.get(&naive_moves(squares.trim_end().as_bytes())).0);
        }
        let prospect = |moves: &[Move]| {
            let game = Replay::of_moves(&board, moves).game;
            Some(naive_cost(&game.position(), metric)? + game.cost(metric))
        };
        let wasted = (1..=moves.len()).find(|&end| prospect(&moves[..end]) != prospect(&[]));
        let found = explain(&Replay::of_moves(&board, &moves), metric, Effort::positions(1 << 24))?;
        prop_assert_eq!((found.optimum, found.first_wasted_move), (prospect(&[]), wasted.map(|at| at as u64)));
        moves.truncate(wasted.map_or(moves.len(), |wasted| wasted - 1));
        moves.extend(found.best_move.map(|text| Move { car: text.as_bytes()[0], distance: text[1..].parse().unwrap() }));
        prop_assert_eq!(prospect(&moves), found.optimum);
    }
}

#[test]
fn the_most_cars_fit_in_a_position() {
    assert_eq!(optimum(&board("BBCCDD EEFFGG AAHHII JJKKLL MMNNOO PPQQRR"), Metric::Moves), None);
    assert_eq!(
        optimum(&board("BBCCDD EEFFGG HHIIJJ KKLLMM NNOOPP QQAAoo"), Metric::Steps),
        Some(2)
    );
}

#[test]
fn giving_up_names_the_limit_and_keeps_a_true_bound() {
    let recipe = Recipe { cars: 14, walls: 0, metric: Metric::Moves };
    let made = generated(recipe, 1, 1, 15..=20).remove(0);
    let none = Budget::default();
    for (budget, limit) in [
        (Budget { positions: Some(40), ..none }, Limit::Positions),
        (Budget { memory: Some(1000), ..none }, Limit::Memory),
    ] {
        let report = solve(&made.board, Metric::Moves, &budget).unwrap();
        assert_eq!(report.outcome, Outcome::GaveUp(limit));
        assert!((1..made.cost.into()).contains(&report.lower_bound), "{report:?}");
    }
}

#[test]
fn a_hint_lengthens_the_last_slide_for_nothing() {
    let board = board("oooooooooBooAAoBoooooooooooooooooooo");
    let hint = |distance| {
        let replay = Replay::of_moves(&board, &[Move { car: b'B', distance }]);
        let Hint::Best { next, remaining } =
            RushHour::hint(&replay, 0, Effort::positions(1 << 20)).unwrap()
        else {
            panic!("no hint")
        };
        (next.sentence.starts_with("Go on with B"), remaining)
    };
    assert_eq!([hint(1), hint(2)], [(true, 1), (false, 1)]);
}
