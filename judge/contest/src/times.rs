//! CLICS's two kinds of time, as milliseconds.

use gridjudge_problem::set::parse_time;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub const MINUTE: i64 = 60_000;
/// Ten years.
const MAX_HOURS: u32 = 87_660;

/// Reads `H:MM:SS`, with or without a sign, the seconds and their fraction.
pub fn parse_relative(text: &str) -> Option<i64> {
    let (sign, text) = text.trim().strip_prefix('-').map_or((1, text.trim()), |rest| (-1, rest));
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let part =
        |text: &str| text.parse::<u32>().ok().filter(|&number| number < 60 && text.len() == 2);
    let (hours, minutes, seconds) = match Vec::from_iter(whole.split(':'))[..] {
        [hours, minutes] => (hours, part(minutes)?, 0),
        [hours, minutes, seconds] => (hours, part(minutes)?, part(seconds)?),
        _ => return None,
    };
    let hours = hours.parse::<u32>().ok().filter(|&hours| hours <= MAX_HOURS)?;
    let milliseconds: u32 = format!("{fraction:0<3}").get(..3)?.parse().ok()?;
    Some(sign * (i64::from((hours * 60 + minutes) * 60 + seconds) * 1000 + i64::from(milliseconds)))
}

/// A day alone is no time here, since a contest would start at its midnight.
pub fn parse_absolute(text: &str) -> Option<i64> {
    parse_time(text, false, &TimeZone::system())
        .filter(|_| text.contains(':'))
        .map(Timestamp::as_millisecond)
}

/// `1:05:00.000`.
pub fn relative(time: i64) -> String {
    format!("{}.{:03}", clock(time), time.abs() % 1000)
}

/// `1:05:00`.
pub fn clock(time: i64) -> String {
    let (sign, seconds) = (if time < 0 { "-" } else { "" }, time.abs() / 1000);
    format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// `2027-01-31T18:00:00.000Z`.
pub fn absolute(time: i64) -> String {
    format!("{:.3}", Timestamp::from_millisecond(time).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_they_are_written() {
        for time in [0, 999, -61_000, 360_000_001] {
            assert_eq!(parse_relative(&relative(time)), Some(time));
            assert_eq!(parse_absolute(&absolute(time)), Some(time));
        }
        assert_eq!(
            ["5:00", "05:00:00", "4:59:59.5"].map(parse_relative),
            [18_000_000, 18_000_000, 17_999_500].map(Some)
        );
        assert_eq!(
            ["300", "5h", "1:5:00", "1:60:00", "", "1:00:00.x"].map(parse_relative),
            [None; 6]
        );
        assert_eq!(
            parse_absolute("2014-06-25T10:00:00+01"),
            parse_absolute("2014-06-25 09:00 UTC")
        );
        assert_eq!(parse_absolute("2027-01-31"), None);
    }
}
