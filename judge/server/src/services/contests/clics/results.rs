//! The Contest API's scoreboard and awards.

use gridjudge_contest::times::{MINUTE, relative};
use gridjudge_contest::{Problem, identifier};
use gridjudge_standings::scoreboard::{Cell, Row};
use serde_json::{Value, json};

use super::objects::{Objects, without_nulls};
use crate::model::{Result, invalid};

impl Objects<'_> {
    pub fn scoreboard(&self, group: Option<&str>) -> Result<Value> {
        let own_id = |id: &str| {
            let mut groups = self.state.history.teams.iter().flat_map(|team| &team.groups);
            groups
                .find(|own| identifier(&own.id) == id)
                .map(|own| own.id.clone())
                .ok_or_else(|| invalid(format!("there is no group `{id}`")))
        };
        let shown = self.state.official_board(self.seat, group.map(own_id).transpose()?);
        let row = |row: &Row| {
            let time = row.last.map(|minute| relative(minute * MINUTE));
            let score = match self.is_by_points() {
                true => json!({ "score": row.points, "time": time }),
                false => {
                    json!({ "num_solved": row.solved, "total_time": relative(row.penalty * MINUTE), "time": time })
                }
            };
            let cells = shown
                .board
                .problems
                .iter()
                .zip(&row.cells)
                .map(|(problem, cell)| self.cell(problem, cell));
            json!({ "rank": row.rank, "team_id": shown.board.team(row).id, "score": score, "problems": Vec::from_iter(cells) })
        };
        let (time, contest_time) = self.times(self.seat.at);
        Ok(
            json!({ "time": time, "contest_time": contest_time, "state": self.contest_state(), "rows": Vec::from_iter(shown.board.rows.iter().map(row)) }),
        )
    }

    fn cell(&self, problem: &Problem, cell: &Cell) -> Value {
        without_nulls(json!({
            "problem_id": problem.id,
            "num_judged": cell.judged,
            "num_pending": cell.pending,
            "solved": (!self.is_by_points()).then_some(cell.is_solved),
            "score": self.is_by_points().then_some(cell.points),
            "time": cell.minute().map(|minute| relative(minute * MINUTE)),
        }))
    }

    /// As the seat's scoreboard stands.
    pub(super) fn awards(&self) -> Vec<Value> {
        let shown = self.state.official_board(self.seat, None);
        let award = |id: &str, citation: &str, wins: &dyn Fn(&Row) -> bool| {
            let teams = shown
                .board
                .rows
                .iter()
                .filter(|row| wins(row))
                .map(|row| &shown.board.team(row).id);
            json!({ "id": identifier(id), "citation": citation, "team_ids": Vec::from_iter(teams) })
        };
        let first_solves = shown.board.problems.iter().enumerate().map(|(place, problem)| {
            award(
                &format!("first-to-solve-{}", problem.id),
                &format!("First to solve problem {}", problem.label),
                &|row| row.cells[place].is_first,
            )
        });
        [award("winner", "Contest winner", &|row| row.rank == 1 && row.last.is_some())]
            .into_iter()
            .chain(first_solves)
            .collect()
    }
}
