//! From a person's results to their grade, by the rules of `gridjudge_standings`.

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_grading::Report;
use gridjudge_problem::set::Set;
use gridjudge_problem::{Problem, Verdict};
use gridjudge_standings::{Deadline, Judged, Rules, Score, Standing, total};
use serde::Serialize;

use super::adjustments::{Adjusted, Adjustment};
use super::dates;
use crate::gradebook::Entry;
use crate::people::Person;

pub struct Homework {
    pub title: String,
    pub set: Set,
    /// Their names and rules, in order.
    pub problems: Vec<(String, Rules)>,
}

/// What holds for one person, whatever their results.
pub struct Terms {
    sent: Option<i64>,
    adjusted: Adjusted,
}

/// What went wrong as one person's files were sorted by problem.
#[derive(Clone, Default)]
pub struct Unsorted {
    pub notes: Vec<String>,
    pub has_stray_program: bool,
}

/// One person's points on one problem.
#[derive(Clone, Serialize)]
pub struct Mark {
    /// After any penalty or override; `None` after a judge error.
    pub points: Option<f64>,
    pub worth: f64,
    #[serde(skip)]
    pub before_penalty: Option<f64>,
    #[serde(flatten)]
    pub adjustment: Adjustment,
}

/// One person's whole homework.
pub struct Grade<'a> {
    pub person: &'a Person,
    pub marks: Vec<Mark>,
    /// `None` after a judge error.
    pub total: Option<f64>,
    pub is_late: bool,
    /// What the student is told too: how late it was, and which files were not used.
    pub remarks: Vec<String>,
    /// Why the total may be too low, so that it must not go into a gradebook.
    pub doubt: Option<String>,
}

impl Homework {
    pub fn new(title: String, set: Set, problems: &[&Problem]) -> Self {
        let rules = |problem: &&Problem| {
            let Problem { name, scoring, .. } = problem;
            (name.clone(), set.rules_for(name, scoring.best(), scoring.minimises()))
        };
        Self { title, problems: problems.iter().map(rules).collect(), set }
    }

    pub fn names(&self) -> Vec<&str> {
        self.problems.iter().map(|(name, _)| &**name).collect()
    }

    pub fn possible(&self) -> f64 {
        total(self.problems.iter().map(|(_, rules)| rules.worth.possible()))
    }

    pub fn has_deadline(&self) -> bool {
        self.set.deadline() != Deadline::default()
    }

    /// A time that cannot be read is an error only where a deadline needs it.
    pub fn terms(&self, person: &Person, mut adjusted: Adjusted) -> Result<Terms, Error> {
        let read = |text: &Option<String>| {
            let text = text.as_deref().filter(|_| self.has_deadline());
            let moment = text.map(|text| dates::moment(text, &self.set.zone())).transpose();
            moment.map_err(|cause| Error::input(cause).about(&person.name))
        };
        let granted = read(&person.timing.extension)?;
        adjusted.extensions.extend(granted.map(|due| Deadline { due: Some(due), closes: None }));
        Ok(Terms { sent: read(&person.timing.sent)?, adjusted })
    }

