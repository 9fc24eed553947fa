//! Parsers of flags' values, for the command line and for the commands in `gridjudge.yaml`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Limits;

/// One of `all`, by its name.
pub fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).map(move |given| {
        all.iter().copied().find(|&item| name(item) == given).expect("only listed names pass")
    })
}

/// A time limit.
pub fn seconds(text: &str) -> Result<Duration, String> {
    within(text, &Limits::SECONDS, "seconds").map(Duration::from_secs_f64)
}

/// A limit on memory or output.
pub fn mebibytes(text: &str) -> Result<u64, String> {
    within(text, &Limits::MEBIBYTES, "a whole number of MiB")
}

/// A number in a range. `what` names its kind.
pub fn within<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: &RangeInclusive<T>,
    what: &str,
) -> Result<T, String> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected {what} from {} to {}", range.start(), range.end()))
}
