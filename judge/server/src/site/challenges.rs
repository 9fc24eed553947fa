//! Each user's own input, and their one attempt at it.

use gridjudge_workshop::challenge::{self, Challenge};

use super::{Site, plain_text};
use crate::catalog::Listed;
use crate::judging::{Details, Record};
use crate::store::challenges::Posed;
use crate::store::submissions::{Kind, NewSubmission};
use crate::{Failure, Result, User, secrets};

impl Site {
    /// The user's input, which stays the same until it is answered.
    pub async fn challenge(&self, user: &User, problem: &str) -> Result<Posed> {
        let listed = self.problem_with_challenge(user, problem)?;
        match self.database.challenge(user.id, problem).await? {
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
        ticket: Option<i64>,
    ) -> Result<i64> {
        let listed = self.problem_with_challenge(user, problem)?;
        let answer = plain_text(answer, "answer")?;
        if answer.trim().is_empty() {
            return Err(Failure::invalid("the answer is empty; your input stays as it is"));
        }
        let used_up = || {
            Failure::conflict(
                "that input has been answered already, or was never fetched; get a new one",
            )
        };
        let given = self.database.challenge(user.id, problem).await?;
        let given = given
            .filter(|given| ticket.is_none_or(|ticket| ticket == given.ticket))
            .ok_or_else(used_up)?;
        let posed = self.challenge(user, problem).await?;
        if posed.input != given.input {
            return Err(Failure::conflict(
                "the problem has changed, and your input with it; get the new one",
            ));
        }
        self.limits.admit_play(user)?;
        self.limits.admit_bytes(user, answer.len())?;
        let challenge = Challenge {
            input: posed.input.clone(),
            answer: posed.answer.clone(),
            proved: posed.is_proved,
        };
        let (judge, hosted, pasted) = (self.judge.clone(), listed.hosted.clone(), answer.clone());
        let check = move || challenge::judge(&judge, hosted.problem(), &challenge, &pasted);
        let mut judgement = self.limits.search(user.id, check).await?.map_err(Failure::internal)?;
        let details =
            Details::Challenge { expected: posed.answer, player: judgement.lesson.player.take() };
        let record = Record { version: Some(posed.version), judgement, details };
        let new = NewSubmission {
            input: Some(&posed.input),
            ..listed.submission(user, Kind::Challenges, &answer)
        };
        self.database.answer_challenge(posed.ticket, &new, &record).await?.ok_or_else(used_up)
    }

    fn problem_with_challenge(&self, user: &User, problem: &str) -> Result<Listed> {
        let listed = self.open_problem(problem, user)?;
        match listed.hosted.has_challenge() {
            true => Ok(listed),
            false => Err(Failure::not_found(format!("the problem `{problem}` has no challenge"))),
        }
    }

    /// After an edit to the problem the seed stays, so that as a rule the input does too.
    async fn pose(&self, user: &User, listed: &Listed, earlier: Option<Posed>) -> Result<Posed> {
        self.limits.admit_play(user)?;
        let seed = earlier.as_ref().map_or_else(secrets::random_number, |earlier| earlier.seed);
        let (judge, hosted) = (self.judge.clone(), listed.hosted.clone());
        let make = move || challenge::pose(&judge, hosted.problem(), seed as u64);
        let Challenge { input, answer, proved } =
            self.limits.search(user.id, make).await?.map_err(Failure::internal)?;
        let kept =
            earlier.as_ref().filter(|earlier| earlier.input == input).map(|earlier| earlier.ticket);
        let (ticket, version) =
            (kept.unwrap_or_else(secrets::random_number), listed.hosted.version().to_owned());
        let posed = Posed { ticket, seed, version, input, answer, is_proved: proved };
        let problem = listed.hosted.name();
        self.database
            .put_challenge(user.id, problem, &posed, earlier.map(|earlier| earlier.ticket))
            .await?;
        let stored = self.database.challenge(user.id, problem).await?;
        stored.ok_or_else(|| Failure::conflict("the input was answered meanwhile; get a new one"))
    }
}
