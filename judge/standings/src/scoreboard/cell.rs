//! What one team has done on one problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rules::Worth;
use crate::total::total;

const MINUTE: i64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Problems solved, and then time, with these minutes for each rejected try at them.
    Icpc {
        penalty: i64,
    },
    Points,
}

/// One submission. The numbers are places in the lists of teams and of problems.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub team: usize,
    pub problem: usize,
    /// When it was sent, however late it was judged.
    pub time: i64,
    /// `None` while it is unjudged or hidden, and after a judge error.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub ruling: Ruling,
    pub score: f64,
    /// The named parts of which the score is the sum, if it is one.
    pub groups: Vec<(String, f64)>,
    /// Of a puzzle's solution.
    pub cost: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Accepted,
    Rejected,
    /// It is rejected without a penalty, as one that does not compile is.
    Excused,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// Under ICPC rules, this and the next two count only up to the first accepted one.
    pub judged: u32,
    /// Those of them that are not excused.
    pub tries: u32,
    pub pending: u32,
    pub is_solved: bool,
    /// When it was solved, or when its points last rose.
    pub time: Option<i64>,
    pub points: f64,
    /// Of the best accepted one.
    pub cost: Option<f64>,
    /// No team solved it earlier, or may yet turn out to have.
    pub is_first: bool,
    /// When the earliest pending one was sent.
    pub(super) pending_since: Option<i64>,
}

impl Cell {
    /// `attempts` are in the order of their times.
    pub(super) fn of(scoring: Scoring, worth: &Worth, attempts: &[&Attempt]) -> Self {
        let (mut cell, mut best_groups) = (Self::default(), BTreeMap::new());
        for Attempt { time, outcome, .. } in attempts {
            let Some(outcome) = outcome else {
                (cell.pending, cell.pending_since) =
                    (cell.pending + 1, cell.pending_since.or(Some(*time)));
                continue;
            };
            cell.judged += 1;
            cell.tries += u32::from(outcome.ruling != Ruling::Excused);
            match scoring {
                Scoring::Icpc { .. } if outcome.ruling == Ruling::Accepted => {
                    return Self { is_solved: true, time: Some(*time), ..cell };
                }
                Scoring::Icpc { .. } => {}
                Scoring::Points => cell.add_points(worth, outcome, *time, &mut best_groups),
            }
        }
        cell
    }

    fn add_points<'a>(
        &mut self,
        worth: &Worth,
        outcome: &'a Outcome,
        time: i64,
        best_groups: &mut BTreeMap<&'a str, f64>,
    ) {
        let is_accepted = outcome.ruling == Ruling::Accepted;
        for (name, score) in &outcome.groups {
            best_groups.entry(name).and_modify(|best| *best = best.max(*score)).or_insert(*score);
        }
        let combined =
            total(best_groups.values().copied()).min(worth.best.unwrap_or(f64::INFINITY));
        let score = if worth.minimises { outcome.score } else { outcome.score.max(combined) };
        let is_full =
            worth.best.filter(|_| !worth.minimises).map_or(is_accepted, |best| score >= best);
        let points = worth.earned(score, is_full || is_accepted);
        let cost = if worth.minimises { Some(outcome.score) } else { outcome.cost }
            .filter(|_| is_accepted);
        let is_cheaper = cost.is_some_and(|cost| self.cost.is_none_or(|old| cost < old));
        if points > self.points || (points == self.points && points > 0.0 && is_cheaper) {
            (self.points, self.cost, self.time) = (points, cost, Some(time));
        }
        self.is_solved |= is_full;
    }

    /// Rounded down.
    pub fn minute(&self) -> Option<i64> {
        self.time.map(|time| time / MINUTE)
    }
}
