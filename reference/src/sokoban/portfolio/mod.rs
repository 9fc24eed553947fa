//! All the searches on one level. Some seek a solution, then others shorten it, and beside them
//! the prover raises its bound.
//!
//! Turns are counted in positions. So a limit only cuts short a run that is the same everywhere,
//! on any number of cores.

mod lanes;
mod relay;
mod seat;
mod shares;
mod stage;

use std::sync::Arc;

use gridjudge_puzzles::sokoban::{Level, Metric, Solution};

use self::lanes::Task;
use self::stage::{Record, Stage, Verdict};
use super::Aim;
use super::ground::board::Board;
use super::prove::{Floor, Prices};
use crate::budget::Meter;
use crate::{Budget, Defect, Outcome, Report};

pub(super) fn run(
    level: &Level,
    aim: Aim,
    start: Option<&Solution>,
    budget: &Budget<'_>,
) -> Result<Report<Solution>, Defect> {
    let Some(board) = Board::new(level) else {
        return Ok(Report { outcome: Outcome::Unsolvable, lower_bound: 0, positions: 1 });
    };
    let (floor, meter, metric) = (Floor::new(level), Meter::start(budget), aim.metric());
    let task = Task {
        floor: &floor,
        board: &board,
        aim,
        prices: Prices::of(metric),
        memory: budget.memory.unwrap_or(u64::MAX).min(usize::MAX as u64),
        is_local: shares::is_local(&floor),
        positions: budget.positions,
        has_end: budget.time.is_some() || budget.positions.is_some(),
    };
    let mut record = Record { level, budget, meter: &meter, best: None, positions: 0 };
    start.into_iter().for_each(|start| _ = record.keep(aim, start.clone()));
    let (verdict, lower_bound) = Stage::run(task, true, &mut record)?;
    let mut is_proved = verdict == Verdict::Settled && aim != Aim::Any;
    if let Some(best) = record.best.as_ref().filter(|_| is_proved) {
        if best.cost(metric) != lower_bound {
            return Err(Defect(format!("it contradicts a proof, at a bound of {lower_bound}")));
        }
        let proves_ties = matches!(aim, Aim::PushesThenMoves | Aim::MovesThenPushes);
        let prices = Prices::breaking_ties(metric, best, &floor).filter(|_| proves_ties);
        // Whoever brings a solution to improve cares for its other count too.
        if proves_ties || start.is_some() && metric != Metric::MovesAndPushes {
            let task =
                Task { prices: prices.unwrap_or(Prices::of(Metric::MovesAndPushes)), ..task };
            let (verdict, _) = Stage::run(task, prices.is_some(), &mut record)?;
            is_proved = !proves_ties || verdict == Verdict::Settled;
        }
    }
    let outcome = match (record.best.map(Arc::unwrap_or_clone), verdict) {
        (Some(best), _) if is_proved => Outcome::Optimal(best),
        (Some(best), _) => Outcome::Solved(best),
        (None, Verdict::Settled) => Outcome::Unsolvable,
        (None, Verdict::Open(limit)) => Outcome::GaveUp(limit),
    };
    Report { outcome, lower_bound, positions: record.positions.max(1) }.verified(|solution| {
        let cost = solution.cost(metric);
        Ok((solution, cost))
    })
}
