//! Which sets and problems a viewer may know of, and when they take work.

use std::sync::Arc;

use gridjudge_contest::Phase;
use gridjudge_problem::Reveal;
use gridjudge_problem::set::After;
use gridjudge_standings::scoreboard::Scoring;
use gridjudge_standings::{Deadline, Rules, takes_part};
use jiff::civil::Date;

use super::{Column, HostedSet, Listed, Listing, Site};
use crate::model::{
    Conflict, Forbidden, Kind, Moment, NewSubmission, NotFound, ProblemId, Result, Summary, User,
    extensions_for,
};

impl Site {
    /// Those that the viewer may know of.
    pub fn sets(&self, viewer: Option<&User>) -> Vec<Arc<HostedSet>> {
        self.catalog.listing().sets.iter().filter(|set| set.is_shown_to(viewer)).cloned().collect()
    }

    pub fn set(&self, name: &str, viewer: Option<&User>) -> Result<Arc<HostedSet>> {
        let set = self.sets(viewer).into_iter().find(|set| set.name == name);
        set.ok_or_else(|| NotFound.because(format!("there is no set `{name}`")))
    }

    /// A problem of an unopened set is as absent as one that does not exist.
    pub fn problem(&self, name: &str, viewer: Option<&User>) -> Result<Listed> {
        let listing = self.catalog.listing();
        let (set, column) = listing.column(name, viewer)?;
        set.listed(column).ok_or_else(|| {
            NotFound.because(format!("the problem `{name}` is closed until the host has mended it"))
        })
    }

    /// The problem of an earlier submission, if the viewer may still see it.
    pub fn problem_with_id(&self, id: &ProblemId, viewer: Option<&User>) -> Option<Listed> {
        let listing = self.catalog.listing();
        best(listing.with_id(id), viewer).and_then(|(set, column)| set.listed(column))
    }

    /// In its contest, if it was sent in one.
    pub fn problem_of(&self, summary: &Summary, viewer: &User) -> Option<Listed> {
        let listing = self.catalog.listing();
        let own = listing
            .with_id(&summary.problem_id)
            .filter(|(set, _)| summary.set_id.as_ref() == Some(&set.id));
        match best(own, Some(viewer)) {
            Some((set, column)) => set.listed(column),
            None => self.problem_with_id(&summary.problem_id, Some(viewer)),
        }
    }

    /// A problem that takes this user's work now.
    pub fn open_problem(&self, name: &str, user: &User) -> Result<Listed> {
        let listed = self.problem(name, Some(user))?;
        let Some(closes) =
            listed.set.deadline_for(Some(user)).closes.filter(|_| listed.is_closed_to(Some(user)))
        else {
            return Ok(listed);
        };
        let day = listed.set.last_day_for(Some(user));
        let time =
            day.map_or_else(|| Moment(closes).for_people(), |day| format!("the end of {day}"));
        Err(Forbidden.because(format!("this problem's set closed at {time}")))
    }
}

impl Listing {
    /// What a name stands for among the problems that the viewer may know of.
    pub(super) fn column(
        &self,
        name: &str,
        viewer: Option<&User>,
    ) -> Result<(&Arc<HostedSet>, &Column)> {
        let shown = Vec::from_iter(self.named(name).filter(|(set, _)| set.is_shown_to(viewer)));
        if let Some(&exact) = shown.iter().find(|(_, column)| column.name == name) {
            return Ok(exact);
        }
        if shown.iter().any(|(_, column)| column.id != shown[0].1.id) {
            let names = Vec::from_iter(shown.iter().map(|(_, column)| &*column.name)).join(", ");
            return Err(Conflict.because(format!(
                "several problems are called `{name}`; name one of them: {names}"
            )));
        }
        best(shown.into_iter(), viewer)
            .ok_or_else(|| NotFound.because(format!("there is no problem `{name}`")))
    }

    /// Until a contest by ICPC rules is over, a team learns its verdict, and not how near it came.
    /// Tells whether that holds here.
    pub(super) fn cut_to_verdict(&self, summary: &mut Summary, viewer: &User) -> bool {
        let Some(set) = self.sets.iter().find(|set| summary.set_id.as_ref() == Some(&set.id))
        else {
            return false;
        };
        let is_icpc =
            set.contest.as_ref().is_some_and(|contest| contest.stated.scoring != Scoring::Points);
        let is_cut = is_icpc
            && set.is_contested()
            && set.rules.reveal == Reveal::Verdict
            && !viewer.is_jury_of(&set.id);
        if is_cut {
            (summary.score, summary.progress) = (None, None);
        }
        is_cut
    }

