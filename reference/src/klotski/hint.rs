//! A best move in a game that is under way.

use gridjudge_puzzles::klotski::{Board, Game, Metric, Move};

use super::solver::{Solution, solve};
use crate::hint::{Effort, Hint};
use crate::{Defect, Report};

/// A best move. It counts as a new move, even if its tile has just moved.
pub fn best_move(
    game: &Game<'_>,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Hint<Move>, Defect> {
    Ok(Hint::of(search(&game.position(), metric, effort)?, |solution| {
        solution.moves.into_iter().next()
    }))
}

pub(super) fn search(
    board: &Board,
    metric: Metric,
    effort: &mut Effort,
) -> Result<Report<Solution>, Defect> {
    let squares = board.squares().width() * board.squares().height();
    effort.spend(squares, |budget| solve(board, metric, budget))
}
