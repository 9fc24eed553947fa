//! `generate`: makes boards whose optimum lies in a range.

use gridjudge_base::Error;
use gridjudge_reference::Puzzle;
use gridjudge_reference::puzzle::{Generated, NewBoard};
use serde_json::json;

use super::subcommand::{ForPuzzle, PuzzleCommand};
use crate::arguments::Jobs;
use crate::status::Status;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  gridjudge generate klotski --seed 7 --count 3 --cost 60..100 > boards.txt
  gridjudge generate klotski --size 5x5 --shapes polyominoes --walls 1
  gridjudge generate sokoban --seed 7 --count 20 --cost 80..150 > levels.xsb
  gridjudge generate sokoban --size 8x7 --boxes 2 --notation cody";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    jobs: Jobs,
}

impl PuzzleCommand for Arguments {
    const EXAMPLES: &str = EXAMPLES;

    fn for_puzzle(command: clap::Command, puzzle: &Puzzle) -> clap::Command {
        (puzzle.generate_usage)(command)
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
