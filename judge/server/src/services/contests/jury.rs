//! What a jury does. Each act is recorded with who and when.

use std::collections::HashSet;

use gridjudge_contest::times::clock;
use gridjudge_contest::{Phase, Problem, Schedule};
use gridjudge_problem::Verdict;

use super::seat::Juror;
use super::state::ContestState;
use crate::model::{
    Change, Conflict, Entry, JuryAct, JuryRuling, Moment, NotFound, Rejudge, RejudgeId, Result,
    Slice, SubmissionId, invalid,
};
use crate::services::Site;
use crate::services::accounts::detail;
use crate::services::catalog::Decision;

/// For a team's first accepted submission to a problem.
pub struct Balloon<'a> {
    pub entry: &'a Entry,
    pub problem: &'a Problem,
    pub is_first_solve: bool,
    pub is_given: bool,
}

impl Site {
    pub async fn jury_acts(&self, juror: &Juror) -> Result<Vec<JuryAct>> {
        self.database.jury_acts(&juror.set.id).await
    }

    /// Without a time, the contest waits.
    pub async fn move_start(&self, juror: &Juror, start: Option<Moment>) -> Result<()> {
        if !self.contest_state(juror).await?.sent.entries.is_empty() {
            return Err(
                Conflict.because("teams have submitted, so the start stays; move the end instead")
            );
        }
        let what = start.map_or("put the start off".to_owned(), |start| {
            format!("set the start to {}", start.for_people())
        });
        self.retime(
            juror,
            Schedule { start: start.map(|start| start.0), thaw: None, ..juror.contest.schedule },
            &what,
        )
        .await
    }

    /// A freeze that has not begun keeps its length, but does not begin in the past.
    pub async fn move_end(&self, juror: &Juror, duration: i64) -> Result<()> {
        let old = juror.contest.schedule;
        if duration <= 0 || duration < old.duration.min(juror.since_start(juror.at)) {
            return Err(invalid("the contest cannot end before now"));
        }
        if juror.phase() == Phase::Over && old.freeze.is_some() {
            return Err(Conflict.because("the results are public, so the contest stays over"));
        }
        let freeze = old.freeze.map(|freeze| {
            (freeze + duration - old.duration).max(juror.since_start(juror.at).clamp(0, freeze))
        });
        self.retime(
            juror,
            Schedule { duration, freeze, ..old },
            &format!("set the length to {}", clock(duration)),
        )
        .await
    }

    /// It stays thawed if it is.
    pub async fn thaw(&self, juror: &Juror, at: Moment) -> Result<()> {
        let old = juror.contest.schedule;
        match juror.phase() {
            Phase::Over => Ok(()),
            _ if old.end().is_none_or(|end| at.0 < end) => {
                Err(Conflict.because("the scoreboard cannot thaw before the contest has ended"))
            }
            _ if at > juror.at => {
                self.retime(
                    juror,
                    Schedule { thaw: Some(at.0), ..old },
                    &format!("set the thaw to {}", at.for_people()),
                )
                .await
            }
            _ => {
                self.retime(juror, Schedule { thaw: Some(at.0), ..old }, "thawed the scoreboard")
                    .await
            }
        }
    }

    async fn retime(&self, juror: &Juror, new: Schedule, what: &str) -> Result<()> {
        self.catalog
            .decide(Decision::Retime(juror.set.id.clone(), juror.contest.schedule, new))
            .await?;
        self.database.note_act(&juror.set.id, &juror.user.name, what).await
    }

    /// The team sees the reason. An accepted one without a score gets the best that there can be.
    pub async fn rule(
        &self,
        juror: &Juror,
        id: SubmissionId,
        mut ruling: JuryRuling,
        reason: &str,
    ) -> Result<()> {
        let (state, reason) = (self.contest_state(juror).await?, detail(reason, "a reason")?);
        let (entry, problem) = state.entry_with_problem(id)?;
        if reason.is_empty() {
            return Err(invalid("a ruling needs a reason"));
        }
        let what = match &mut ruling {
            JuryRuling::None => "let the judge's result stand for".to_owned(),
            JuryRuling::Ignored => "ignored".to_owned(),
            JuryRuling::Verdict(verdict, score) => {
                let stated =
                    score.map(|score| format!(" with a score of {score}")).unwrap_or_default();
                *score = ruled_score(*verdict, *score, problem)?;
                format!("ruled {verdict}{stated} on")
            }
        };
        let what =
            format!("{what} submission {id} of {}: {reason}", state.team_name(&entry.team_id));
        self.database.rule(&juror.set.id, id, ruling, &reason, [&juror.user.name, &what]).await?;
        self.signals.note_change(id);
        Ok(())
    }

    pub async fn give_balloon(&self, juror: &Juror, id: SubmissionId) -> Result<()> {
        let state = self.contest_state(juror).await?;
        let (entry, problem) = state.entry_with_problem(id)?;
        let what =
            format!("gave {} the balloon for {}", state.team_name(&entry.team_id), problem.label);
        self.database.give_balloon(&juror.set.id, id, [&juror.user.name, &what]).await?;
        self.signals.note_change(id);
        Ok(())
    }

