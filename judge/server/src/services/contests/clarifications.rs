//! Teams' questions, and the jury's answers and announcements.

use gridjudge_contest::Phase;

use super::seat::Seat;
use super::state::ContestState;
use crate::model::{Clarification, Forbidden, Result, invalid};
use crate::services::{Site, plain_text};

const MAX_CHARACTERS: usize = 10_000;

impl Site {
    /// Gives it as it was stored. A reply is about its question's problem.
    pub async fn clarify(&self, seat: &Seat, mut new: Clarification) -> Result<Clarification> {
        let (user, state) = (seat.signed_in()?, self.contest_state(seat).await?);
        (new.text, new.created_at) =
            (plain_text(&new.text, "text")?.trim_end().to_owned(), seat.at);
        if !(1..=MAX_CHARACTERS).contains(&new.text.chars().count()) {
            return Err(invalid(format!("a clarification has 1 to {MAX_CHARACTERS} characters")));
        }
        if !seat.is_jury() {
            new.from_team = Some(asking_team(seat, &new)?.to_owned());
        }
        if let Some(id) = new.reply_to {
            let earlier = state.clarifications_for(seat).find(|earlier| earlier.id == id);
            new.problem = new.problem.or(earlier
                .ok_or_else(|| invalid(format!("there is no clarification {id}")))?
                .problem
                .clone());
        }
        let problem = |name: &String| {
            let known = state.problem(name).filter(|_| seat.sees_problems());
            known
                .map(|problem| problem.shown.id.clone())
                .ok_or_else(|| invalid(format!("there is no problem `{name}`")))
        };
        new.problem = new.problem.as_ref().map(problem).transpose()?;
        let what = match (&new.from_team, &new.to_team) {
            (Some(_), Some(_)) => {
                return Err(invalid("a clarification is from a team or to one, and not both"));
            }
            (Some(team), _) | (_, Some(team)) if state.team(team).is_none() => {
                return Err(invalid(format!("there is no team `{team}`")));
            }
            (Some(team), _) => format!("asked for {}", state.team_name(team)),
            (_, Some(team)) => format!("wrote to {}", state.team_name(team)),
            (None, None) => "wrote to everyone".to_owned(),
        };
        self.limits.admit_play(user)?;
        self.limits.admit_bytes(user, new.text.len())?;
        new.id = self
            .database
            .add_clarification(&seat.set.id, &new, seat.is_jury().then_some([&*user.name, &what]))
            .await?;
        self.signals.note_any_change();
        Ok(new)
    }
}

fn asking_team<'s>(seat: &'s Seat, new: &Clarification) -> Result<&'s str> {
    match seat.team() {
        None => Err(Forbidden.because("only a team of this contest can ask its jury")),
        Some(_) if seat.phase() == Phase::Over => Err(Forbidden.because("the contest is over")),
        Some(own)
            if new.to_team.is_some() || new.from_team.as_ref().is_some_and(|team| team != own) =>
        {
            Err(Forbidden.because("a team writes only in its own name, and only to the jury"))
        }
        Some(own) => Ok(own),
    }
}

impl ContestState {
    /// The oldest first.
    pub fn clarifications_for<'a>(
        &'a self,
        seat: &'a Seat,
    ) -> impl DoubleEndedIterator<Item = &'a Clarification> {
        self.sent.clarifications.iter().filter(|clarification| seat.sees(clarification))
    }

    pub fn is_unanswered(&self, question: &Clarification) -> bool {
        let is_answer = |other: &Clarification| {
            other.reply_to == Some(question.id) && other.from_team.is_none()
        };
        question.from_team.is_some() && !self.sent.clarifications.iter().any(is_answer)
    }
}
