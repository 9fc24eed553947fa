//! `contest.yaml` and `problems.yaml`. Other tools keep keys of their own in them.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use gridjudge_base::numbers::SECONDS;
use gridjudge_base::yaml::{self, Document};
use gridjudge_base::{Digest, Error, files};
use gridjudge_standings::scoreboard::Scoring;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::spreadsheet::read_spreadsheet;
use super::teams::{Login, Roster, list_in};
use crate::feed::feed_in;
use crate::history::{History, USUAL_PENALTY, penalty_minutes};
use crate::model::{Problem, Team, identifier};
use crate::objects;
use crate::schedule::Schedule;
use crate::times::{parse_absolute, parse_relative};

pub const FILE_NAME: &str = "contest.yaml";
/// The stems of all files that are read.
const STEMS: [&str; 7] =
    ["contest", "problems", "problemset", "teams", "accounts", "groups", "organizations"];
/// Each key that matters, with the names that earlier versions of the standard gave it.
const START: &[&str] = &["start_time", "start-time"];
const FREEZE: &[&str] =
    &["scoreboard_freeze_duration", "scoreboard-freeze-duration", "scoreboard-freeze-length"];
const THAW: &[&str] = &["scoreboard_thaw_time"];
const PENALTY: &[&str] = &["penalty_time", "penalty-time"];
const OTHERS: &[&str] = &["duration", "scoreboard_type", "registration"];
const MAX_PROBLEMS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub id: Option<String>,
    pub name: Option<String>,
    pub formal_name: Option<String>,
    pub schedule: Schedule,
    pub scoring: Scoring,
    /// Without any, all of the set's problems are the contest's.
    pub problems: Vec<Problem>,
    pub teams: Vec<Team>,
    /// Without it, teams may register only while none is listed.
    pub takes_registrations: Option<bool>,
    /// What another judge's event feed says of its teams.
    pub field: Option<History>,
}

/// A contest with its logins, whose passwords must not be stored as they are.
pub struct Loaded {
    pub contest: Contest,
    pub logins: Vec<Login>,
    /// It changes whenever the logins may have.
    pub logins_fingerprint: String,
}

/// Also under a name that someone might give it, since a contest without its file is open.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    let names = [FILE_NAME, "contest.yml", "contest.yaml.txt", "contest.json"];
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let known = entries.filter_map(|entry| {
        Some((
            names.iter().position(|known| entry.file_name().eq_ignore_ascii_case(known))?,
            entry.path(),
        ))
    });
    known.min().map(|(_, path)| path)
}

/// It changes whenever one of a contest's files does, and says nothing of their contents.
pub fn fingerprint(folder: &Path) -> String {
    fingerprint_of(folder, &STEMS, feed_in(folder))
}

fn fingerprint_of(folder: &Path, stems: &[&str], feed: Option<PathBuf>) -> String {
    let is_read = |path: &PathBuf| {
        stems.contains(&files::name_of(path).to_lowercase().split('.').next().unwrap_or_default())
    };
    let mut digest = Digest::default();
    for path in files::children(folder).unwrap_or_default().into_iter().filter(is_read).chain(feed)
    {
        let file = path.metadata().ok().filter(|file| file.is_file());
        digest.add(format!(
            "{:?}",
            file.map(|file| (files::name_of(&path), file.len(), file.modified().ok()))
        ));
    }
    digest.finish()
}

/// `contest.yaml`, with every value as it was written.
struct Keys {
    document: Document,
    values: BTreeMap<String, Value>,
}

impl Keys {
    /// `form` says what the key takes.
    fn get<T>(
        &self,
        names: &[&str],
        form: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let is_given = |value: &Value| {
            !value.is_null()
                && !["", "~", "null"].contains(&value.as_str().unwrap_or("given").trim())
        };
        let Some((key, value)) = names
            .iter()
            .find_map(|key| self.values.get_key_value(*key).filter(|(_, value)| is_given(value)))
        else {
            return Ok(None);
        };
        let value = objects::scalar(value).and_then(|text| read(text.trim()));
        value.map(Some).ok_or_else(|| self.document.error_at(key, format!("`{key}` takes {form}")))
    }

    fn text(&self, names: &[&str]) -> Result<Option<String>, Error> {
        self.get(names, "a text", |text| Some(text.to_owned()))
    }