    /// Judges a problem's entries, or only one of them, on its files as they are now. Nothing changes yet.
    pub async fn start_trial(
        &self,
        juror: &Juror,
        problem: &str,
        only: Option<SubmissionId>,
    ) -> Result<RejudgeId> {
        let state = self.contest_state(juror).await?;
        let name = only.map_or(Ok(problem), |id| {
            state.entry_with_problem(id).map(|(_, problem)| &*problem.id)
        })?;
        let problem = state
            .problem(name)
            .ok_or_else(|| NotFound.because(format!("there is no problem `{name}`")))?;
        let address = juror.set.column(&problem.id).map_or("", |column| &column.name);
        let hosted = self.sound_problem(&juror.user, address).await?;
        let what = only.map_or_else(
            || format!("problem {}", problem.shown.label),
            |id| format!("submission {id}"),
        );
        let id = self
            .database
            .start_trial(
                &juror.set.id,
                (&hosted.id, hosted.version()),
                only,
                [&juror.user.name, &what],
            )
            .await?;
        self.signals.work.notify_one();
        Ok(id)
    }

    /// The latest.
    pub async fn trials(&self, juror: &Juror) -> Result<Vec<Rejudge>> {
        self.database.rejudges(Some(&juror.set.id), None).await
    }

    pub async fn trial(&self, juror: &Juror, id: RejudgeId) -> Result<(Rejudge, Vec<Change>)> {
        let trial = self.database.rejudges(Some(&juror.set.id), Some(id)).await?.pop();
        let trial =
            trial.ok_or_else(|| NotFound.because(format!("the contest has no rejudge {id}")))?;
        Ok((trial, self.database.changes(id, Slice { offset: 0, limit: i64::MAX }).await?))
    }

    /// Applies it whole, or drops it.
    pub async fn settle_trial(&self, juror: &Juror, id: RejudgeId, applies: bool) -> Result<()> {
        let (trial, _) = self.trial(juror, id).await?;
        if applies && trial.judged < trial.submissions {
            return Err(Conflict.because("this rejudge has not finished"));
        }
        let what = format!(
            "{} rejudge {id}, in which {} of {} results differ",
            if applies { "applied" } else { "dropped" },
            trial.changed,
            trial.judged
        );
        self.database.settle_trial(&juror.set.id, id, applies, [&juror.user.name, &what]).await?;
        self.signals.note_any_change();
        Ok(())
    }
}

fn ruled_score(verdict: Verdict, given: Option<f64>, problem: &Problem) -> Result<Option<f64>> {
    let best = problem.worth.best.filter(|_| !problem.worth.minimises);
    match (verdict, given) {
        (Verdict::JE, _) => Err(invalid("JE is no ruling")),
        (_, Some(score)) if !(0.0..=best.unwrap_or(f64::MAX)).contains(&score) => {
            Err(invalid(best.map_or("a score is not below 0".to_owned(), |best| {
                format!("this problem's scores go from 0 to {best}")
            })))
        }
        (Verdict::AC, None) => {
            best.map(Some).ok_or_else(|| invalid("this problem has no best score, so state one"))
        }
        (_, None) => Ok(Some(0.0).filter(|_| !problem.worth.minimises)),
        (_, given) => Ok(given),
    }
}

impl ContestState {
    fn entry_with_problem(&self, id: SubmissionId) -> Result<(&Entry, &Problem)> {
        let found = self.entry(id).and_then(|entry| Some((entry, self.problem_of(entry)?)));
        found.ok_or_else(|| NotFound.because(format!("the contest has no submission {id}")))
    }

    /// The oldest first. A balloon would tell the room what the freeze hides, so those wait for the thaw.
    pub fn balloons(&self, juror: &Juror) -> Vec<Balloon<'_>> {
        let hidden_from = self
            .history
            .freeze
            .filter(|_| juror.phase() != Phase::Over)
            .unwrap_or(self.history.duration);
        let given: HashSet<_> = self
            .sent
            .entries
            .iter()
            .filter(|entry| entry.has_balloon)
            .map(|entry| (&entry.team_id, &entry.problem))
            .collect();
        let (mut solved, mut problems, mut balloons) = (HashSet::new(), HashSet::new(), Vec::new());
        for entry in self
            .sent
            .entries
            .iter()
            .filter(|entry| entry.verdict == Some(Verdict::AC) && !entry.is_ignored)
        {
            let is_shown = (0..hidden_from).contains(&juror.since_start(entry.created_at))
                && self.team(&entry.team_id).is_some_and(|team| !team.is_hidden);
            if let Some(problem) = self
                .problem_of(entry)
                .filter(|_| is_shown && solved.insert((&entry.team_id, &entry.problem)))
            {
                let is_given = given.contains(&(&entry.team_id, &entry.problem));
                balloons.push(Balloon {
                    entry,
                    problem,
                    is_first_solve: problems.insert(&entry.problem),
                    is_given,
                });
            }
        }
        balloons
    }
}
