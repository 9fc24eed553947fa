//! A best move in a game that is under way.

use std::collections::HashSet;

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::klotski::{Board, Game, Metric, Move};

use super::solver::{Solution, solve};
use crate::hint::{Effort, Hint};
use crate::{Defect, Report};

/// A best move. It may go on with the last one, and then costs nothing.
pub fn best_move(
    game: &Game<'_>,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Hint<Move>, Defect> {
    match best_new_move(game, metric, effort)? {
        Hint::Best { next, remaining } if is_free(game, &next, metric) => {
            Ok(Hint::Best { next, remaining: remaining - 1 })
        }
        hint => hint.or_going_on(free_moves(game, metric), |to| best_new_move(to, metric, effort)),
    }
}

/// A best move once the last one is over.
pub(super) fn best_new_move(
    game: &Game<'_>,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Hint<Move>, Defect> {
    Ok(Hint::of(search(&game.position(), metric, effort)?, |solution| {
        solution.moves.into_iter().next()
    }))
}

pub(super) fn is_free(game: &Game<'_>, next: &Move, metric: Metric) -> bool {
    let mut after = game.clone();
    next.path.iter().all(|&direction| after.step(next.tile, direction).is_ok())
        && after.cost(metric) == game.cost(metric)
}

/// Each way to lengthen the last move at no cost, the shortest first, with the game after it.
fn free_moves<'a>(game: &Game<'a>, metric: Metric) -> Vec<(Move, Game<'a>)> {
    let Some(last) = game.last_tile() else { return Vec::new() };
    let tile = game.board().tiles()[last].name;
    let mut seen = HashSet::from([game.places()[last]]);
    let mut ways = vec![(Move { tile, path: Vec::new() }, game.clone())];
    let mut index = 0;
    while let Some((Move { path, .. }, before)) = ways.get(index).cloned() {
        for direction in Direction::ALL {
            let mut after = before.clone();
            if after.step(tile, direction).is_ok()
                && after.cost(metric) == game.cost(metric)
                && seen.insert(after.places()[last])
            {
                ways.push((Move { tile, path: [&path[..], &[direction]].concat() }, after));
            }
        }
        index += 1;
    }
    ways.split_off(1)
}

pub(super) fn search(
    board: &Board,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Report<Solution>, Defect> {
    let squares = board.squares().width() * board.squares().height();
    effort.spend(squares, |budget| solve(board, metric, budget))
}
