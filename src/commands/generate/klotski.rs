use gridjudge_grading::generator::builtin::klotski::Flags;
use gridjudge_puzzles::klotski::write_boards;
use gridjudge_reference::generate::{Made, Order};
use serde_json::json;

use super::conclude;
use crate::arguments::Jobs;
use crate::failure::{Failure, Status};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    jobs: Jobs,
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        let (recipe, order) = self.flags.plan()?;
        let (order, metric) = (Order { threads: self.jobs.count(), ..order }, recipe.metric);
        let bar = terminal::Progress::start(order.count);
        bar.say("making boards");
        let mut boards = Vec::new();
        let harvest = recipe.generate(&order, |Made { puzzle, cost }| {
            bar.advance();
            if json {
                let (level, board) = (boards.len() + 1, puzzle.to_string());
                let metric = metric.name();
                terminal::print_json(
                    &json!({ "level": level, "metric": metric, "cost": cost, "board": board }),
                );
            }
            boards.push(puzzle);
        })?;
        drop(bar);
        // The first line is their number, which is known only now.
        if !json && !boards.is_empty() {
            terminal::print_raw(&write_boards(&boards));
        }
        Ok(conclude(&order, &harvest, "board", metric.name()))
    }
}
