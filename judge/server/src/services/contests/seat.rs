//! Who is looking at a contest, and when.

use std::ops::Deref;
use std::sync::Arc;

use gridjudge_contest::Phase;

use crate::model::{Clarification, Entry, Forbidden, Moment, NotFound, Result, SignedOut, User};
use crate::services::{HostedContest, HostedSet, Site};

#[derive(Clone)]
pub struct Seat {
    pub set: Arc<HostedSet>,
    pub contest: Arc<HostedContest>,
    pub user: Option<User>,
    /// One moment decides all that is shown.
    pub at: Moment,
}

/// A seat on the jury.
pub struct Juror {
    seat: Seat,
    pub user: User,
}

impl Site {
    /// The contests that the viewer may know of, also before they start.
    pub fn seats(&self, viewer: Option<&User>) -> Vec<Seat> {
        let listing = self.catalog.listing();
        let is_known = |seat: &Seat| {
            seat.is_jury() || (!seat.set.rules.is_withheld && seat.set.is_for(viewer))
        };
        listing.sets.iter().filter_map(|set| Seat::at(set, viewer)).filter(is_known).collect()
    }

    /// A contest's set's name serves too.
    pub fn seat(&self, id: &str, viewer: Option<&User>) -> Result<Seat> {
        let found = self
            .seats(viewer)
            .into_iter()
            .filter(|seat| seat.contest.id == id || seat.set.name == id);
        found
            .min_by_key(|seat| seat.contest.id != id)
            .ok_or_else(|| NotFound.because(format!("there is no contest `{id}`")))
    }
}

impl Seat {
    /// `None` for a set that is no contest.
    pub fn at(set: &Arc<HostedSet>, viewer: Option<&User>) -> Option<Self> {
        Some(Self {
            contest: set.contest.clone()?,
            set: set.clone(),
            user: viewer.cloned(),
            at: Moment::now(),
        })
    }

    pub fn phase(&self) -> Phase {
        self.contest.phase(self.at)
    }

    pub fn is_over(&self) -> bool {
        self.phase() == Phase::Over
    }

    pub fn team(&self) -> Option<&str> {
        self.user.as_ref()?.team_in(&self.set.id)
    }

    pub fn is_jury(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.is_jury_of(&self.set.id))
    }

    pub fn signed_in(&self) -> Result<&User> {
        self.user.as_ref().ok_or_else(|| SignedOut.because("sign in first"))
    }

    pub fn juror(self) -> Result<Juror> {
        let user = self.signed_in()?.clone();
        self.is_jury()
            .then_some(Juror { seat: self, user })
            .ok_or_else(|| Forbidden.because("this is for the contest's jury only"))
    }

    /// Without a start, every time is 0.
    pub fn since_start(&self, moment: Moment) -> i64 {
        self.contest.schedule.start.map_or(0, |start| moment.0 - start)
    }

    /// The start and the end of the viewer's latest virtual run.
    pub fn virtual_run(&self) -> Option<(Moment, Moment)> {
        let start = self.user.as_ref()?.membership(&self.set.id)?.virtual_start?;
        let is_afterwards = self.contest.phase(start) == Phase::Over && self.phase() == Phase::Over;
        is_afterwards.then_some((start, Moment(start.0 + self.contest.schedule.duration)))
    }

    pub fn is_in_virtual_run(&self) -> bool {
        self.virtual_run().is_some_and(|(_, end)| self.at < end)
    }

    pub fn sees_problems(&self) -> bool {
        self.is_jury() || self.phase() != Phase::Waiting
    }

    pub fn owns(&self, entry: &Entry) -> bool {
        self.team() == Some(&entry.team_id)
    }

    pub fn sees_verdict(&self, entry: &Entry) -> bool {
        let is_hidden = self.phase() != Phase::Over
            && self
                .contest
                .schedule
                .freeze
                .is_some_and(|freeze| self.since_start(entry.created_at) >= freeze);
        self.is_jury() || self.owns(entry) || !is_hidden
    }

    pub fn sees(&self, clarification: &Clarification) -> bool {
        let team = clarification.from_team.as_deref().or(clarification.to_team.as_deref());
        self.is_jury()
            || (team.is_none_or(|team| self.team() == Some(team))
                && (clarification.problem.is_none() || self.sees_problems()))
    }
}

impl Deref for Juror {
    type Target = Seat;

    fn deref(&self) -> &Seat {
        &self.seat
    }
}
