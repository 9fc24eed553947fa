//! Reads `set.yaml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gridjudge_base::Error;
use gridjudge_base::yaml::{self, Document};
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::rules::{After, Credit, Leaderboard, Set};
use super::time::{TIME_FORMS, parse_time, whole_day};
use crate::Reveal;
use crate::formats::values::OneOrMore;

/// The file that makes a folder a set.
pub const FILE_NAME: &str = "set.yaml";
const VERSION: u32 = 1;
const MAX_POINTS: f64 = 1e6;

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stated {
    #[serde(rename = "version")]
    _version: Option<u32>,
    title: Option<String>,
    order: Option<Vec<String>>,
    opens: Option<String>,
    due: Option<String>,
    closes: Option<String>,
    late: Option<Late>,
    after: Option<After>,
    points: Option<BTreeMap<String, f64>>,
    scoring: Option<Credit>,
    files: Option<BTreeMap<String, Names>>,
    reveal: Option<Reveal>,
    standard: Option<OneOrMore>,
    leaderboard: Option<Leaderboard>,
    groups: Option<Vec<String>>,
}

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule such as {percent_a_day: 10}")]
struct Late {
    percent_a_day: f64,
}

#[derive(PartialEq, Deserialize)]
#[serde(untagged, expecting = "a file's name, or a list of them such as [q1.py]")]
enum Names {
    One(String),
    Several(Vec<String>),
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
        let moment = |key: &str, text: &Option<String>| {
            let unreadable =
                || document.error_at(key, format!("`{key}` takes a time such as {TIME_FORMS}"));
            let parse = |text| parse_time(text, key != "opens", &TimeZone::system());
            text.as_deref().map(|text| parse(text).ok_or_else(unreadable)).transpose()
        };
        let lists =
            stated.files.unwrap_or_default().into_iter().map(|(problem, names)| match names {
                Names::One(name) => (problem, vec![name]),
                Names::Several(names) => (problem, names),
            });
        let has_no_groups = stated.groups.as_ref().is_some_and(Vec::is_empty);
        let set = Self {
            title: stated.title,
            order: stated.order.unwrap_or_default(),
            opens: moment("opens", &stated.opens)?,
            due: moment("due", &stated.due)?,
            closes: moment("closes", &stated.closes)?,
            last_day: stated.closes.as_deref().and_then(whole_day),
            written_deadline: stated.due.or(stated.closes),
            percent_a_day: stated.late.map(|late| late.percent_a_day),
            after: stated.after,
            points: stated.points.unwrap_or_default(),
            scoring: stated.scoring,
            files: lists.collect(),
            reveal: stated.reveal.unwrap_or_default(),
            standards: stated.standard.map(Vec::from).unwrap_or_default(),
            leaderboard: stated.leaderboard,
            groups: stated.groups.unwrap_or_default(),
            is_withheld: false,
        };
        let unneeded = "`groups` names none; remove it for a set that is for everyone";
        match has_no_groups.then_some(("groups", unneeded)).or(set.flaw()) {
            Some((key, cause)) => Err(document.error_at(key, cause)),
            None => Ok(Some(set)),
        }
    }

    /// The key whose value makes no sense, and why.
    fn flaw(&self) -> Option<(&'static str, &'static str)> {
        let Self { opens, due, closes, .. } = *self;
        let is_beyond = |value: &f64, most: f64| !(0.0..=most).contains(value);
        let flaws = [
            (
                opens.zip(closes).is_some_and(|(a, b)| b <= a),
                "closes",
                "the set closes before it opens",
            ),
            (
                opens.zip(due).is_some_and(|(a, b)| b <= a),
                "due",
                "the work is due before the set opens",
            ),
            (
                due.zip(closes).is_some_and(|(a, b)| b < a),
                "due",
                "the work is due after the set closes",
            ),
            (
                self.percent_a_day.iter().any(|percent| is_beyond(percent, 100.0)),
                "late",
                "`percent_a_day` runs from 0 to 100",
            ),
            (
                self.points.values().any(|points| is_beyond(points, MAX_POINTS)),
                "points",
                "a problem's points run from 0 to 1,000,000",
            ),
            (self.files.values().any(Vec::is_empty), "files", "a problem's list of files is empty"),
        ];
        flaws.into_iter().find_map(|(holds, key, cause)| holds.then_some((key, cause)))
    }
}
