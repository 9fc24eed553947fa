//! What an open page of a contest must hear of, besides the scoreboard.

use std::hash::{DefaultHasher, Hash, Hasher};

use gridjudge_base::text::legible;
use serde::Serialize;

use super::seat::Seat;
use super::state::ContestState;
use crate::model::Entry;

const MAX_NOTICES: usize = 20;
const NOTICE_CHARACTERS: usize = 200;

/// It changes only when something does that its seat may see.
#[derive(PartialEq, Serialize)]
pub struct News {
    /// It changes with all that a page shows.
    pub mark: String,
    /// The latest verdicts and clarifications, each with a name that changes when it does.
    notices: Vec<(String, String)>,
}

impl ContestState {
    /// `virtual_entries` are the seat's own.
    pub fn news(&self, seat: &Seat, virtual_entries: &[Entry]) -> News {
        let mut hasher = DefaultHasher::new();
        (seat.phase(), seat.contest.schedule, seat.is_in_virtual_run(), seat.team())
            .hash(&mut hasher);
        if seat.sees_problems() {
            self.problems.iter().for_each(|problem| {
                (&problem.shown.label, problem.hosted.as_ref().map(|own| own.version()))
                    .hash(&mut hasher)
            });
        }
        for entry in self
            .sent
            .entries
            .iter()
            .filter(|entry| seat.is_jury() || seat.owns(entry))
            .chain(virtual_entries)
        {
            (
                entry.id,
                entry.verdict.map(|verdict| verdict.meaning()),
                entry.score.map(f64::to_bits),
                &entry.reason,
                entry.has_balloon,
            )
                .hash(&mut hasher);
        }
        self.clarifications_for(seat).for_each(|clarification| clarification.id.hash(&mut hasher));
        let verdicts = self
            .sent
            .entries
            .iter()
            .filter(|entry| seat.owns(entry))
            .chain(virtual_entries)
            .rev()
            .filter_map(|entry| {
                let (verdict, problem) =
                    (entry.verdict?, self.problem_of(entry).filter(|_| seat.sees_problems())?);
                Some((
                    format!("s{}{verdict}", entry.id),
                    format!("Problem {}: {}", problem.label, verdict.meaning()),
                ))
            });
        let is_incoming = |from_team: &Option<String>| from_team.is_some() == seat.is_jury();
        let words = self
            .clarifications_for(seat)
            .rev()
            .filter(|clarification| is_incoming(&clarification.from_team))
            .map(|clarification| {
                let sender = clarification
                    .from_team
                    .as_ref()
                    .map_or("The jury", |team| self.team_name(team));
                let own_words = Vec::from_iter(
                    clarification.text.lines().filter(|line| !line.starts_with("> ")),
                )
                .join(" ");
                (
                    format!("c{}", clarification.id),
                    format!(
                        "{sender}: {}",
                        legible(&String::from_iter(
                            own_words.trim().chars().take(NOTICE_CHARACTERS)
                        ))
                    ),
                )
            });
        News {
            mark: format!("{:x}", hasher.finish()),
            notices: verdicts.take(MAX_NOTICES).chain(words.take(MAX_NOTICES)).collect(),
        }
    }
}
