//! `generate`: makes boards and levels whose optimum lies in a range.

mod klotski;
mod sokoban;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use gridjudge_grading::Error;
use gridjudge_puzzles::text::counted;
use gridjudge_reference::generate::{Harvest, Order, Patience};
use gridjudge_workshop as workshop;

use crate::arguments::{self, Jobs};
use crate::failure::{Failure, Status};
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge generate klotski --seed 7 --count 3 --cost 60..100 > boards.txt
  gridjudge generate klotski --size 5x5 --shapes polyominoes --walls 1
  gridjudge generate sokoban --seed 7 --count 20 --cost 80..150 > levels.xsb
  gridjudge generate sokoban --size 8x7 --boxes 2 --notation cody";

const DEFAULT_PATIENCE: Duration = Duration::from_secs(20);
const MAX_COUNT: u32 = 100_000;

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

/// What the command prints for these words, which a `builtin:` generator stands for.
pub fn text(words: &[String]) -> Result<String, workshop::Failure> {
    #[derive(clap::Parser)]
    #[command(name = "gridjudge generate", no_binary_name = true)]
    struct Call {
        #[command(subcommand)]
        puzzle: Puzzle,
    }
    let call = <Call as clap::Parser>::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        let parts = text.trim_start_matches("error: ").split("\n\n");
        let told = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For"));
        Error::Input(told.collect::<Vec<_>>().join("\n"))
    })?;
    let made = match call.puzzle {
        Puzzle::Klotski(arguments) => arguments.text(),
        Puzzle::Sokoban(arguments) => arguments.text(),
    };
    match made {
        Ok((text, None)) => Ok(text),
        Ok((_, Some(shortfall))) => Err(workshop::Failure::NoAnswer(shortfall)),
        Err(Failure { status: Status::JudgeError, message }) => Err(Error::Judge(message).into()),
        Err(Failure { message, .. }) => Err(Error::Input(message).into()),
    }
}

#[derive(clap::Args)]
struct Request {
    /// The same seed and flags give the same puzzles on every machine
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    seed: u64,
    /// How many to make
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_COUNT)),
        allow_negative_numbers = true
    )]
    count: u32,
    /// Where the optimum must lie, ends included [default: a range that suits the size]
    #[arg(long, value_name = "LOW..HIGH", value_parser = costs, allow_hyphen_values = true)]
    cost: Option<RangeInclusive<u32>>,
    /// Give up after this many seconds in all [default: after 20 seconds without a new puzzle]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Request {
    fn order(&self, usual_costs: RangeInclusive<u32>) -> Order {
        Order {
            seed: self.seed,
            count: self.count as usize,
            costs: self.cost.clone().unwrap_or(usual_costs),
            threads: self.jobs.count(),
            patience: self.time_limit.map_or(Patience::Each(DEFAULT_PATIENCE), Patience::Total),
        }
    }
}

fn costs(text: &str) -> Result<RangeInclusive<u32>, String> {
    const MAX: u32 = 1_000_000;
    let (low, high) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    match [low, high].map(|end| end.trim().parse::<u32>().ok().filter(|&cost| cost <= MAX)) {
        [Some(low), Some(high)] if low <= high => Ok(low..=high),
        [Some(low), Some(high)] => Err(format!("the low end comes first: {high}..{low}")),
        _ => Err(format!("expected LOW..HIGH, such as 60..100, or one number, from 0 to {MAX}")),
    }
}

#[derive(Clone, Copy)]
struct Size {
    width: usize,
    height: usize,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            Some(Self { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
        };
        parse().ok_or("expected WIDTHxHEIGHT, such as 6x5")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.width, self.height)
    }
}

fn refusal(noun: &str, size: Size, cause: &str) -> Failure {
    Failure::bad_input(format!("cannot make a {noun} of {size}: {cause}"))
}

fn conclude(order: &Order, harvest: &Harvest, noun: &str, metric: &str) -> Status {
    let shortfall = shortfall(order, harvest, noun, metric);
    Status::yes_if(shortfall.inspect(|shortfall| terminal::error(shortfall)).is_none())
}

/// Says what was reached, if the order was not filled.
fn shortfall(order: &Order, harvest: &Harvest, noun: &str, metric: &str) -> Option<String> {
    if harvest.made == order.count {
        return None;
    }
    let range = |costs: &RangeInclusive<u32>| format!("{}..{}", costs.start(), costs.end());
    let when = match order.patience {
        Patience::Total(time) => format!("at the time limit of {} s", time.as_secs_f64()),
        Patience::Each(time) => format!("after {} s without a new {noun}", time.as_secs_f64()),
    };
    let reached = match &harvest.reached {
        Some(costs) => format!("the range reached was {}", range(costs)),
        None => format!("no {noun} that needs a move was reached"),
    };
    let advice = match harvest.repeats > harvest.made {
        true => format!("Most {noun}s were like earlier ones; try a wider --cost or larger --size"),
        false => "Try another --cost or --size, or a longer --time-limit".to_owned(),
    };
    Some(format!(
        "gave up {when}, with {} of {} at {} = {}; {reached}. {advice}.",
        harvest.made,
        counted(order.count, noun),
        metric.replace('+', " + "),
        range(&order.costs),
    ))
}
