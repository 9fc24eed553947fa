//! Thaws a scoreboard from the bottom up, a cell at a time.

use super::cell::{Attempt, Cell, Scoring};
use super::rank::{Row, cells, ranked};
use crate::rules::Worth;

pub struct Revealed {
    pub rows: Vec<Row>,
    /// The team and the problem of the cell that the last step opened.
    pub last: Option<(usize, usize)>,
    /// Those of the cell that the next one opens. Without it, the rows are final.
    pub next: Option<(usize, usize)>,
}

/// Each step opens the first hidden cell of the lowest team that has one. What was sent from
/// `freeze` on is hidden.
pub fn reveal(
    scoring: Scoring,
    teams: usize,
    problems: &[Worth],
    attempts: &[Attempt],
    freeze: i64,
    steps: usize,
) -> Revealed {
    let hide = |attempt: &Attempt| Attempt {
        outcome: attempt.outcome.clone().filter(|_| attempt.time < freeze),
        ..*attempt
    };
    let mut shown = cells(scoring, teams, problems, &Vec::from_iter(attempts.iter().map(hide)));
    let (whole, mut last) = (cells(scoring, teams, problems, attempts), None);
    for step in 0.. {
        let rows = ranked(scoring, problems, shown.clone());
        let hidden = |team: usize| {
            shown[team]
                .iter()
                .zip(&whole[team])
                .position(|(shown, whole): (&Cell, _)| shown != whole)
        };
        let next = rows.iter().rev().find_map(|row| Some((row.team, hidden(row.team)?)));
        let Some((team, problem)) = next.filter(|_| step < steps) else {
            return Revealed { rows, last, next };
        };
        (shown[team][problem], last) = (whole[team][problem].clone(), next);
    }
    unreachable!("each step leaves one cell less to open")
}
