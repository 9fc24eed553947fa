//! From the teams' attempts to their ranks.

use std::cmp::Ordering;

use super::cell::{Attempt, Cell, Scoring};
use crate::rules::Worth;
use crate::total::{hundredths, total};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Teams that tie share one, and the next ranks are left out.
    pub rank: usize,
    pub team: usize,
    pub solved: usize,
    /// In minutes; 0 in a contest by points.
    pub penalty: i64,
    pub points: f64,
    /// The minute of the last solve, or of the last gain.
    pub last: Option<i64>,
    /// For each problem.
    pub cells: Vec<Cell>,
}

/// The best first. Teams that tie stay in their order. Attempts of one time count in theirs.
pub fn scoreboard(
    scoring: Scoring,
    teams: usize,
    problems: &[Worth],
    attempts: &[Attempt],
) -> Vec<Row> {
    ranked(scoring, problems, cells(scoring, teams, problems, attempts))
}

/// For each team, for each problem.
pub(super) fn cells(
    scoring: Scoring,
    teams: usize,
    problems: &[Worth],
    attempts: &[Attempt],
) -> Vec<Vec<Cell>> {
    let mut sorted = Vec::from_iter(attempts);
    sorted.sort_by_key(|attempt| (attempt.team, attempt.problem, attempt.time));
    let mut cells = vec![vec![Cell::default(); problems.len()]; teams];
    for own in sorted.chunk_by(|a, b| (a.team, a.problem) == (b.team, b.problem)) {
        cells[own[0].team][own[0].problem] = Cell::of(scoring, &problems[own[0].problem], own);
    }
    cells
}

pub(super) fn ranked(scoring: Scoring, problems: &[Worth], mut cells: Vec<Vec<Cell>>) -> Vec<Row> {
    for (problem, worth) in problems.iter().enumerate() {
        compare_teams(worth, Vec::from_iter(cells.iter_mut().map(|own| &mut own[problem])));
    }
    let mut rows = Vec::from_iter(
        cells.into_iter().enumerate().map(|(team, cells)| Row::of(scoring, team, cells)),
    );
    rows.sort_by(|a, b| a.compare(b, scoring));
    for place in 0..rows.len() {
        let is_tied = place > 0 && rows[place - 1].compare(&rows[place], scoring).is_eq();
        rows[place].rank = if is_tied { rows[place - 1].rank } else { place + 1 };
    }
    rows
}

/// Marks a problem's first solve. Where lower is better, points are a share by the lowest cost of all.
fn compare_teams(worth: &Worth, column: Vec<&mut Cell>) {
    let solve = |cell: &Cell| cell.time.filter(|_| cell.is_solved);
    let earliest = column.iter().flat_map(|cell| [solve(cell), cell.pending_since]).flatten().min();
    let lowest = column.iter().filter_map(|cell| cell.cost).fold(f64::INFINITY, f64::min);
    for cell in column {
        cell.is_first = cell.is_solved && solve(cell) == earliest;
        if let Some(cost) = cell.cost.filter(|&cost| worth.minimises && cost > lowest) {
            // A share of 0 would rank a costlier solution with none at all.
            cell.points = hundredths(cell.points * (lowest / cost).clamp(0.0, 1.0)).max(0.01);
        }
    }
}

impl Row {
    fn of(scoring: Scoring, team: usize, cells: Vec<Cell>) -> Self {
        let penalty = |cell: &Cell| match scoring {
            Scoring::Icpc { penalty } => Some(cell.minute()? + penalty * i64::from(cell.tries - 1)),
            Scoring::Points => None,
        };
        Self {
            rank: 0,
            team,
            solved: cells.iter().filter(|cell| cell.is_solved).count(),
            penalty: cells.iter().filter_map(penalty).sum(),
            points: total(cells.iter().map(|cell| cell.points)),
            last: cells.iter().filter_map(Cell::minute).max(),
            cells,
        }
    }

    /// The better one is less.
    fn compare(&self, other: &Self, scoring: Scoring) -> Ordering {
        let cost = |row: &Self| total(row.cells.iter().filter_map(|cell| cell.cost));
        match scoring {
            Scoring::Icpc { .. } => {
                other.solved.cmp(&self.solved).then(self.penalty.cmp(&other.penalty))
            }
            Scoring::Points => other
                .points
                .total_cmp(&self.points)
                .then_with(|| cost(self).total_cmp(&cost(other))),
        }
        .then(self.last.cmp(&other.last))
    }
}
