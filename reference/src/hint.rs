//! What is a best move from here?

use gridjudge_puzzles::grid::Direction;
use gridjudge_puzzles::{klotski as klotski_rules, sokoban as sokoban_rules};

use crate::sokoban::Aim;
use crate::{Budget, Defect, Outcome, Report};

/// What a search proved about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint<M> {
    /// Nothing is left to do.
    Solved,
    /// No way to the goal is cheaper than one that starts with this move.
    Best {
        /// The move.
        next: M,
        /// The cost of that whole way.
        remaining: u64,
    },
    /// There is no way to the goal.
    Hopeless,
    /// The effort ran out.
    Unknown {
        /// No way to the goal is cheaper.
        at_least: u64,
    },
}

/// The positions that a series of searches may still meet. Unlike a time limit, this gives the
/// same answers on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    left: u64,
    per_search: u64,
}

impl Effort {
    /// A position of a board with more squares than this costs proportionally more.
    const PLAIN_SQUARES: usize = 128;
    const MEMORY: u64 = 256 << 20;

    /// No single search gets more than a quarter, so that a hopeless one leaves room for others.
    pub const fn positions(total: u64) -> Self {
        Self { left: total, per_search: total / 4 }
    }

    fn spend<S>(
        &mut self,
        squares: usize,
        search: impl FnOnce(&Budget<'_>) -> Result<Report<S>, Defect>,
    ) -> Result<Report<S>, Defect> {
        let weight = (squares / Self::PLAIN_SQUARES).max(1) as u64;
        let positions = Some(self.left.min(self.per_search) / weight);
        let report =
            search(&Budget { positions, memory: Some(Self::MEMORY), ..Budget::default() })?;
        self.left = self.left.saturating_sub(report.positions * weight);
        Ok(report)
    }

    pub(crate) fn klotski(
        &mut self,
        board: &klotski_rules::Board,
        metric: klotski_rules::Metric,
    ) -> Result<Report<crate::klotski::Solution>, Defect> {
        let squares = board.squares().width() * board.squares().height();
        self.spend(squares, |budget| crate::klotski::solve(board, metric, budget))
    }

    pub(crate) fn sokoban(
        &mut self,
        game: &sokoban_rules::Game,
        aim: Aim,
    ) -> Result<Report<sokoban_rules::Solution>, Defect> {
        let squares = game.squares().width() * game.squares().height();
        self.spend(squares, |budget| match aim {
            Aim::Best(_) => crate::sokoban::prove(&game.position(), aim, budget),
            Aim::Any => crate::sokoban::solve(&game.position(), aim, budget),
        })
    }
}

/// A best move in a Klotski game. It counts as a new move, even if its tile has just moved.
pub fn klotski(
    game: &klotski_rules::Game<'_>,
    metric: klotski_rules::Metric,
    effort: &mut Effort,
) -> Result<Hint<klotski_rules::Move>, Defect> {
    let report = effort.klotski(&game.position(), metric)?;
    Ok(Hint::of(report, |solution| solution.moves.into_iter().next()))
}

/// A best step in a Sokoban game.
pub fn sokoban(
    game: &sokoban_rules::Game,
    metric: sokoban_rules::Metric,
    effort: &mut Effort,
) -> Result<Hint<Direction>, Defect> {
    Ok(Hint::of(effort.sokoban(game, Aim::Best(metric))?, |solution| solution.steps().next()))
}

impl<M> Hint<M> {
    fn of<S>(report: Report<S>, first_move: impl FnOnce(S) -> Option<M>) -> Self {
        let bound = report.lower_bound;
        match report.outcome {
            Outcome::Optimal(solution) => first_move(solution)
                .map_or(Self::Solved, |next| Self::Best { next, remaining: bound }),
            Outcome::Unsolvable => Self::Hopeless,
            Outcome::Solved(_) | Outcome::GaveUp(_) => Self::Unknown { at_least: bound },
        }
    }
}
