//! The commands, one module each.

mod replay;
mod solve;

use crate::failure::{Failure, Status};

const EXAMPLES: &str = "\
Examples:
  gridjudge list                          the problems that are at hand
  gridjudge grade sum solution.py         grade a program on the warm-up
  gridjudge regen my-problem              write the expected answers
  gridjudge solve klotski boards.txt      prove the fewest moves
  gridjudge replay sokoban level.xsb solution.txt

Exit status:
  0  accepted, solved or up to date      2  the call or an input file is wrong
  1  the result is no                    3  the judge itself failed (JE)";

/// A judge for contest problems that understands Klotski and Sokoban
#[derive(clap::Parser)]
#[command(name = "gridjudge", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON Lines: one object for each submission, board, level or problem
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Solve puzzles, and prove that nothing is better
    #[command(subcommand, after_help = solve::EXAMPLES)]
    Solve(solve::Puzzle),
    /// Replay a solution and count its moves
    #[command(subcommand, after_help = replay::EXAMPLES)]
    Replay(replay::Puzzle),
}

impl Cli {
    pub fn run(self) -> Result<Status, Failure> {
        match self.command {
            Command::Solve(puzzle) => puzzle.run(self.json),
            Command::Replay(puzzle) => puzzle.run(self.json),
        }
    }
}
