//! Reads the numbers of flags, within their limits.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// The time limits that may be stated.
pub const SECONDS: RangeInclusive<f64> = 0.001..=1e6;
/// The sizes that may be stated.
pub const MEBIBYTES: RangeInclusive<u64> = 1..=1 << 24;

pub fn seconds(text: &str) -> Result<Duration, String> {
    within(text, &SECONDS, "seconds").map(Duration::from_secs_f64)
}

pub fn mebibytes(text: &str) -> Result<u64, String> {
    within(text, &MEBIBYTES, "a whole number of MiB")
}

pub fn within<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: &RangeInclusive<T>,
    what: &str,
) -> Result<T, String> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected {what} from {} to {}", range.start(), range.end()))
}
