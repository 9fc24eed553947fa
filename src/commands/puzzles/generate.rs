//! `generate`: makes boards whose optimum lies in a range.

use gridjudge_base::Error;
use gridjudge_puzzles::flags::Usage;
use gridjudge_reference::Puzzle;
use gridjudge_reference::puzzle::{Generated, NewBoard};
use serde_json::json;

use super::subcommand::{ForPuzzle, PuzzleCommand};
use crate::arguments::Jobs;
use crate::status::Status;
use crate::terminal;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    jobs: Jobs,
}

impl PuzzleCommand for Arguments {
    fn usage(puzzle: &Puzzle) -> Usage {
        puzzle.generate_usage
    }

    fn for_puzzle(command: clap::Command, puzzle: &Puzzle) -> clap::Command {
        (puzzle.generator_flags)(command)
    }
}

impl ForPuzzle<Arguments> {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let bar = terminal::Progress::start(0);
        bar.say(&format!("making {}s", self.puzzle.noun));
        let mut show = |NewBoard { number, count, board, cost, metric, text }| {
            bar.say(&format!("{number} of {count} {}s made", self.puzzle.noun));
            match json {
                true => terminal::print_json(
                    &json!({ "level": number, "metric": metric, "cost": cost, "board": board }),
                ),
                false => terminal::print_raw(&text),
            }
        };
        let Generated { text, shortfall } =
            (self.puzzle.generate)(&self.matches, self.arguments.jobs.count(), &mut show)?;
        drop(bar);
        if !json {
            terminal::print_raw(&text);
        }
        shortfall.map_or(Ok(Status::Yes), Err)
    }
}
