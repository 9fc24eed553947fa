//! Explanations and hints, against a naive search from every position of a solution.

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::variant::Author;
use gridjudge_puzzles::{klotski, sokoban};
use gridjudge_reference::Budget;
use gridjudge_reference::explain::Explanation;
use gridjudge_reference::hint::{Effort, Hint};
use gridjudge_reference::klotski::{best_move, explain as explain_moves, solve as solve_board};
use gridjudge_reference::sokoban::{
    Aim, best_step, explain as explain_steps, solve as solve_level,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{naive, seeded, small};

const AMPLE: Effort = Effort::positions(10_000_000);
/// From none at all to almost enough.
const SCANT: [u64; 6] = [0, 8, 24, 60, 160, 600];

/// For each position of a solution, the least that a solution through it costs.
struct Prospects(Vec<Option<u64>>);

impl Prospects {
    fn first(&self, is_lost: impl Fn(Option<u64>) -> bool) -> Option<u64> {
        self.0[0].and(self.0.iter().position(|&prospect| is_lost(prospect)).map(|at| at as u64))
    }

    fn first_wasted(&self) -> Option<u64> {
        self.first(|prospect| prospect != self.0[0])
    }

    /// Gives the ample explanation, after checking that a scant one says nothing else.
    fn check(&self, fatal: Option<u64>, explain: impl Fn(Effort) -> Explanation) -> Explanation {
        let facts =
            |found: &Explanation| [found.optimum, found.first_wasted_move, found.first_fatal_move];
        let truth = [self.0[0], self.first_wasted(), fatal];
        for positions in SCANT {
            let said = facts(&explain(Effort::positions(positions)));
            let is_true = said.iter().zip(truth).all(|(said, truth)| said.or(truth) == truth);
            assert!(is_true, "{said:?} for {truth:?} with {positions} positions");
        }
        let found = explain(AMPLE);
        assert_eq!(facts(&found), truth);
        found
    }

    /// The position in which a best move is due.
    fn last_good(&self) -> usize {
        self.first_wasted().map_or(self.0.len(), |wasted| wasted as usize) - 1
    }
}

fn solvable_levels() -> impl Strategy<Value = sokoban::Level> {
    small::levels().prop_filter("most levels have no solution", |level| {
        solve_level(level, Aim::Any, &Budget::default()).unwrap().outcome.solution().is_some()
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_first_wasted_and_fatal_steps_are_those_of_a_naive_search(
        level in prop_oneof![1 => small::levels(), 5 => solvable_levels()],
        metric in select(sokoban::Metric::ALL),
        kept in any::<Index>(),
        strays in prop::collection::vec(select(&Direction::ALL[..]), 0..24),
    ) {
        let best = solve_level(&level, Aim::Best(metric), &Budget::default()).unwrap().outcome;
        let best = Vec::from_iter(best.solution().into_iter().flat_map(sokoban::Solution::steps));
        let (mut games, mut steps) = (vec![sokoban::Game::new(&level)], Vec::new());
        for &step in best[..kept.index(best.len() + 1)].iter().chain(&strays) {
            let mut game = games[steps.len()].clone();
            if game.step(step).is_ok() {
                games.push(game);
                steps.push(step);
            }
        }
        let prospect = |game: &_| Some(naive::sokoban_cost(game, metric)? + game.cost(metric));
        let prospects = Prospects(games.iter().map(prospect).collect());
        let recording = sokoban::Recording::of_steps(&level, steps);
        let fatal = prospects.first(|prospect| prospect.is_none());
        let found =
            prospects.check(fatal, |effort| explain_steps(&recording, metric, effort).unwrap());

        let mut game = games[prospects.last_good()].clone();
        prop_assert_eq!(found.best_move.is_some(), found.optimum.is_some() && !game.is_solved());
        if let Some(letter) = found.best_move {
            game.step(Direction::from_letter(letter.as_bytes()[0]).unwrap()).unwrap();
            prop_assert_eq!(prospect(&game), found.optimum);
        }
        for stuck in found.stuck_boxes {
            prop_assert!(games[fatal.unwrap() as usize].squares()[stuck].boxed);
        }
    }

    #[test]
    fn following_hints_solves_a_level_at_its_optimum(
        level in solvable_levels(),
        metric in select(sokoban::Metric::ALL),
    ) {
        let mut game = sokoban::Game::new(&level);
        let optimum = naive::sokoban_cost(&game, metric).unwrap();
        while let Hint::Best { next, remaining } = best_step(&game, metric, &mut { AMPLE })? {
            prop_assert!(game.cost(metric) + remaining == optimum && game.moves() < 200);
            game.step(next).unwrap();
        }
        prop_assert!(game.is_solved() && game.cost(metric) == optimum);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_first_wasted_move_is_that_of_a_naive_search(
        board in small::boards(),
        metric in select(klotski::Metric::ALL),
        kept in any::<Index>(),
        strays in prop::collection::vec(any::<Index>(), 0..4),
    ) {
        let replay = |lines: &[String]| {
            let (text, reader) = (lines.join("\n"), klotski::Reader::recording(Author::Person));
            let boards = std::slice::from_ref(&board);
            reader.all(boards, &mut Scanner::new(text.as_bytes())).unwrap().remove(0)
        };
        let best = solve_board(&board, metric, &Budget::default()).unwrap().outcome;
        let best = best.solution().map_or(&[][..], |best| &best.moves);
        let mut lines =
            Vec::from_iter(best[..kept.index(best.len() + 1)].iter().map(ToString::to_string));
        for stray in strays {
            let mut moves = naive::klotski_moves(&replay(&lines).game);
            moves.retain(|(line, _)| lines.last().is_none_or(|last| last[..1] != line[..1]));
            lines.extend((!moves.is_empty()).then(|| stray.get(&moves).0.clone()));
        }
        let prospect = |lines: &[String]| {
            let game = replay(lines).game;
            Some(naive::klotski_cost(&game.position(), metric)? + game.cost(metric))
        };
        let open = |lines: &[String]| naive::klotski_total(&replay(lines).game, metric);
        let ended = (0..lines.len()).map(|end| prospect(&lines[..end]));
        let prospects = Prospects(ended.chain([open(&lines)]).collect());
        let found =
            prospects.check(None, |effort| explain_moves(&replay(&lines), metric, effort).unwrap());

        lines.truncate(prospects.last_good());
        let is_solved = replay(&lines).game.is_solved();
        prop_assert_eq!(found.best_move.is_some(), found.optimum.is_some() && !is_solved);
        lines.extend(found.best_move);
        prop_assert_eq!((replay(&lines).illegal, prospect(&lines)), (None, found.optimum));
    }

    #[test]
    fn a_hint_after_half_a_move_is_that_of_a_naive_search(
        board in small::boards(),
        metric in select(klotski::Metric::ALL),
        strays in prop::collection::vec(any::<Index>(), 0..3),
    ) {
        let mut game = klotski::Game::new(&board);
        for stray in strays {
            let moves = naive::klotski_moves(&game);
            game = if moves.is_empty() { game } else { stray.get(&moves).1.clone() };
        }
        // Each hint is followed for one square only, which leaves most moves half made.
        for _ in 0..4 {
            let total = naive::klotski_total(&game, metric);
            for positions in SCANT {
                let told = match best_move(&game, metric, &mut Effort::positions(positions))? {
                    Hint::Best { remaining, .. } => total == Some(game.cost(metric) + remaining),
                    Hint::Unknown { at_least } => total.is_none_or(|total| total >= game.cost(metric) + at_least),
                    Hint::Solved => game.is_solved(),
                    Hint::Hopeless => total.is_none(),
                };
                prop_assert!(told, "with {positions} positions");
            }
            let Hint::Best { next, remaining } = best_move(&game, metric, &mut { AMPLE })? else {
                prop_assert!(game.is_solved() || total.is_none());
                break;
            };
            prop_assert_eq!(Some(game.cost(metric) + remaining), total);
            let mut after = game.clone();
            next.path.iter().for_each(|&direction| after.step(next.tile, direction).unwrap());
            prop_assert_eq!(naive::klotski_total(&after, metric), total);
            game.step(next.tile, next.path[0]).unwrap();
        }
    }
}

#[test]
fn half_a_move_is_wasted_only_once_another_tile_has_moved() {
    let boards =
        klotski::parse_boards("field 4 by 4 ; move A to 1 : 1\nAAB#\nAAC.\nDEE.\nDFFG").unwrap();
    let explained = |moves: &str| {
        let reader = klotski::Reader::recording(Author::Person);
        let replay = reader.all(&boards, &mut Scanner::new(moves.as_bytes())).unwrap().remove(0);
        let found = explain_moves(&replay, klotski::Metric::Moves, AMPLE).unwrap();
        (found.first_wasted_move, found.best_move.unwrap())
    };
    assert_eq!(explained("C RD\nB DR\nA R\nD U"), (None, "D U".to_owned()));
    assert_eq!(explained("C RD\nB DR\nA R\nD U\nF L"), (Some(4), "D UU".to_owned()));
}
