//! All that was sent in a contest. A server keeps it in memory, and reads again only what has changed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridjudge_contest::{History, Problem, Team, identifier};
use gridjudge_standings::Worth;
use gridjudge_standings::scoreboard::Attempt;
use parking_lot::Mutex;

use super::seat::Seat;
use super::shown::Boards;
use crate::model::{
    Clarification, Entry, Moment, ProblemId, Result, SetId, StoredTeam, SubmissionId,
};
use crate::services::HostedSet;
use crate::services::catalog::is_listed_as;
use crate::services::{Column, Hosted, Site};
use crate::system::signals::{Event, Receiver};

/// A command that deletes an account tells no server of it.
const MAX_AGE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct States(Mutex<HashMap<SetId, Arc<tokio::sync::Mutex<Watch>>>>);

struct Watch {
    events: Receiver<Event>,
    /// When all of it was last read.
    read_at: Instant,
    state: Option<Arc<ContestState>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Sent {
    /// Those that are in no file.
    pub stored_teams: Vec<StoredTeam>,
    /// The oldest first, as the next.
    pub entries: Vec<Entry>,
    pub clarifications: Vec<Clarification>,
}

pub struct ContestState {
    set: Arc<HostedSet>,
    pub sent: Sent,
    /// In the order of the history's.
    pub problems: Vec<ContestProblem>,
    pub history: History,
    /// Places in the history, by id.
    teams: HashMap<String, usize>,
    pub(super) boards: Boards,
}

pub struct ContestProblem {
    pub id: ProblemId,
    /// What the contest calls it.
    pub shown: Problem,
    /// Without it, its files are not at hand.
    pub hosted: Option<Arc<Hosted>>,
}

impl Site {
    /// It holds what the seat may not see too.
    pub async fn contest_state(&self, seat: &Seat) -> Result<Arc<ContestState>> {
        let new = || {
            Arc::new(
                Watch {
                    events: self.signals.events.subscribe(),
                    read_at: Instant::now(),
                    state: None,
                }
                .into(),
            )
        };
        let watch = self.contests.0.lock().entry(seat.set.id.clone()).or_insert_with(new).clone();
        let mut watch = watch.lock().await;
        // If this is cut off, the events are lost, and the next caller must find nothing to build on.
        let (old, events) = (watch.state.take(), watch.events.drain());
        let changed =
            Vec::from_iter(events.iter().filter_map(|event| {
                if let Event::Submission(id) = event { Some(*id) } else { None }
            }));
        let sent = match old
            .as_ref()
            .filter(|_| !events.contains(&Event::Anything) && watch.read_at.elapsed() < MAX_AGE)
        {
            Some(old) => self.changed_entries(old, &changed).await?,
            None => {
                watch.read_at = Instant::now();
                Some(self.all_sent(&seat.set.id).await?)
            }
        };
        let state = match old {
            Some(old)
                if Arc::ptr_eq(&old.set, &seat.set)
                    && sent.as_ref().is_none_or(|sent| *sent == old.sent) =>
            {
                old
            }
            old => Arc::new(ContestState::new(
                seat,
                sent.or_else(|| old.map(|old| old.sent.clone())).unwrap_or_default(),
            )),
        };
        Ok(watch.state.insert(state).clone())
    }

    async fn all_sent(&self, contest: &SetId) -> Result<Sent> {
        // An entry's team is stored before it, so it is read after it.
        let (entries, clarifications) =
            (self.database.entries(contest).await?, self.database.clarifications(contest).await?);
        Ok(Sent { entries, clarifications, stored_teams: self.database.teams(contest).await? })
    }

