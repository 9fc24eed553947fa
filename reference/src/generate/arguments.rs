//! The flags that every built-in generator has.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridjudge_base::Error;
use gridjudge_base::numbers::seconds;
use gridjudge_base::text::counted;

use super::{Generator, Order, Summary, TimeLimit};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_COUNT: u32 = 100_000;

pub fn metric(names: &'static [&'static str]) -> impl TypedValueParser<Value = usize> {
    PossibleValuesParser::new(names)
        .map(|given| names.iter().position(|name| *name == given).expect("only listed names pass"))
}

#[derive(clap::Args)]
pub struct Request {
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
    pub fn order(&self, usual_costs: RangeInclusive<u32>) -> Order {
        Order {
            seed: self.seed,
            count: self.count as usize,
            costs: self.cost.clone().unwrap_or(usual_costs),
            threads: 1,
            time_limit: self
                .time_limit
                .map_or(TimeLimit::Each(DEFAULT_TIME_LIMIT), TimeLimit::Total),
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
pub struct Size {
    pub width: usize,
    pub height: usize,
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

pub fn refusal(noun: &str, size: Size, cause: &str) -> Error {
    Error::input(format!("cannot make a {noun} of {size}: {cause}"))
}

/// Says what was reached, if the order was not filled.
pub fn shortfall<G: Generator>(
    order: &Order,
    summary: &Summary,
    noun: &str,
    metric: &str,
) -> Option<String> {
    if summary.made == order.count {
        return None;
    }
    let range = |costs: &RangeInclusive<u32>| format!("{}..{}", costs.start(), costs.end());
    let when = match order.time_limit {
        TimeLimit::Total(time) => format!("at the time limit of {} s", time.as_secs_f64()),
        TimeLimit::Each(time) => format!("after {} s without a new {noun}", time.as_secs_f64()),
    };
    let reached = match &summary.reached {
        Some(costs) => format!("the range reached was {}", range(costs)),
        None => format!("no {noun} that needs a move was reached"),
    };
    let size = G::SIZE_FLAG;
    let advice = match summary.repeats > summary.made {
        true => format!("Most {noun}s were like earlier ones; try a wider --cost or larger {size}"),
        false => format!("Try another --cost or {size}, or a longer --time-limit"),
    };
    Some(format!(
        "gave up {when}, with {} of {} at {} = {}; {reached}. {advice}.",
        summary.made,
        counted(order.count, noun),
        metric.replace('+', " + "),
        range(&order.costs),
    ))
}
