//! `scoreboard`: ranks any contest's event feed or package, without a site.

use std::path::PathBuf;

use gridjudge_base::files::{self, Links};
use gridjudge_base::text::legible;
use gridjudge_base::{Cache, Error, archive};
use gridjudge_contest::{Board, History, View, times};
use serde_json::json;

use crate::files::Input;
use crate::output;
use crate::status::Status;
use crate::terminal::{self, BAD, BOLD, CAUTION, FAINT, GOOD, paint};

pub const EXAMPLES: &str = "\
Examples:
  gridjudge scoreboard event-feed.ndjson
  gridjudge scoreboard finals.zip --at 4:30:00 --public --html board.html";

/// Universities have long names.
const MAX_NAME_WIDTH: usize = 64;

#[derive(clap::Args)]
pub struct Arguments {
    /// A CLICS event feed, or a Contest Package as a folder or a zip
    file: PathBuf,
    /// Count only what was submitted before this time of the contest
    #[arg(long, value_name = "H:MM:SS", value_parser = contest_time)]
    at: Option<i64>,
    /// Also leave out the verdicts that the freeze hides
    #[arg(long)]
    public: bool,
    /// Write the scoreboard as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn contest_time(text: &str) -> Result<i64, &'static str> {
    times::parse_relative(text)
        .filter(|&time| time >= 0)
        .ok_or("expected a time since the start, such as 2:30:00")
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        if let Some(page) = self
            .html
            .as_deref()
            .filter(|page| page.is_file() && !files::extension(page).starts_with("htm"))
        {
            return Err(Error::in_file(page, "this is no page, and would be overwritten"));
        }
        let (history, warnings) = self.history()?;
        warnings.iter().for_each(|warning| terminal::warning(warning));
        let board = history.board(&View { until: self.at, is_frozen: self.public, group: None });
        let moment = self
            .at
            .filter(|&at| at < history.duration)
            .map_or("At the end".to_owned(), |at| format!("At {}", times::clock(at)));
        let freeze =
            history.freeze.filter(|&freeze| self.public && self.at.is_none_or(|at| at > freeze));
        let remark = moment
            + &freeze
                .map(|freeze| format!(", frozen since {}", times::clock(freeze)))
                .unwrap_or_default();
        if let Some(page) = &self.html {
            output::write(page, board.page(&history.name, &remark).as_bytes())?;
        }
        match json {
            _ if self.html.as_deref().is_some_and(output::is_standard_output) => {}
            true => print_json(&board),
            false => print_table(&board, &history.name, &remark),
        }
        Ok(Status::Yes)
    }

    fn history(&self) -> Result<(History, Vec<String>), Error> {
        let input = Input::new(Some(&self.file));
        if self.file.is_dir() {
            return History::of_package(&self.file);
        }
        if !archive::is_archive(&self.file) {
            return History::of_feed(&input.name(), input.open()?);
        }
        let cache = Cache::from_environment()?;
        let folder = archive::unpack(&self.file, &cache, archive::MAX_LARGE_BYTES, Links::Skip)?;
        let inner = archive::unwrap(folder.clone(), |folder| {
            gridjudge_contest::files::file_in(folder).is_some()
        })?;
        History::of_package(&inner).map_err(|error| error.relocated(&folder, &self.file))
    }
}

fn print_json(board: &Board) {
    for row in &board.rows {
        let team = board.team(row);
        let mut line = json!({ "rank": row.rank, "team_id": team.id, "team": team.name, "solved": row.solved, "penalty": row.penalty });
        if board.is_by_points() {
            line["score"] = row.points.into();
        }
        terminal::print_json(&line);
    }
}

/// A solved cell is its tries and its minute, as `2/35`.
fn print_table(board: &Board, title: &str, remark: &str) {
    let names = Vec::from_iter(board.rows.iter().map(|row| legible(&board.team(row).name)));
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold("team".len(), usize::max)
        .min(MAX_NAME_WIDTH);
    let labels = String::from_iter(
        board.problems.iter().map(|problem| format!(" {:>6}", legible(&problem.label))),
    );
    let total = if board.is_by_points() { "points" } else { "penalty" };
    terminal::print(format_args!("{}: {}", paint(BOLD, legible(title)), remark.to_lowercase()));
    terminal::print(paint(FAINT, format!("rank  {:width$}  solved  {total:>7}{labels}", "team")));
    for (row, name) in board.rows.iter().zip(names) {
        let cells = row.cells.iter().map(|cell| {
            let (style, text) = match cell.minute() {
                Some(_) if board.is_by_points() => (GOOD, cell.points.to_string()),
                Some(minute) => (GOOD, format!("{}/{minute}", cell.tries)),
                None if cell.pending > 0 => (CAUTION, format!("{}+{}?", cell.tries, cell.pending)),
                None if cell.judged > 0 => (BAD, format!("{}/-", cell.tries)),
                None => (FAINT, ".".to_owned()),
            };
            paint(style, format!(" {text:>6}"))
        });
        let total = if board.is_by_points() { row.points } else { row.penalty as f64 };
        terminal::print(format_args!(
            "{:4}  {name:width$}  {:6}  {total:7}{}",
            row.rank,
            row.solved,
            String::from_iter(cells)
        ));
    }
}