    fn schedule(&self) -> Result<Schedule, Error> {
        let (moment, length) =
            ("a time such as 2027-01-31T18:00:00+01:00", "a length of time such as 5:00:00");
        let refuse = |key: &str, cause: &str| Err(self.document.error_at(key, cause));
        let Some(duration) =
            self.get(&["duration"], length, |text| parse_relative(text).filter(|&time| time > 0))?
        else {
            return refuse(
                "duration",
                "a contest needs a `duration` such as 5:00:00; if this file is another system's, move it away",
            );
        };
        let frozen = self.get(FREEZE, length, |text| {
            if text == "0" { Some(0) } else { parse_relative(text).filter(|&time| time >= 0) }
        })?;
        if frozen.is_some_and(|frozen| frozen > duration) {
            return refuse("freeze", "the freeze is longer than the contest");
        }
        let is_stray = |key: &&String| key.contains("freez") && !FREEZE.contains(&key.as_str());
        if let Some(key) = self.values.keys().find(is_stray).filter(|_| frozen.is_none()) {
            return refuse(key, &format!("unknown key `{key}`; did you mean `{}`?", FREEZE[0]));
        }
        let (start, thaw) =
            (self.get(START, moment, parse_absolute)?, self.get(THAW, moment, parse_absolute)?);
        if thaw.zip(start).is_some_and(|(thaw, start)| thaw < start + duration) {
            return refuse(THAW[0], "the scoreboard would thaw before the contest ends");
        }
        Ok(Schedule {
            start,
            duration,
            freeze: frozen.filter(|&frozen| frozen > 0).map(|frozen| duration - frozen),
            thaw,
        })
    }

    fn scoring(&self) -> Result<Scoring, Error> {
        let penalty = self.get(PENALTY, "whole minutes, such as 20 or 0:20:00", penalty_minutes)?;
        let icpc = Scoring::Icpc { penalty: penalty.unwrap_or(USUAL_PENALTY) };
        let kind = |text: &str| {
            [("pass-fail", icpc), ("score", Scoring::Points)]
                .into_iter()
                .find(|(name, _)| *name == text)
        };
        Ok(self
            .get(&["scoreboard_type"], "`pass-fail` or `score`", kind)?
            .map_or(icpc, |(_, scoring)| scoring))
    }
}

impl Loaded {
    /// `file` is what [`file_in`] found.
    pub fn read(file: &Path) -> Result<Self, Error> {
        let (folder, document) = (files::folder_of(file), Document::read(file, yaml::MAX_BYTES)?);
        document.require_spelling(
            [START, FREEZE, THAW, PENALTY, OTHERS].into_iter().flatten().copied(),
        )?;
        let keys = Keys { values: document.parse_as_spelt()?, document };
        let (schedule, scoring) = (keys.schedule()?, keys.scoring()?);
        let logins_fingerprint = fingerprint_of(folder, &["teams", "accounts"], None);
        let mut roster = Roster::read(folder)?;
        let sheet = folder.join("teams.csv");
        if sheet.is_file() {
            let more = read_spreadsheet(&gridjudge_class::table::read(&sheet)?, &sheet)?;
            roster.add(more).map_err(|cause| Error::in_file(&sheet, cause))?;
        }
        let past = |feed: PathBuf| {
            History::of_feed(
                &feed,
                File::open(&feed).map_err(|cause| Error::in_file(&feed, cause))?,
            )
        };
        let contest = Contest {
            id: keys
                .text(&["id", "short-name", "short_name", "shortname"])?
                .map(|id| identifier(&id)),
            name: keys.text(&["name"])?,
            formal_name: keys.text(&["formal_name"])?,
            schedule,
            scoring,
            problems: problems(file, &keys)?,
            teams: roster.teams,
            takes_registrations: keys
                .get(&["registration"], "`open` or `closed`", |text| {
                    ["closed", "open"].iter().position(|known| *known == text)
                })?
                .map(|place| place == 1),
            field: feed_in(folder).map(past).transpose()?.map(|(history, _)| history),
        };
        Ok(Self { contest, logins: roster.logins, logins_fingerprint })
    }
}

/// From `problems.yaml`, or where earlier versions of the standard had them.
fn problems(contest: &Path, keys: &Keys) -> Result<Vec<Problem>, Error> {
    let folder = files::folder_of(contest);
    let own =
        || keys.values.get("problems")?.as_array().map(|list| (contest.to_owned(), list.clone()));
    let Some((file, list)) =
        list_in(folder, "problems")?.or(list_in(folder, "problemset")?).or_else(own)
    else {
        return Ok(Vec::new());
    };
    let refuse = |word: &str, cause: String| {
        Err(Document::read(&file, yaml::MAX_BYTES)?.error_at(word, cause))
    };
    if list.len() > MAX_PROBLEMS {
        return Err(Error::in_file(
            &file,
            format!("more than the limit of {MAX_PROBLEMS} problems"),
        ));
    }
    for limit in list.iter().filter_map(|object| objects::text(object, "time_limit")) {
        if !limit.parse().is_ok_and(|seconds| SECONDS.contains(&seconds)) {
            return refuse(&limit, format!("`time_limit` takes seconds, and `{limit}` are none"));
        }
    }
    let (problems, mut taken) = (objects::problems(list.iter()), HashSet::new());
    for Problem { id, label, .. } in &problems {
        if id.is_empty() {
            return refuse(
                &format!(": {label}"),
                format!("problem {label} has no `id`, which names its folder"),
            );
        }
        if let Some((_, twice)) =
            [("id", id), ("label", label)].into_iter().find(|name| !taken.insert(*name))
        {
            return refuse(&format!(": {twice}"), format!("two problems are called `{twice}`"));
        }
    }
    Ok(problems)
}
