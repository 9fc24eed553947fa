//! The scoreboard as a seat may see it.

use std::sync::Arc;

use gridjudge_contest::times::MINUTE;
use gridjudge_contest::{Board, History, Phase, Team, View};
use serde::Deserialize;

use super::seat::{Juror, Seat};
use super::shown::{Shown, Sight};
use super::state::ContestState;
use crate::model::{Conflict, Entry, Moment, Result};
use crate::services::Site;

/// No real team has it, since an id has no space.
const VIRTUAL_TEAM: &str = "virtual run";

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct BoardChoice {
    /// Only the teams of the group with this id.
    pub group: String,
    /// For the jury: what the freeze hides too.
    pub unfrozen: bool,
    /// After the viewer's virtual run: with its result.
    pub r#virtual: bool,
}

impl Site {
    /// With another judge's teams, and during a virtual run with the viewer.
    pub async fn scoreboard(&self, seat: &Seat, choice: &BoardChoice) -> Result<Arc<Shown>> {
        let state = self.contest_state(seat).await?;
        let group = Some(choice.group.clone()).filter(|group| !group.is_empty());
        if let Some(run) =
            seat.virtual_run().filter(|_| choice.r#virtual || seat.is_in_virtual_run())
        {
            let own = self.virtual_entries(seat, &state).await?;
            return Ok(Shown::new(state.virtual_board(seat, run, &own, group)));
        }
        let minute = (seat.since_start(seat.at) / MINUTE * MINUTE).clamp(0, state.history.duration);
        let field_until = seat
            .contest
            .stated
            .field
            .as_ref()
            .map(|_| if seat.phase() >= Phase::Ended { i64::MAX } else { minute });
        let is_frozen = seat.phase() != Phase::Over && !(choice.unfrozen && seat.is_jury());
        // The jury's scoreboard may be on the wall.
        let has_problems = seat.phase() != Phase::Waiting;
        Ok(state.shown(
            seat,
            Sight { view: View { until: None, is_frozen, group }, has_problems, field_until },
        ))
    }

    /// What the viewer sent in their latest virtual run.
    pub async fn virtual_entries(&self, seat: &Seat, state: &ContestState) -> Result<Vec<Entry>> {
        let Some((user, (start, end))) = seat.user.as_ref().zip(seat.virtual_run()) else {
            return Ok(Vec::new());
        };
        let mut entries = self.database.programs_between(user.id, start, end).await?;
        entries.retain(|entry| state.problem_of(entry).is_some());
        Ok(entries)
    }

    pub async fn start_virtual_run(&self, seat: &Seat) -> Result<()> {
        match seat.phase() {
            Phase::Over if seat.is_in_virtual_run() => {
                Err(Conflict.because("your virtual run is under way"))
            }
            Phase::Over => {
                self.database.start_virtual_run(&seat.set.id, seat.signed_in()?.id, seat.at).await
            }
            _ => Err(Conflict.because("a contest can be taken virtually once it is over")),
        }
    }
}

impl ContestState {
    /// Of this site's own teams, and for the jury unfrozen.
    pub fn official_board(&self, seat: &Seat, group: Option<String>) -> Arc<Shown> {
        let view =
            View { until: None, is_frozen: seat.phase() != Phase::Over && !seat.is_jury(), group };
        self.shown(seat, Sight { view, has_problems: seat.sees_problems(), field_until: None })
    }

    /// With another judge's teams.
    pub fn final_board(&self, juror: &Juror) -> Arc<Shown> {
        self.shown(
            juror,
            Sight { view: View::default(), has_problems: true, field_until: Some(i64::MAX) },
        )
    }

    /// The frozen board after so many steps of its reveal, and whether it has more.
    pub fn revealed(&self, juror: &Juror, steps: usize) -> (Board, bool) {
        self.with_field(juror, i64::MAX).revealed(steps)
    }

    fn shown(&self, seat: &Seat, sight: Sight) -> Arc<Shown> {
        self.boards.get(sight, |Sight { view, has_problems, field_until }| match field_until {
            _ if !has_problems => {
                History { problems: Vec::new(), attempts: Vec::new(), ..self.with_field(seat, 0) }
                    .board(view)
            }
            Some(until) => self.with_field(seat, *until).board(view),
            None => self.history.board(view),
        })
    }

    fn with_field(&self, seat: &Seat, until: i64) -> History {
        let mut history = self.history.clone();
        if let Some(field) = seat.contest.stated.field.as_ref().filter(|_| until > 0) {
            history.add_field(&History { duration: field.duration.min(until), ..field.clone() });
        }
        history
    }

    /// The others are as they stood in that minute of their contest, its freeze included.
    fn virtual_board(
        &self,
        seat: &Seat,
        (start, end): (Moment, Moment),
        own: &[Entry],
        group: Option<String>,
    ) -> Board {
        let mut history = self.with_field(seat, i64::MAX);
        if seat.at < end {
            let hidden_from = history.freeze.unwrap_or(i64::MAX);
            history
                .attempts
                .retain(|attempt| attempt.time < (seat.at.0 - start.0) / MINUTE * MINUTE);
            history
                .attempts
                .iter_mut()
                .filter(|attempt| attempt.time >= hidden_from)
                .for_each(|attempt| attempt.outcome = None);
        }
        let groups = history
            .teams
            .iter()
            .flat_map(|team| &team.groups)
            .find(|own| Some(&own.id) == group.as_ref());
        let name =
            seat.user.as_ref().map(|user| format!("{} (virtual)", user.name)).unwrap_or_default();
        let team = Team {
            id: VIRTUAL_TEAM.to_owned(),
            name,
            groups: Vec::from_iter(groups.cloned()),
            ..Team::default()
        };
        history
            .attempts
            .extend(own.iter().filter_map(|entry| self.attempt(entry, history.teams.len(), start)));
        history.teams.push(team);
        history.board(&View { group, ..View::default() })
    }
}

impl Seat {
    /// The id of the row that is the viewer's.
    pub fn own_row(&self, choice: &BoardChoice) -> &str {
        if choice.r#virtual || self.is_in_virtual_run() {
            VIRTUAL_TEAM
        } else {
            self.team().unwrap_or_default()
        }
    }
}
