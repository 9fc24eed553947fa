//! Times as Moodle writes them, and as a spreadsheet saves what a teacher typed.

use gridjudge_problem::set::parse_time;
use jiff::tz::TimeZone;

/// In English, German, French and Spanish, without accents.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero",
    "february feb februar fevrier febrero",
    "march mar marz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug aout agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember decembre diciembre",
];

/// Milliseconds since 1970, or why there are none. A date alone stands for its end.
pub(super) fn moment(text: &str, zone: &TimeZone) -> Result<i64, String> {
    let read = |text: &str| parse_time(text, true, zone).map(|time| time.as_millisecond());
    let unreadable =
        || format!("`{text}` is no time that can be read; write it as 2027-01-31 23:59");
    if let Some(moment) = read(text) {
        return Ok(moment);
    }
    let lower = deunicode::deunicode(text).to_lowercase().replace(".m.", "m");
    let words = Vec::from_iter(lower.split(|sign: char| !sign.is_ascii_alphabetic()));
    let runs = lower.split(|sign: char| !sign.is_ascii_digit() && sign != ':');
    let (clocks, numbers): (Vec<&str>, Vec<_>) =
        runs.filter(|run| !run.is_empty()).partition(|run| run.contains(':'));
    let numbers = Vec::from_iter(numbers.iter().filter_map(|number| number.parse::<usize>().ok()));
    let named = MONTHS.iter().position(|names| names.split(' ').any(|name| words.contains(&name)));
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[day, year]) => (year, month + 1, day),
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (None, &[day, month, year]) if lower.contains('.') || day > 12 || day == month => {
            (year, month, day)
        }
        (None, &[month, day @ 13..=31, year]) => (year, month, day),
        (None, &[_, _, _]) => {
            return Err(format!(
                "`{text}` may have its day or its month first; write it as 2027-01-31 23:59"
            ));
        }
        _ => return Err(unreadable()),
    };
    let date = format!("{}-{month:02}-{day:02}", if year < 100 { 2000 + year } else { year });
    let clock = match clocks[..] {
        [] => String::new(),
        [clock] => {
            let (hour, rest) = clock.split_once(':').ok_or_else(unreadable)?;
            let hour: u32 = hour.parse().map_err(|_| unreadable())?;
            let half = [("am", 0), ("pm", 12)].into_iter().find(|(word, _)| words.contains(word));
            format!(" {:02}:{rest}", half.map_or(hour, |(_, start)| start + hour % 12))
        }
        _ => return Err(unreadable()),
    };
    read(&(date + &clock)).ok_or_else(unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_is_read_as_each_system_writes_it() {
        let read = |text| moment(text, &TimeZone::UTC);
        for text in [
            "Sunday, 31 January 2027, 11:59 PM",
            "Sunday, January 31, 2027, 11:59\u{202f}PM",
            "Sonntag, 31. Januar 2027, 23:59",
            "dimanche 31 janvier 2027, 23:59",
            "domingo, 31 de enero de 2027, 23:59",
            "1/31/27 11:59 pm",
            "31/01/2027 23:59:00",
            "31.01.2027 23:59",
            "2027/01/31 23:59",
        ] {
            assert_eq!(read(text), read("2027-01-31 23:59"), "{text}");
        }
        assert_eq!(read("1 February 2027, 12:05 AM"), read("2027-02-01 00:05"));
        assert_eq!(read("2.3.2027"), read("2027-03-03 00:00"));
        assert!(read("2/3/2027 12:00").unwrap_err().contains("day or its month"));
        assert!(
            ["soon", "30 February 2027", "46418.99", "31 January"]
                .into_iter()
                .all(|text| read(text).is_err())
        );
    }
}
