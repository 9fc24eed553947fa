//! Solves a level, and has the solution replayed.

use gridjudge_puzzles::sokoban::{Collection, Level, Metric, Notation, Solution};

use super::aim::Aim;
use super::portfolio;
use crate::engine::{Answer, NoAnswer};
use crate::{Budget, Defect, Outcome, Report};

/// The memory of an expected answer's search, whose budget is in positions.
const BYTES_PER_POSITION: u64 = 64;
const MIN_BYTES: u64 = 256 << 20;

/// Finds the best solution that the budget allows, or proves that there is none.
pub fn solve(level: &Level, aim: Aim, budget: &Budget<'_>) -> Result<Report<Solution>, Defect> {
    solve_from(level, aim, None, budget)
}

/// As [`solve`], but the result is no worse than `known`, a solution of this level.
pub fn solve_from(
    level: &Level,
    aim: Aim,
    known: Option<&Solution>,
    budget: &Budget<'_>,
) -> Result<Report<Solution>, Defect> {
    portfolio::run(level, aim, known, budget)
}

/// Spends the whole budget on a proof, for callers that have no use for less.
pub fn prove(level: &Level, aim: Aim, budget: &Budget<'_>) -> Result<Report<Solution>, Defect> {
    super::prove::run(level, aim, budget).verified(|steps| {
        let solution = Solution::checked(level, &steps).map_err(|flaw| flaw.message)?;
        let cost = solution.cost(aim.metric());
        Ok((solution, cost))
    })
}

pub(super) fn answer(
    input: &str,
    metric: Metric,
    budget: &Budget<'_>,
    notation: Notation,
) -> Result<Answer, NoAnswer> {
    // The quota counts the same bytes on every machine, so this too keeps the answers alike.
    let for_positions =
        budget.positions.map(|count| count.saturating_mul(BYTES_PER_POSITION).max(MIN_BYTES));
    let budget = &Budget { memory: budget.memory.or(for_positions), ..*budget };
    match solve(Collection::parse(input)?.only_level()?, Aim::Best(metric), budget)?.outcome {
        Outcome::Optimal(solution) => Ok(Answer { text: solution.answer(notation), proved: true }),
        Outcome::Solved(solution) => Ok(Answer { text: solution.answer(notation), proved: false }),
        Outcome::Unsolvable => Err(NoAnswer::Unsolvable),
        Outcome::GaveUp(limit) => Err(NoAnswer::GaveUp(limit)),
    }
}
