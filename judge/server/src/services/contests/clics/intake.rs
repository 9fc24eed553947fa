//! Submissions that come through the Contest API.

use gridjudge_contest::Phase;
use gridjudge_contest::zips::zipped;
use gridjudge_grading::SentWork;
use serde_json::Value;

use super::objects::LANGUAGE_IDS;
use crate::model::{
    Forbidden, Moment, NewProgram, NotFound, Result, SubmissionId, internal, invalid,
};
use crate::services::contests::Seat;
use crate::services::programs::sent_work;
use crate::services::{Listed, Site};

pub struct Posted {
    /// Its id in the contest, or its label.
    pub problem: String,
    pub work: SentWork,
    /// Only the jury may state another team than its own, or a time.
    pub team: Option<String>,
    pub time: Option<Moment>,
}

impl Site {
    /// Gives the submission's object.
    pub async fn post_submission(
        &self,
        seat: &Seat,
        Posted { problem, mut work, team, time }: Posted,
    ) -> Result<Value> {
        let (user, state, at) =
            (seat.signed_in()?, self.contest_state(seat).await?, time.unwrap_or(seat.at));
        if !seat.is_jury()
            && (time.is_some() || team.as_deref().is_some_and(|team| seat.team() != Some(team)))
        {
            return Err(Forbidden.because("a team submits only for itself, and states no time"));
        }
        match seat.contest.phase(at) {
            _ if at > seat.at => return Err(invalid("this time has not come yet")),
            Phase::Waiting => return Err(Forbidden.because("the contest has not started")),
            Phase::Ended | Phase::Over => return Err(Forbidden.because(
                "the contest has ended; once it is thawed, its pages take programs for practice",
            )),
            Phase::Running | Phase::Frozen => {}
        }
        let column = state.problem(&problem).and_then(|problem| seat.set.column(&problem.id));
        let listed = column
            .and_then(|column| seat.set.listed(column))
            .ok_or_else(|| invalid(format!("there is no problem `{problem}`")))?;
        let listed = Listed { at, ..listed };
        if let Some((ours, _)) =
            LANGUAGE_IDS.iter().find(|(_, theirs)| work.language.as_deref() == Some(theirs))
        {
            work.language = Some((*ours).to_owned()).filter(|id| !id.is_empty());
        }
        let work = sent_work(NewProgram::Files(work))?;
        let team = match team.filter(|_| seat.is_jury()) {
            Some(team) if state.team(&team).is_none() => {
                return Err(invalid(format!("there is no team `{team}`")));
            }
            Some(team) => team,
            None => self.entering_team(user, &listed).await?.ok_or_else(|| {
                invalid("the jury submits here only for a team; state its `team_id`")
            })?,
        };
        let id = self.take_program(user, &listed, work, None, Some(&team)).await?;
        if seat.is_jury() {
            self.database
                .note_act(
                    &seat.set.id,
                    &user.name,
                    &format!("sent submission {id} for {}", state.team_name(&team)),
                )
                .await?;
        }
        let objects = self.objects(seat).await?;
        objects
            .state
            .entry(id)
            .and_then(|entry| objects.submission(entry))
            .ok_or_else(|| internal("a new submission is not in its contest"))
    }

    /// As a zip, for its team and the jury.
    pub async fn entry_files(&self, seat: &Seat, id: SubmissionId) -> Result<Vec<u8>> {
        seat.signed_in()?;
        let state = self.contest_state(seat).await?;
        let entry = state.entry(id).filter(|entry| seat.is_jury() || seat.owns(entry));
        let entry =
            entry.ok_or_else(|| NotFound.because(format!("you have no submission {id}")))?;
        let ending = self
            .judge
            .languages()
            .named(&entry.language)
            .ok()
            .and_then(|language| language.extensions().first());
        let files = self.database.sent_work(id).await?.files.into_iter().map(|file| match ending {
            Some(ending) if file.name == gridjudge_grading::SentFile::UNNAMED => {
                (format!("{}.{ending}", file.name), file.bytes)
            }
            _ => (file.name, file.bytes),
        });
        Ok(zipped(files)?)
    }
}
