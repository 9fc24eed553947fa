//! Solves a board, and has the solution replayed.

use gridjudge_puzzles::klotski::{Board, Game, Metric, Move, parse_boards, write_list};

use super::plan::Plan;
use crate::engine::{Answer, NoAnswer};
use crate::{Budget, Defect, Report};

/// Moves that have been replayed to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// No two neighbours move the same tile.
    pub moves: Vec<Move>,
    pub cost: u64,
}

/// Finds a cheapest solution, or proves that there is none.
pub fn solve(
    board: &Board,
    metric: Metric,
    budget: &Budget<'_>,
) -> Result<Report<Solution>, Defect> {
    Plan::default().solve(board, metric, budget)
}

impl Plan {
    pub fn solve(
        self,
        board: &Board,
        metric: Metric,
        budget: &Budget<'_>,
    ) -> Result<Report<Solution>, Defect> {
        self.run(board, metric, budget).verified(|travels| {
            let moves = joined(travels);
            let cost = replayed_cost(board, &moves, metric)?;
            Ok((Solution { moves, cost }, cost))
        })
    }
}

/// One board's part of an answer: its cost, or with `with_moves` its move list.
pub fn write(solution: &Solution, with_moves: bool) -> String {
    match with_moves {
        true => write_list(&solution.moves).trim_end().to_owned(),
        false => solution.cost.to_string(),
    }
}

pub(super) fn answer(
    input: &str,
    metric: Metric,
    budget: &Budget<'_>,
    with_moves: bool,
) -> Result<Answer, NoAnswer> {
    let outcomes = parse_boards(input)?.into_iter().map(|board| solve(&board, metric, budget));
    Answer::of_boards(outcomes, if with_moves { "\n" } else { " " }, |solution| {
        write(solution, with_moves)
    })
}

fn joined(travels: Vec<Move>) -> Vec<Move> {
    let mut moves: Vec<Move> = Vec::new();
    for travel in travels {
        match moves.last_mut() {
            Some(last) if last.tile == travel.tile => last.path.extend(travel.path),
            _ => moves.push(travel),
        }
    }
    moves
}

fn replayed_cost(board: &Board, moves: &[Move], metric: Metric) -> Result<u64, String> {
    let mut game = Game::new(board);
    for Move { tile, path } in moves {
        for &direction in path {
            game.step(*tile, direction).map_err(|illegal| illegal.reason)?;
        }
    }
    game.is_solved().then(|| game.cost(metric)).ok_or_else(|| "it ends off the goal".to_owned())
}
