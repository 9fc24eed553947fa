//! Judges a problem's submissions again. Its programs go to the queue, and the rest is checked here.

use std::sync::Arc;

use gridjudge_workshop::challenge;
use gridjudge_workshop::practice::Board;

use super::{Hosted, Site, Subject, challenges, games};
use crate::model::{
    Change, Conflict, NotFound, Record, Rejudge, RejudgeId, Result, Slice, StoredAnswer,
    SubmissionId, User, UserId,
};

impl Site {
    /// It judges on the problem's files as they are now.
    pub async fn start_rejudge(&self, admin: &User, problem: &str) -> Result<RejudgeId> {
        let hosted = self.sound_problem(admin, problem).await?;
        let id = self.database.start_rejudge(&hosted.id, hosted.version()).await?;
        tracing::info!(problem, rejudge = id.0, by = admin.name, "rejudging");
        let listing = self.catalog.listing();
        for (set, _) in listing.with_id(&hosted.id).filter(|(set, _)| set.contest.is_some()) {
            self.database
                .note_act(
                    &set.id,
                    &admin.name,
                    &format!("rejudged {} on the whole site, without a preview", hosted.title()),
                )
                .await?;
        }
        self.signals.note_any_change();
        self.signals.work.notify_one();
        self.signals.housekeeping.notify_one();
        Ok(id)
    }

    /// As its files are now, which must be usable.
    pub(super) async fn sound_problem(&self, user: &User, problem: &str) -> Result<Arc<Hosted>> {
        self.catalog.refresh().await?;
        let listing = self.catalog.listing();
        let (_, column) = listing.column(problem, Some(user))?;
        if let Some(fault) =
            listing.fault_in(&column.name, &[Subject::BrokenProblem, Subject::MissingProblem])
        {
            return Err(Conflict.because(format!("mend the problem first: {}", fault.message)));
        }
        Ok(self.problem(problem, Some(user))?.hosted)
    }

    pub async fn rejudge(&self, id: RejudgeId) -> Result<Rejudge> {
        self.rejudges(Some(id))
            .await?
            .pop()
            .ok_or_else(|| NotFound.because(format!("there is no rejudge {id}")))
    }

    /// The latest, or only the one with this id.
    pub async fn rejudges(&self, id: Option<RejudgeId>) -> Result<Vec<Rejudge>> {
        let (listing, rejudges) = (self.catalog.listing(), self.database.rejudges(None, id).await?);
        let named = |rejudge: Rejudge| Rejudge {
            problem: listing.name_of(&rejudge.problem_id).to_owned(),
            ..rejudge
        };
        Ok(rejudges.into_iter().map(named).collect())
    }

    pub async fn changes(&self, id: RejudgeId, slice: Slice) -> Result<(Rejudge, Vec<Change>)> {
        Ok((self.rejudge(id).await?, self.database.changes(id, slice).await?))
    }

    pub(super) async fn check_rejudged_answers(&self) -> Result<()> {
        let mut after = SubmissionId(0);
        loop {
            let answers = self.database.answers_to_check(after).await?;
            let Some(last) = answers.last() else { return Ok(()) };
            after = last.id;
            for answer in answers {
                let Some(hosted) = self.catalog.listing().hosted(&answer.problem).cloned() else {
                    continue;
                };
                let record = self
                    .check_again(hosted, &answer)
                    .await
                    .unwrap_or_else(|error| Record::judge_error(error.message));
                self.database.store_check(&answer, &record).await?;
                self.signals.note_change(answer.id);
            }
        }
    }

    async fn check_again(&self, hosted: Arc<Hosted>, answer: &StoredAnswer) -> Result<Record> {
        let (judge, given) = (self.judge.clone(), answer.source.clone());
        if let Some(case) = &answer.board {
            let played = self
                .on_board(None, &hosted, case, move |board: &Board| board.judge(&given))
                .await?;
            return Ok(games::record(&hosted, &played));
        }
        let input = answer.input.clone().unwrap_or_default();
        let check = move || {
            let posed = challenge::pose_again(&judge, hosted.problem(), &input)?;
            let judgement = challenge::judge(&judge, hosted.problem(), &posed, &given)?;
            Ok(challenges::record(hosted.version(), posed.answer, judgement))
        };
        self.limits.search(UserId::default(), check).await?
    }
}
