//! Each user's own input, and their one attempt at it.

use gridjudge_grading::Judgement;
use gridjudge_workshop::challenge::{self, Challenge};

use super::{Listed, Site, plain_text};
use crate::model::{
    ChallengeId, Conflict, Details, Kind, NewSubmission, NotFound, OpenChallenge, Record, Result,
    SubmissionId, User, internal, invalid,
};
use crate::system::secrets;

impl Site {
    /// The user's input, which stays the same until it is answered.
    pub async fn challenge(&self, user: &User, problem: &str) -> Result<OpenChallenge> {
        let listed = self.problem_with_challenge(user, problem)?;
        match self.database.challenge(user.id, &listed.hosted.id).await? {
            Some(posed) if posed.version == listed.hosted.version() => Ok(posed),
            earlier => self.pose(user, &listed, earlier).await,
        }
    }

    /// Uses the input up, and gives the attempt's id. `ticket` names the input that is meant.
    pub async fn answer_challenge(
        &self,
        user: &User,
        problem: &str,
        answer: &str,
        ticket: Option<ChallengeId>,
    ) -> Result<SubmissionId> {
        let listed = self.problem_with_challenge(user, problem)?;
        let answer = plain_text(answer, "answer")?;
        if answer.trim().is_empty() {
            return Err(invalid("the answer is empty; your input stays as it is"));
        }
        let used_up = || {
            Conflict.because(
                "that input has been answered already, or was never fetched; get a new one",
            )
        };
        let is_meant = |given: &OpenChallenge| ticket.is_none_or(|ticket| ticket == given.ticket);
        let given = self.database.challenge(user.id, &listed.hosted.id).await?;
        let given = given.filter(is_meant).ok_or_else(used_up)?;
        let posed = self.challenge(user, problem).await?;
        if posed.input != given.input {
            return Err(Conflict
                .because("the problem has changed, and your input with it; get the new one"));
        }
        self.limits.admit_play(user)?;
        self.limits.admit_bytes(user, answer.len())?;
        let (input, proved) = (posed.input.clone(), posed.is_proved);
        let challenge = Challenge { input, answer: posed.answer.clone(), proved };
        let (judge, hosted, pasted) = (self.judge.clone(), listed.hosted.clone(), answer.clone());
        let check = move || challenge::judge(&judge, hosted.problem(), &challenge, &pasted);
        let judgement = self.limits.search(user.id, check).await?.map_err(internal)?;
        let record = record(&posed.version, posed.answer, judgement);
        let new = listed.submission(user, Kind::Challenges, &answer);
        let new = NewSubmission { input: Some(&posed.input), ..new };
        self.database.answer_challenge(posed.ticket, &new, &record).await?.ok_or_else(used_up)
    }

    fn problem_with_challenge(&self, user: &User, problem: &str) -> Result<Listed> {
        let listed = self.open_problem(problem, user)?.uncontested()?;
        match listed.hosted.has_challenge() {
            true => Ok(listed),
            false => Err(NotFound.because(format!("the problem `{problem}` has no challenge"))),
        }
    }

    /// After an edit to the problem the seed stays, so that as a rule the input does too.
    async fn pose(
        &self,
        user: &User,
        listed: &Listed,
        earlier: Option<OpenChallenge>,
    ) -> Result<OpenChallenge> {
        self.limits.admit_play(user)?;
        let seed = earlier.as_ref().map_or_else(secrets::random_number, |earlier| earlier.seed);
        let (judge, hosted) = (self.judge.clone(), listed.hosted.clone());
        let make = move || challenge::pose(&judge, hosted.problem(), seed as u64);
        let Challenge { input, answer, proved } =
            self.limits.search(user.id, make).await?.map_err(internal)?;
        let kept =
            earlier.as_ref().filter(|earlier| earlier.input == input).map(|earlier| earlier.ticket);
        let ticket = kept.unwrap_or(ChallengeId(secrets::random_number()));
        let version = listed.hosted.version().to_owned();
        let posed = OpenChallenge { ticket, seed, version, input, answer, is_proved: proved };
        let replaced = earlier.map(|earlier| earlier.ticket);
        self.database.put_challenge(user.id, &listed.hosted.id, &posed, replaced).await?;
        let stored = self.database.challenge(user.id, &listed.hosted.id).await?;
        stored.ok_or_else(|| Conflict.because("the input was answered meanwhile; get a new one"))
    }
}

pub(super) fn record(version: &str, expected: String, mut judgement: Judgement) -> Record {
    let details = Details::Challenge { expected, player: judgement.lesson.player.take() };
    Record { version: Some(version.to_owned()), judgement, details }
}
