//! Times as people write them.

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

/// For messages.
pub const TIME_FORMS: &str = "2027-01-31 18:00, 2027-01-31T18:00+01:00 or 2027-01-31";

/// A time without a zone is in `zone`. A date alone stands for its start, or for its end.
pub fn parse_time(text: &str, is_end: bool, zone: &TimeZone) -> Option<Timestamp> {
    let text = tidied(text);
    let local = |time: DateTime| Some(time.to_zoned_datetime(zone.clone()).ok()?.timestamp());
    if text.contains('[') {
        Some(text.parse::<ZonedDateTime>().ok()?.timestamp())
    } else if let Ok(timestamp) = text.parse::<Timestamp>() {
        Some(timestamp)
    } else if text.contains(':') {
        local(text.parse().ok()?)
    } else {
        let date: Date = text.parse().ok()?;
        local(if is_end { date.tomorrow().ok()? } else { date }.into())
    }
}

/// The zone that a time states, by its name or its offset.
pub(super) fn zone_of(text: &str) -> Option<TimeZone> {
    let text = tidied(text);
    if let Ok(zoned) = text.parse::<ZonedDateTime>() {
        return Some(zoned.time_zone().clone());
    }
    let moment = text.parse::<Timestamp>().ok()?;
    let written: DateTime = text.trim_end_matches(['Z', 'z']).parse().ok()?;
    let as_if_utc = written.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp();
    let seconds = i32::try_from(as_if_utc.as_second() - moment.as_second()).ok()?;
    Some(TimeZone::fixed(Offset::from_seconds(seconds).ok()?))
}

/// The date, if there is no more to the text.
pub(super) fn whole_day(text: &str) -> Option<Date> {
    text.trim().parse().ok().filter(|_| !text.contains(':'))
}

fn tidied(text: &str) -> String {
    let forms = [(" UTC", "Z"), (" Z", "Z"), (" +", "+"), (" -", "-"), (" [", "[")];
    let text = forms.iter().fold(text.trim().to_owned(), |text, (old, new)| text.replace(old, new));
    match text.split_once([' ', 'T']) {
        Some((date, time)) if time.trim_start().find(':') == Some(1) => {
            format!("{date} 0{}", time.trim_start())
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(text: &str, is_end: bool) -> Option<Timestamp> {
        parse_time(text, is_end, &TimeZone::UTC)
    }

    #[test]
    fn one_moment_is_read_in_every_spelling() {
        let spellings = [
            "2027-01-31T17:00:00Z",
            "2027-01-31 17:00 UTC",
            "2027-01-31 17:00:00.000000000 Z",
            "2027-01-31 18:00 +01:00",
            "2027-01-31T12:00-05:00",
            "2027-01-31 9:00 -08:00",
        ];
        for text in spellings {
            assert_eq!(time(text, false), Timestamp::from_second(1_801_414_800).ok(), "{text}");
        }
        for text in ["tomorrow", "31.01.2027", "2027-02-30", "18:00"] {
            assert_eq!(time(text, false), None, "{text}");
        }
    }

    #[test]
    fn a_closing_date_includes_that_day() {
        assert_eq!(time("2027-01-31", true), time("2027-02-01 00:00", true));
        assert_eq!(time("2027-01-31", false), time("2027-01-31 00:00", false));
    }

    #[test]
    fn a_stated_zone_serves_for_other_times() {
        let zone = zone_of("2027-01-31 23:59 -08:00").unwrap();
        assert_eq!(parse_time("2027-01-31 9:00", false, &zone), time("2027-01-31 17:00", false));
        assert!(zone_of("2027-01-31 23:59").is_none() && zone_of("2027-01-31 23:59 UTC").is_some());
    }
}