    /// `reports` has one for each problem, and `None` where nothing of theirs answers it.
    pub fn grade<'a>(
        &self,
        person: &'a Person,
        terms: &Terms,
        reports: &[Option<&Report>],
        unsorted: &Unsorted,
    ) -> Grade<'a> {
        let own = |rules: &Rules| rules.extended(terms.adjusted.extensions.iter().copied());
        let mark = |(index, report): (usize, &Option<&Report>)| {
            let adjustment = terms.adjusted.problems.get(&index).map(|(own, _)| own.clone());
            Mark::new(
                &own(&self.problems[index].1),
                terms.sent,
                *report,
                adjustment.unwrap_or_default(),
            )
        };
        let marks = Vec::from_iter(reports.iter().enumerate().map(mark));
        let lateness = lateness(person, terms.sent, &own(&self.problems[0].1));
        let is_unanswered = |(report, mark): (&Option<&Report>, &Mark)| {
            report.is_none() && mark.adjustment.points.is_none()
        };
        let has_gap = reports.iter().zip(&marks).any(is_unanswered);
        let total = marks.iter().map(|mark| mark.points).collect::<Option<Vec<_>>>().map(total);
        let doubt = match total {
            None => Some("the judge failed".to_owned()),
            _ if has_gap && unsorted.has_stray_program => Some(unsorted.notes.join("; ")),
            _ if has_gap && person.submitted.is_none() => person.notes.first().cloned(),
            _ => None,
        };
        let draft = person.timing.is_draft.then(|| "a draft that was never submitted".to_owned());
        let remarks = lateness.iter().chain(&draft).chain(&unsorted.notes).cloned().collect();
        Grade { person, marks, total, is_late: lateness.is_some(), remarks, doubt }
    }
}

/// In words, if the work is late.
fn lateness(person: &Person, sent: Option<i64>, rules: &Rules) -> Option<String> {
    match sent.map(|sent| (rules.counts(sent), rules.deadline.days_late(sent))) {
        Some((false, _)) => Some("sent after the set closed, so it earns nothing".to_owned()),
        Some((_, 0)) if rules.deadline.due.is_some() => None,
        Some((_, 0)) | None => person
            .timing
            .is_marked_late
            .then(|| "late, the export says; no penalty is taken here".to_owned()),
        Some((_, days)) => Some(match rules.penalty(days) {
            0.0 => format!("{} late", counted(days, "day")),
            percent => format!("{} late, which costs {percent}%", counted(days, "day")),
        }),
    }
}

impl Mark {
    fn new(
        rules: &Rules,
        sent: Option<i64>,
        report: Option<&Report>,
        adjustment: Adjustment,
    ) -> Self {
        let judged = report.map(|Report { judgement, minimises, .. }| {
            let is_accepted = judgement.verdict == Verdict::AC;
            let score = judgement.score.and_then(|score| Score::of(score, is_accepted, *minimises));
            Judged { id: (), sent, board: None, is_accepted, score }
        });
        let Standing { points, before_penalty, .. } =
            Standing::of(rules, judged).overridden(adjustment.points);
        let has_failed = report.is_some_and(|report| report.judgement.verdict == Verdict::JE);
        let [points, before_penalty] =
            [points, before_penalty].map(|points| points.or((!has_failed).then_some(0.0)));
        Self { points, before_penalty, worth: rules.worth.possible(), adjustment }
    }
}

impl Grade<'_> {
    /// All that the teacher should know beside the points. It may name other people.
    pub fn notes(&self, homework: &Homework) -> Vec<String> {
        let overrides = homework.names().into_iter().zip(&self.marks).filter_map(|(name, mark)| {
            let Adjustment { points, reason, .. } = &mark.adjustment;
            let excess = if (*points)? > mark.worth { ", more than it is worth" } else { "" };
            Some(format!("{name}: set to {}{excess} ({reason})", (*points)?))
        });
        let replaced = self.person.replaced.iter().map(|file| format!("left out {file}"));
        let own = self.remarks.iter().chain(&self.person.notes).cloned();
        own.chain(replaced).chain(overrides).collect()
    }

    /// What a gradebook gets for the roster's row that has these grades.
    pub fn entry(grades: &[&Self]) -> Entry {
        let [only] = grades else { return Entry::Kept("several entries are theirs".to_owned()) };
        let is_overridden = only.marks.iter().any(|mark| mark.adjustment.points.is_some());
        match (&only.doubt, only.total) {
            (None, _) if only.person.submitted.is_none() && !is_overridden => Entry::Nothing,
            (None, Some(after_penalty)) => Entry::Total {
                after_penalty,
                before_penalty: total(only.marks.iter().filter_map(|mark| mark.before_penalty)),
            },
            (doubt, _) => Entry::Kept(doubt.clone().unwrap_or_default()),
        }
    }
}