    /// The problem's name in addresses, as far as the viewer may know it.
    pub(super) fn name_for(&self, id: &ProblemId, viewer: &User) -> String {
        best(self.with_id(id), Some(viewer))
            .map_or_else(|| self.last_name(id), |(_, column)| &column.name)
            .to_owned()
    }

    /// As [`Listing::column`], but a retired problem still has its submissions.
    pub(super) fn id_of(&self, name: &str, viewer: &User) -> Result<ProblemId> {
        match self.column(name, Some(viewer)) {
            Ok((_, column)) => Ok(column.id.clone()),
            Err(error) if error.kind == NotFound => {
                Ok(self.last_called(name).cloned().unwrap_or_default())
            }
            Err(error) => Err(error),
        }
    }
}

/// Of one problem's sets, the first that the viewer sees and that is open, or else the first that they see.
fn best<'l>(
    all: impl Iterator<Item = (&'l Arc<HostedSet>, &'l Column)>,
    viewer: Option<&User>,
) -> Option<(&'l Arc<HostedSet>, &'l Column)> {
    all.filter(|(set, _)| set.is_shown_to(viewer))
        .min_by_key(|(set, _)| (!set.rules.has_opened(), set.has_closed_for(viewer)))
}

impl HostedSet {
    /// Its teams' results are on its scoreboard alone.
    pub fn is_contested(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.phase(Moment::now()) != Phase::Over)
    }

    /// With the viewer's extensions.
    pub fn deadline_for(&self, viewer: Option<&User>) -> Deadline {
        let own = viewer
            .into_iter()
            .flat_map(|user| extensions_for(&user.extensions, &self.id, user.id, &user.groups));
        self.rules.deadline().extended(own)
    }

    pub fn has_closed_for(&self, viewer: Option<&User>) -> bool {
        self.deadline_for(viewer).has_closed_by(Moment::now().0)
    }

    /// The day with which it closes, if it was written so and holds for the viewer.
    pub fn last_day_for(&self, viewer: Option<&User>) -> Option<Date> {
        self.rules
            .last_day
            .filter(|_| self.deadline_for(viewer).closes == self.rules.deadline().closes)
    }

    fn is_shown_to(&self, viewer: Option<&User>) -> bool {
        viewer.is_some_and(|user| user.is_jury_of(&self.id))
            || (self.rules.has_opened() && self.is_for(viewer))
    }

    pub(super) fn is_for(&self, viewer: Option<&User>) -> bool {
        takes_part(&self.rules.groups, viewer.map_or(&[][..], |user| &user.groups))
            || viewer.is_some_and(|user| user.team_in(&self.id).is_some())
    }

    pub(super) fn listed(self: &Arc<Self>, column: &Column) -> Option<Listed> {
        Some(Listed { hosted: self.hosted(column)?.clone(), set: self.clone(), at: Moment::now() })
    }
}

impl Listed {
    /// Its contest is not over, so nothing but the scoreboard may tell how anyone fares.
    pub fn is_contested(&self) -> bool {
        self.set.contest.as_ref().is_some_and(|contest| contest.phase(self.at) != Phase::Over)
    }

    /// Games and challenges show what the reference answers.
    pub(super) fn uncontested(self) -> Result<Self> {
        match self.is_contested() {
            true => {
                Err(Forbidden
                    .because("until the contest is over, this problem takes only programs"))
            }
            false => Ok(self),
        }
    }

    /// An administrator may still try a closed set's problems.
    pub fn is_closed_to(&self, viewer: Option<&User>) -> bool {
        let is_admin = viewer.is_some_and(|user| user.is_admin);
        self.has_closed(viewer) && !is_admin && self.set.rules.after != Some(After::Practice)
    }

    fn has_closed(&self, viewer: Option<&User>) -> bool {
        self.set.deadline_for(viewer).has_closed_by(self.at.0)
    }

    /// The rules by which the viewer's work on it counts.
    pub fn rules_for(&self, viewer: Option<&User>) -> Rules {
        let rules = self.set.column(&self.hosted.id).map(|column| column.rules.clone());
        Rules { deadline: self.set.deadline_for(viewer), ..rules.unwrap_or_default() }
    }

    /// What an administrator tries while the set is not open earns no place.
    pub(super) fn submission<'a>(
        &'a self,
        user: &User,
        kind: Kind,
        source: &'a str,
    ) -> NewSubmission<'a> {
        let is_open =
            !user.is_admin || (self.set.rules.has_opened() && !self.has_closed(Some(user)));
        let (problem, is_ranked) =
            (self.hosted.id.clone(), is_open && kind != Kind::Runs && !self.is_contested());
        NewSubmission {
            user_id: user.id,
            problem,
            sent: self.at,
            kind,
            source,
            is_ranked,
            ..NewSubmission::default()
        }
    }
}
