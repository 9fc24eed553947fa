//! `generate`: makes boards and levels whose optimum lies in a range.

mod klotski;
mod sokoban;

use gridjudge_grading::generator::builtin::shortfall;
pub use gridjudge_grading::generator::builtin::text;
use gridjudge_reference::generate::{Harvest, Order};

use crate::failure::{Failure, Status};
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge generate klotski --seed 7 --count 3 --cost 60..100 > boards.txt
  gridjudge generate klotski --size 5x5 --shapes polyominoes --walls 1
  gridjudge generate sokoban --seed 7 --count 20 --cost 80..150 > levels.xsb
  gridjudge generate sokoban --size 8x7 --boxes 2 --notation cody";

#[derive(clap::Subcommand)]
pub enum Puzzle {
    /// Print new boards, in the format of the Klotski problem
    #[command(after_help = EXAMPLES)]
    Klotski(klotski::Arguments),
    /// Print new levels, in XSB or as digit maps
    #[command(after_help = EXAMPLES)]
    Sokoban(sokoban::Arguments),
}

impl Puzzle {
    pub fn run(self, json: bool) -> Result<Status, Failure> {
        match self {
            Self::Klotski(arguments) => arguments.run(json),
            Self::Sokoban(arguments) => arguments.run(json),
        }
    }
}

fn conclude(order: &Order, harvest: &Harvest, noun: &str, metric: &str) -> Status {
    let shortfall = shortfall(order, harvest, noun, metric);
    Status::yes_if(shortfall.inspect(|shortfall| terminal::error(shortfall)).is_none())
}
