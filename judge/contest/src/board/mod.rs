//! A scoreboard with its names, as HTML and as CSV.

use askama::Template;
use gridjudge_base::spreadsheet;
use gridjudge_base::text::{legible, spreadsheet_cell};
use gridjudge_standings::hundredths;
use gridjudge_standings::scoreboard::{Cell, Row, Scoring};

use crate::model::{Problem, Team};

/// For the table. It takes the colours of the page around it.
pub const STYLE: &str = include_str!("scoreboard.css");

pub struct Board {
    pub scoring: Scoring,
    pub problems: Vec<Problem>,
    pub teams: Vec<Team>,
    pub rows: Vec<Row>,
    /// The team and the problem of a cell to point out.
    pub focus: Option<(usize, usize)>,
}

#[derive(Template)]
#[template(path = "cells.html", config = "src/board/askama.toml")]
struct Cells<'a> {
    board: &'a Board,
    row: &'a Row,
}

#[derive(Template)]
#[template(path = "table.html", config = "src/board/askama.toml")]
struct Table<'a> {
    board: &'a Board,
    /// Each row's, as HTML.
    cells: &'a [String],
}

#[derive(Template)]
#[template(path = "page.html", config = "src/board/askama.toml")]
struct Page<'a> {
    title: &'a str,
    remark: &'a str,
    table: String,
}

impl Board {
    pub fn is_by_points(&self) -> bool {
        self.scoring == Scoring::Points
    }

    pub fn team(&self, row: &Row) -> &Team {
        &self.teams[row.team]
    }

    /// For each row, its cells after the rank as HTML. They stay the same when only the ranks move.
    pub fn cells(&self) -> Vec<String> {
        self.rows.iter().map(|row| Cells { board: self, row }.to_string()).collect()
    }

    /// HTML, around what [`Board::cells`] gave.
    pub fn table(&self, cells: &[String]) -> String {
        Table { board: self, cells }.to_string()
    }

    /// A page that needs no other file.
    pub fn page(&self, title: &str, remark: &str) -> String {
        Page { title, remark, table: self.table(&self.cells()) }.to_string()
    }

    /// A problem's cell has its points, or else its tries and the minute of its solve.
    pub fn spreadsheet(&self) -> String {
        let totals = if self.is_by_points() { ["solved", "points"] } else { ["solved", "penalty"] };
        let headings =
            ["rank", "team_id", "team", "organization", "groups"].into_iter().chain(totals);
        let headings = headings
            .chain(self.problems.iter().map(|problem| &*problem.label))
            .map(spreadsheet_cell)
            .collect();
        let rows = self.rows.iter().map(|row| {
            let (team, total) = (
                self.team(row),
                if self.is_by_points() { hundredths(row.points) } else { row.penalty as f64 },
            );
            let organization = team.organization.as_ref().map_or("", |own| &own.name);
            let texts =
                [&*team.id, &team.name, organization, &group_names(team)].map(spreadsheet_cell);
            let cells = row.cells.iter().map(|cell| match cell.minute() {
                _ if cell.judged == 0 => String::new(),
                _ if self.is_by_points() => hundredths(cell.points).to_string(),
                // A spreadsheet would take `2/35` for a date.
                Some(minute) => format!("{} at {minute}", cell.tries),
                None => format!("{} unsolved", cell.tries),
            });
            [row.rank.to_string()]
                .into_iter()
                .chain(texts)
                .chain([row.solved.to_string(), total.to_string()])
                .chain(cells)
                .collect()
        });
        spreadsheet([headings].into_iter().chain(rows))
    }

    pub fn solvers(&self, problem: &usize) -> usize {
        self.rows.iter().filter(|row| row.cells[*problem].is_solved).count()
    }

    fn has_focus(&self, row: &Row) -> bool {
        self.focus.is_some_and(|(team, _)| team == row.team)
    }

    /// A cell's classes, its figure, and the line below that.
    fn words(&self, row: &Row, &problem: &usize) -> Option<(String, String, String)> {
        let cell @ &Cell { tries, pending, is_solved, is_first, points, cost, .. } =
            &row.cells[problem];
        let is_open = pending > 0 && (!is_solved || self.is_by_points());
        let class = match () {
            () if cell.judged + pending == 0 => return None,
            () if is_open => "pending",
            () if is_first => "solved first",
            () if is_solved => "solved",
            () if points > 0.0 => "partial",
            () => "failed",
        };
        let figure = match cell.minute() {
            _ if self.is_by_points() && cell.judged > 0 => hundredths(points).to_string(),
            Some(minute) => minute.to_string(),
            None => if is_open { "?" } else { "–" }.to_owned(),
        };
        let below = match (tries, cost) {
            _ if is_open => format!("{tries} + {pending}"),
            (_, Some(cost)) => format!("cost {cost}"),
            (1, _) => "1 try".to_owned(),
            _ => format!("{tries} tries"),
        };
        let focus = if self.focus == Some((row.team, problem)) { " focus" } else { "" };
        Some((format!("{class}{focus}"), figure, below))
    }
}

fn group_names(team: &Team) -> String {
    Vec::from_iter(team.groups.iter().map(|group| &*group.name)).join(", ")
}

/// Its organisation and its groups.
fn affiliations(team: &Team) -> String {
    let all = team.organization.iter().chain(&team.groups).map(|own| legible(&own.name));
    Vec::from_iter(all).join(" · ")
}