    /// `None` if none has changed.
    async fn changed_entries(
        &self,
        old: &ContestState,
        ids: &[SubmissionId],
    ) -> Result<Option<Sent>> {
        let mut changed = if ids.is_empty() {
            Vec::new()
        } else {
            self.database.entries_among(&old.set.id, ids).await?
        };
        changed.retain(|entry| old.entry(entry.id) != Some(entry));
        if changed.is_empty() {
            return Ok(None);
        }
        let mut sent = old.sent.clone();
        for entry in changed {
            match sent.entries.binary_search_by_key(&entry.id, |known| known.id) {
                Ok(place) => sent.entries[place] = entry,
                Err(place) => sent.entries.insert(place, entry),
            }
        }
        Ok(Some(sent))
    }
}

impl ContestState {
    fn new(seat: &Seat, sent: Sent) -> Self {
        let (stated, schedule) = (&seat.contest.stated, seat.contest.schedule);
        let (mut teams, mut places) = (Vec::new(), HashMap::new());
        for team in stated.teams.iter().chain(sent.stored_teams.iter().map(|stored| &stored.team)) {
            if *places.entry(team.id.clone()).or_insert(teams.len()) == teams.len() {
                teams.push(team.clone());
            }
        }
        let problems = Vec::from_iter(
            seat.set
                .columns
                .iter()
                .enumerate()
                .map(|(place, column)| ContestProblem::of(seat, place, column)),
        );
        let history = History {
            name: stated.formal_name.clone().unwrap_or_else(|| seat.set.title.clone()),
            scoring: stated.scoring,
            duration: schedule.duration,
            freeze: schedule.freeze,
            problems: problems.iter().map(|problem| problem.shown.clone()).collect(),
            teams,
            attempts: Vec::new(),
        };
        let mut state = Self {
            set: seat.set.clone(),
            sent,
            problems,
            history,
            teams: places,
            boards: Boards::default(),
        };
        let attempt = |entry: &Entry| {
            state.attempt(entry, *state.teams.get(&entry.team_id)?, Moment(schedule.start?))
        };
        state.history.attempts = state
            .sent
            .entries
            .iter()
            .filter(|entry| !entry.is_ignored)
            .filter_map(attempt)
            .collect();
        state
    }

    pub(super) fn attempt(&self, entry: &Entry, team: usize, start: Moment) -> Option<Attempt> {
        let problem = self.problems.iter().position(|problem| problem.id == entry.problem)?;
        Some(Attempt {
            team,
            problem,
            time: entry.created_at.0 - start.0,
            outcome: entry.outcome(),
        })
    }

    pub fn entry(&self, id: SubmissionId) -> Option<&Entry> {
        self.sent.entries.get(self.sent.entries.binary_search_by_key(&id, |entry| entry.id).ok()?)
    }

    pub fn team(&self, id: &str) -> Option<&Team> {
        self.history.teams.get(*self.teams.get(id)?)
    }

    /// Its id stands for one that is no longer listed.
    pub fn team_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.team(id).map_or(id, |team| &team.name)
    }

    pub fn problem_of(&self, entry: &Entry) -> Option<&Problem> {
        self.problems
            .iter()
            .find(|problem| problem.id == entry.problem)
            .map(|problem| &problem.shown)
    }

    /// By the contest's id for it, or else by its label.
    pub fn problem(&self, name: &str) -> Option<&ContestProblem> {
        let by_label =
            || self.problems.iter().find(|problem| problem.shown.label.eq_ignore_ascii_case(name));
        self.problems.iter().find(|problem| problem.shown.id == name).or_else(by_label)
    }
}

impl ContestProblem {
    pub fn of(seat: &Seat, place: usize, column: &Column) -> Self {
        let hosted = seat.set.hosted(column).cloned();
        let listed = seat
            .contest
            .stated
            .problems
            .iter()
            .find(|problem| is_listed_as(problem, &column.place.name));
        let unlisted = || Problem {
            id: column.place.name.clone(),
            name: column.place.name.clone(),
            label: Problem::label_at(place),
            ..Problem::default()
        };
        let (stated, worth) = (listed.cloned().unwrap_or_else(unlisted), column.rules.worth);
        let title = hosted
            .as_ref()
            .filter(|_| stated.name == stated.id)
            .map(|hosted| hosted.title().to_owned());
        let shown = Problem {
            id: identifier(&stated.id),
            name: title.unwrap_or_else(|| stated.name.clone()),
            worth: Worth { points: worth.points.or(worth.best.and(stated.worth.best)), ..worth },
            ..stated
        };
        Self { id: column.id.clone(), shown, hosted }
    }
}
