//! Which sets and problems a viewer may know of, and when they take work.

use std::sync::Arc;

use gridjudge_standings::takes_part;

use super::{Column, HostedSet, Listed, Listing, Site};
use crate::model::{
    Conflict, Forbidden, Kind, Moment, NewSubmission, NotFound, ProblemId, Result, User,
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

    /// A problem that takes this user's work now.
    pub fn open_problem(&self, name: &str, user: &User) -> Result<Listed> {
        let listed = self.problem(name, Some(user))?;
        let rules = &listed.set.rules;
        let Some(closes) = rules.closes.filter(|_| listed.is_closed_to(Some(user))) else {
            return Ok(listed);
        };
        let time = rules
            .last_day
            .map_or_else(|| Moment::from(closes).for_people(), |day| format!("the end of {day}"));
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
        .min_by_key(|(set, _)| (!set.rules.has_opened(), set.rules.has_closed()))
}

impl HostedSet {
    fn is_shown_to(&self, viewer: Option<&User>) -> bool {
        let groups = viewer.map_or(&[][..], |user| &user.groups);
        viewer.is_some_and(|user| user.is_admin)
            || (self.rules.has_opened() && takes_part(&self.rules.groups, groups))
    }

    fn listed(self: &Arc<Self>, column: &Column) -> Option<Listed> {
        Some(Listed { hosted: self.hosted(column)?.clone(), set: self.clone(), at: Moment::now() })
    }
}

impl Listed {
    /// An administrator may still try a closed set's problems.
    pub fn is_closed_to(&self, viewer: Option<&User>) -> bool {
        self.has_closed() && !viewer.is_some_and(|user| user.is_admin)
    }

    fn has_closed(&self) -> bool {
        self.set.rules.closes.is_some_and(|closes| Moment::from(closes) <= self.at)
    }

    /// What an administrator tries while the set is not open earns no place.
    pub(super) fn submission<'a>(
        &'a self,
        user: &User,
        kind: Kind,
        source: &'a str,
    ) -> NewSubmission<'a> {
        let is_open = !user.is_admin || (self.set.rules.has_opened() && !self.has_closed());
        let (problem, is_ranked) = (self.hosted.id.clone(), is_open && kind != Kind::Runs);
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
