//! Tests of the Klotski solver, through its public interface.

mod budgets;
mod collections;
mod examples;
mod naive;
mod properties;
mod random;

use gridjudge_base::text::Scanner;
use gridjudge_puzzles::klotski::{Board, Metric, parse_boards, replay_list, write_list};
use gridjudge_puzzles::variant::Author;
use gridjudge_reference::klotski::{Plan, Solution};
use gridjudge_reference::{Budget, Outcome, Report};

/// A board from its goal tile `A`'s goal and its rows, which `/` separates.
fn board((x, y): (usize, usize), rows: &str) -> Board {
    let rows: Vec<&str> = rows.split('/').collect();
    let header = format!("field {} by {} ; move A to {x} : {y}", rows[0].len(), rows.len());
    parse_boards(&format!("{header}\n{}", rows.join("\n"))).unwrap().remove(0)
}

/// The optimum, or `None` if there is no solution. The solution is replayed from its text.
fn optimum_by(plan: Plan, board: &Board, metric: Metric, budget: &Budget<'_>) -> Option<u64> {
    let Report { outcome, lower_bound, .. } = plan
        .solve(board, metric, budget)
        .unwrap_or_else(|defect| panic!("{defect}\n{plan:?} {metric:?}\n{board}"));
    match outcome {
        Outcome::Unsolvable => None,
        Outcome::Optimal(Solution { moves, cost }) => {
            let text = write_list(&moves);
            let replay = replay_list(board, &mut Scanner::new(text.as_bytes()), Author::Person);
            let game = replay.unwrap().game;
            assert!(game.is_solved(), "{text}\n{board}");
            assert_eq!((game.cost(metric), lower_bound), (cost, cost), "{text}\n{board}");
            Some(cost)
        }
        other => panic!("{other:?} for {plan:?} in {metric:?}\n{board}"),
    }
}

fn optimum(board: &Board, metric: Metric) -> Option<u64> {
    optimum_by(Plan::default(), board, metric, &Budget::default())
}
