//! The flags of the built-in generators, which `gridjudge generate` and `builtin:` commands share.

pub mod klotski;
pub mod sokoban;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use gridjudge_puzzles::text::counted;
use gridjudge_reference::Defect;
use gridjudge_reference::generate::{Harvest, Order, Patience};

use crate::flags::seconds;
use crate::{Error, Failure};

const DEFAULT_PATIENCE: Duration = Duration::from_secs(20);
const MAX_COUNT: u32 = 100_000;

/// What `gridjudge generate` prints for these words, which a `builtin:` generator stands for.
pub fn text(words: &[String]) -> Result<String, Failure> {
    #[derive(clap::Parser)]
    #[command(name = "gridjudge generate", no_binary_name = true)]
    struct Call {
        #[command(subcommand)]
        puzzle: Puzzle,
        /// It makes no difference to the puzzles.
        #[arg(long = "jobs", short = 'j', global = true)]
        _jobs: Option<usize>,
    }
    #[derive(clap::Subcommand)]
    enum Puzzle {
        Klotski(klotski::Flags),
        Sokoban(sokoban::Flags),
    }
    let call = <Call as clap::Parser>::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        let parts = text.trim_start_matches("error: ").split("\n\n");
        let told = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For"));
        Error::Input(told.collect::<Vec<_>>().join("\n"))
    })?;
    let (text, shortfall) = match call.puzzle {
        Puzzle::Klotski(flags) => flags.text(),
        Puzzle::Sokoban(flags) => flags.text(),
    }?;
    shortfall.map_or(Ok(text), |shortfall| Err(Failure::NoAnswer(shortfall)))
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
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
}

impl Request {
    fn order(&self, usual_costs: RangeInclusive<u32>) -> Order {
        Order {
            seed: self.seed,
            count: self.count as usize,
            costs: self.cost.clone().unwrap_or(usual_costs),
            threads: 1,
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

fn refusal(noun: &str, size: Size, cause: &str) -> Error {
    Error::Input(format!("cannot make a {noun} of {size}: {cause}"))
}

fn as_error(defect: Defect) -> Error {
    Error::Judge(defect.to_string())
}

/// Says what was reached, if the order was not filled.
pub fn shortfall(order: &Order, harvest: &Harvest, noun: &str, metric: &str) -> Option<String> {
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
