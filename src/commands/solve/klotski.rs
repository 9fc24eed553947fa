use gridjudge_puzzles::klotski::{Metric, Replay, parse_boards};
use gridjudge_reference::klotski::{solve, write_outcome};
use gridjudge_reference::parallel::Demands;
use serde_json::json;

use super::{Album, Search, UNKNOWN, json_cost};
use crate::arguments::named;
use crate::failure::{Failure, Status};
use crate::terminal;

/// Some hundredths of a second: little to repeat, and less than several cores would speed up.
const EASY_POSITIONS: u64 = 500_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    search: Search,
    /// What counts 1: a tile's whole travel, each straight stretch, or each square
    #[arg(long, default_value = "moves", value_parser = named(Metric::ALL, Metric::name))]
    metric: Metric,
    /// Print move lists, not just the counts
    #[arg(long)]
    moves: bool,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let input = self.search.input();
        let boards = input.parse(parse_boards)?;
        let chosen = self.search.level.pick(&boards, &input)?;
        let mut counts = Vec::new();
        let mut album = Album::new(&self.search.picture);
        let status = self.search.run(
            Demands { easy_positions: Some(EASY_POSITIONS), ..Demands::default() },
            &chosen,
            |board, budget, _| solve(board, self.metric, budget),
            |number, board, report, seconds| {
                let outcome = &report.outcome;
                let moves = outcome.solution().map_or(&[][..], |solution| &solution.moves);
                let replay = Replay::of_moves(board, moves);
                album.add(&format!("board {number}"), replay.playback(), &[], false);
                if json {
                    let lines = outcome.solution().map(|solution| {
                        solution
                            .moves
                            .iter()
                            .map(ToString::to_string)
                            .collect::<Vec<_>>()
                            .join("\n")
                    });
                    return terminal::print_json(&json!({
                        "level": number,
                        "status": outcome.status(),
                        "metric": self.metric.name(),
                        "cost": json_cost(outcome, |solution| solution.cost),
                        "lower_bound": report.lower_bound,
                        "solution": lines,
                        "positions": report.positions,
                        "seconds": seconds,
                    }));
                }
                let text = write_outcome(outcome, self.moves).unwrap_or_else(|| UNKNOWN.to_owned());
                if self.moves { terminal::print_raw(&(text + "\n")) } else { counts.push(text) }
            },
        )?;
        if !counts.is_empty() {
            terminal::print_raw(&(counts.join(" ") + "\n"));
        }
        album.save().map(|()| status)
    }
}
