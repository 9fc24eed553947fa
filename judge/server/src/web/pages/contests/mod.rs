//! A contest's pages, for teams, the public and the jury.

pub mod home;
pub mod jury;
pub mod live;
pub mod rulings;
pub mod scoreboard;
pub mod teams;

use axum::response::{IntoResponse, Redirect};
use gridjudge_contest::Phase;
use gridjudge_contest::times::clock;

use crate::model::{Clarification, Entry, Moment};
use crate::services::contests::{ContestState, Seat};
use crate::web::Reply;

/// To one of the contest's pages.
fn go(seat: &Seat, page: &str) -> Reply {
    Ok(Redirect::to(&format!("{}{page}", seat.contest.url())).into_response())
}

/// A form's empty field is none.
fn given(text: String) -> Option<String> {
    Some(text).filter(|text| !text.trim().is_empty())
}

impl Seat {
    /// What the clock says, and the milliseconds that it counts down.
    pub(super) fn countdown(&self) -> (&'static str, Option<i64>) {
        let left = |time: Option<i64>| time.map(|time| time - self.at.0);
        let schedule = self.contest.schedule;
        match self.phase() {
            Phase::Waiting if schedule.start.is_none() => ("The start is not set yet", None),
            Phase::Waiting => ("Starts in", left(schedule.start)),
            Phase::Running | Phase::Frozen => ("Ends in", left(schedule.end())),
            Phase::Ended => ("Ended; the results are to come", None),
            Phase::Over if self.is_in_virtual_run() => {
                ("Your virtual run ends in", left(self.virtual_run().map(|(_, end)| end.0)))
            }
            Phase::Over => ("Over, and open for practice", None),
        }
    }

    /// Rounded up, as the script does.
    pub(super) fn clock_face(&self) -> String {
        self.countdown().1.map(|left| clock(left + 999)).unwrap_or_default()
    }

    fn start(&self) -> Option<Moment> {
        self.contest.schedule.start.map(Moment)
    }

    /// A moment on the contest's clock.
    fn clock_at(&self, moment: &Moment) -> String {
        clock(self.since_start(*moment))
    }

    /// Since when the scoreboard hides verdicts, if it does now.
    fn frozen_since(&self) -> Option<String> {
        let freeze = self.contest.schedule.freeze?;
        let is_virtually_frozen = self
            .virtual_run()
            .is_some_and(|(start, end)| (start.0 + freeze..end.0).contains(&self.at.0));
        (self.phase().is_frozen() || is_virtually_frozen).then(|| clock(freeze))
    }
}

impl ContestState {
    fn label(&self, entry: &Entry) -> &str {
        self.problem_of(entry).map_or("–", |problem| &problem.label)
    }

    /// Who wrote to whom, and about what.
    fn subject(&self, clarification: &Clarification) -> String {
        let who = match (&clarification.from_team, &clarification.to_team) {
            (Some(team), _) => format!("{} to the jury", self.team_name(team)),
            (_, Some(team)) => format!("The jury to {}", self.team_name(team)),
            (None, None) => "The jury to everyone".to_owned(),
        };
        let problem = clarification.problem.as_ref().and_then(|id| self.problem(id));
        who + &problem
            .map(|problem| format!(", on problem {}", problem.shown.label))
            .unwrap_or_default()
    }
}
