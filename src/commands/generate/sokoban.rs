use gridjudge_grading::generator::builtin::sokoban::Flags;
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
        bar.say("making levels");
        let mut level = 0;
        let harvest = recipe.generate(&order, |Made { puzzle, cost }| {
            bar.advance();
            level += 1;
            let board = self.flags.written(&puzzle);
            if json {
                let metric = metric.name();
                terminal::print_json(
                    &json!({ "level": level, "metric": metric, "cost": cost, "board": board }),
                );
            } else {
                terminal::print_raw(&format!("{}{board}", if level > 1 { "\n" } else { "" }));
            }
        })?;
        drop(bar);
        Ok(conclude(&order, &harvest, "level", metric.name()))
    }
}
