//! `set.yaml`: a set's title, order and times, and what solvers see of secret cases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gridjudge_base::yaml::{self, Document};
use gridjudge_base::{Error, files};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::Reveal;

/// The file that makes a folder a set.
pub const FILE_NAME: &str = "set.yaml";
const VERSION: u32 = 1;

/// The rules for a folder of problems. A site stores them as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Set {
    pub title: Option<String>,
    /// The problems and inner sets that come first.
    pub order: Vec<String>,
    /// Until then only administrators know of it.
    pub opens: Option<Timestamp>,
    /// Work that is sent from then on does not count.
    pub closes: Option<Timestamp>,
    /// `closes` was written as this date alone, and is the moment after it.
    pub last_day: Option<Date>,
    pub reveal: Reveal,
    /// Without it, only the scores of people from a class list are private.
    pub leaderboard: Option<Leaderboard>,
    /// If there are any, the set is only for their members.
    pub groups: Vec<String>,
    /// The file has never been read without an error, so nobody knows whether the set is open.
    pub is_withheld: bool,
}

/// Who sees everyone's scores, besides the staff.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leaderboard {
    Public,
    Members,
    Hidden,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stated {
    #[serde(rename = "version")]
    _version: Option<u32>,
    title: Option<String>,
    order: Option<Vec<String>>,
    opens: Option<String>,
    closes: Option<String>,
    reveal: Option<Reveal>,
    leaderboard: Option<Leaderboard>,
    groups: Option<Vec<String>>,
}

/// Also under a name that someone might give it, since a set without its file is open.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    let names = [FILE_NAME, "set.yml", "set.yaml.txt"];
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let place = |name: &OsString| names.iter().position(|known| name.eq_ignore_ascii_case(known));
    let known = entries.filter_map(|entry| Some((place(&entry.file_name())?, entry.path())));
    known.min().map(|(_, path)| path)
}

impl Set {
    /// `None` for a file without any key. A time without a zone is this machine's.
    pub fn read(file: &Path) -> Result<Option<Self>, Error> {
        file.metadata().map_err(|cause| Error::in_file(file, cause))?;
        let document = Document::read(file, yaml::MAX_BYTES)?;
        let stated: Stated = document.parse_versioned(VERSION)?;
        if stated == Stated::default() {
            return Ok(None);
        }
        let last_day = stated
            .closes
            .as_deref()
            .filter(|text| !text.contains(':'))
            .and_then(|text| text.trim().parse().ok());
        let moment = |key: &str, text: Option<String>| {
            let unreadable = || {
                let forms = "2027-01-31 18:00, 2027-01-31T18:00+01:00 or 2027-01-31";
                document.error_at(key, format!("`{key}` takes a time such as {forms}"))
            };
            text.map(|text| parse_time(&text, key == "closes").ok_or_else(unreadable)).transpose()
        };
        let (opens, closes) = (moment("opens", stated.opens)?, moment("closes", stated.closes)?);
        if opens.zip(closes).is_some_and(|(opens, closes)| closes <= opens) {
            return Err(document.error_at("closes", "the set closes before it opens"));
        }
        if stated.groups.as_ref().is_some_and(Vec::is_empty) {
            return Err(document.error_at(
                "groups",
                "`groups` names none; remove it for a set that is for everyone",
            ));
        }
        let (order, groups) = (stated.order.unwrap_or_default(), stated.groups.unwrap_or_default());
        let (title, reveal, leaderboard) =
            (stated.title, stated.reveal.unwrap_or_default(), stated.leaderboard);
        Ok(Some(Self {
            title,
            order,
            opens,
            closes,
            last_day,
            reveal,
            leaderboard,
            groups,
            is_withheld: false,
        }))
    }

    /// For a set whose rules are not known.
    pub fn withheld() -> Self {
        Self { is_withheld: true, ..Self::default() }
    }

    /// Takes the times, the groups and the leaderboard that it does not state from the set around it.
    pub fn inherit(&mut self, outer: &Self) {
        self.is_withheld |= outer.is_withheld;
        self.opens = self.opens.or(outer.opens);
        self.leaderboard = self.leaderboard.or(outer.leaderboard);
        if self.closes.is_none() {
            (self.closes, self.last_day) = (outer.closes, outer.last_day);
        }
        if self.groups.is_empty() {
            self.groups.clone_from(&outer.groups);
        }
    }

    pub fn has_opened(&self) -> bool {
        !self.is_withheld && self.opens.is_none_or(|opens| opens <= Timestamp::now())
    }

    pub fn has_closed(&self) -> bool {
        self.closes.is_some_and(|closes| closes <= Timestamp::now())
    }

    /// The names in `order` come first, and then the others in natural order.
    pub fn compare(&self, a: &str, b: &str) -> std::cmp::Ordering {
        let place =
            |name| self.order.iter().position(|listed| listed == name).unwrap_or(usize::MAX);
        place(a).cmp(&place(b)).then_with(|| files::natural_order(a, b))
    }
}

/// A time without a zone is the server's. A date alone stands for its start, or for its end.
fn parse_time(text: &str, is_end: bool) -> Option<Timestamp> {
    let text = text.trim().replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
    let text = match text.split_once([' ', 'T']) {
        Some((date, time)) if time.trim_start().find(':') == Some(1) => {
            format!("{date} 0{}", time.trim_start())
        }
        _ => text,
    };
    let local = |time: DateTime| Some(time.to_zoned_datetime(TimeZone::system()).ok()?.timestamp());
    let timestamp = if text.contains('[') {
        text.parse::<ZonedDateTime>().ok()?.timestamp()
    } else if let Ok(timestamp) = text.parse::<Timestamp>() {
        timestamp
    } else if text.contains(':') {
        local(text.parse().ok()?)?
    } else {
        let date: Date = text.parse().ok()?;
        local(if is_end { date.tomorrow().ok()? } else { date }.into())?
    };
    Some(timestamp)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_is_read_in_every_spelling() {
        let spellings = [
            "2027-01-31T17:00:00Z",
            "2027-01-31 17:00 UTC",
            "2027-01-31 18:00 +01:00",
            "2027-01-31T12:00-05:00",
            "2027-01-31 9:00 -08:00",
        ];
        for text in spellings {
            assert_eq!(
                parse_time(text, false),
                Timestamp::from_second(1_801_414_800).ok(),
                "{text}"
            );
        }
        for text in ["tomorrow", "31.01.2027", "2027-02-30", "18:00"] {
            assert_eq!(parse_time(text, false), None, "{text}");
        }
    }

    #[test]
    fn a_closing_date_includes_that_day() {
        assert_eq!(parse_time("2027-01-31", true), parse_time("2027-02-01 00:00", true));
        assert_eq!(parse_time("2027-01-31", false), parse_time("2027-01-31 00:00", false));
    }
}
