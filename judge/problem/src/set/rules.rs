//! A set's rules, and what they come to for each of its problems.

use std::collections::BTreeMap;

use gridjudge_base::files;
use gridjudge_standings::{Deadline, Rules, Worth};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::time::zone_of;
use crate::Reveal;

/// What a problem is worth that `points` leaves out.
const USUAL_POINTS: f64 = 100.0;

/// The rules for a folder of problems. A site stores them as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Set {
    pub title: Option<String>,
    /// The problems and inner sets that come first.
    pub order: Vec<String>,
    /// Until then only administrators know of it.
    pub opens: Option<Timestamp>,
    /// Work that is sent after this is late.
    pub due: Option<Timestamp>,
    /// Work that is sent from then on does not count.
    pub closes: Option<Timestamp>,
    /// `closes` was written as this date alone, and is the moment after it.
    pub last_day: Option<Date>,
    /// `due`, or else `closes`, as it was written.
    pub written_deadline: Option<String>,
    /// Of the points earned, for each late day begun.
    pub percent_a_day: Option<f64>,
    pub after: Option<After>,
    /// Each problem's worth, by its folder's name.
    pub points: BTreeMap<String, f64>,
    pub scoring: Option<Credit>,
    /// Which of a person's files answer each problem.
    pub files: BTreeMap<String, Vec<String>>,
    pub reveal: Reveal,
    /// Such as `c++17`. Of several for one language, the first holds.
    pub standards: Vec<String>,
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

/// What becomes of submissions once a set has closed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum After {
    Closed,
    /// They are judged, and change no standing.
    Practice,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    Partial,
    AllOrNothing,
}

impl Set {
    /// For a set whose rules are not known.
    pub fn withheld() -> Self {
        Self { is_withheld: true, ..Self::default() }
    }

    /// Takes what it does not state from the set around it, but for what names problems.
    pub fn inherit(&mut self, outer: &Self) {
        self.is_withheld |= outer.is_withheld;
        self.opens = self.opens.or(outer.opens);
        self.due = self.due.or(outer.due);
        self.written_deadline = self.written_deadline.take().or(outer.written_deadline.clone());
        self.percent_a_day = self.percent_a_day.or(outer.percent_a_day);
        self.after = self.after.or(outer.after);
        self.scoring = self.scoring.or(outer.scoring);
        self.leaderboard = self.leaderboard.or(outer.leaderboard);
        self.standards.extend_from_slice(&outer.standards);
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

    pub fn deadline(&self) -> Deadline {
        let [due, closes] = [self.due, self.closes].map(|time| time.map(Timestamp::as_millisecond));
        Deadline { due, closes }
    }

    /// The zone of other times that state none: that of the deadline, or else this machine's.
    pub fn zone(&self) -> TimeZone {
        self.written_deadline.as_deref().and_then(zone_of).unwrap_or_else(TimeZone::system)
    }

    /// For the problem in the folder `name`, whose own scoring has this `best`.
    pub fn rules_for(&self, name: &str, best: Option<f64>, minimises: bool) -> Rules {
        let usual = (!self.points.is_empty()).then_some(USUAL_POINTS);
        let points = self.points.get(name).copied().or(usual);
        let is_all_or_nothing = self.scoring == Some(Credit::AllOrNothing);
        Rules {
            from: None,
            deadline: self.deadline(),
            percent_a_day: self.percent_a_day.unwrap_or(0.0),
            groups: self.groups.clone(),
            worth: Worth { points, best, minimises, is_all_or_nothing },
        }
    }

    /// Each name that must be one of its own problems, with the key that has it.
    pub fn named_problems(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let points = self.points.keys().map(|name| ("points", name));
        points.chain(self.files.keys().map(|name| ("files", name)))
    }

    /// The names in `order` come first, and then the others in natural order.
    pub fn compare(&self, a: &str, b: &str) -> std::cmp::Ordering {
        let place =
            |name| self.order.iter().position(|listed| listed == name).unwrap_or(usize::MAX);
        place(a).cmp(&place(b)).then_with(|| files::natural_order(a, b))
    }
}
