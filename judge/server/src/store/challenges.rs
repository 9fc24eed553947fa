//! The inputs that users have been given, and the boards on which they took hints.

use super::{Database, sql, submissions};
use crate::model::{
    BestGame, ChallengeId, NewSubmission, OpenChallenge, ProblemId, Record, Result, SubmissionId,
    UserId,
};

impl Database {
    pub async fn challenge(
        &self,
        user_id: UserId,
        problem: &ProblemId,
    ) -> Result<Option<OpenChallenge>> {
        let statement = "SELECT * FROM challenges WHERE user_id = $1 AND problem = $2";
        self.row(sql!(statement, user_id, problem)).await
    }

    /// Stores a challenge in place of the one with the ticket `replaced`, or else where there is
    /// none. So of two requests at once, the first decides.
    pub async fn put_challenge(
        &self,
        user_id: UserId,
        problem: &ProblemId,
        posed: &OpenChallenge,
        replaced: Option<ChallengeId>,
    ) -> Result<()> {
        let text = match replaced {
            None => "INSERT INTO challenges VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
            Some(_) => {
                "UPDATE challenges SET ticket = $3, seed = $4, version = $5, input = $6, answer = $7, is_proved = $8
                 WHERE user_id = $1 AND problem = $2 AND ticket = $9"
            }
        };
        let OpenChallenge { ticket, seed, version, input, answer, is_proved } = posed;
        let mut statement = sql!(
            text, user_id, problem, *ticket, *seed, &**version, &**input, &**answer, *is_proved
        );
        statement.values.extend(replaced.map(Into::into));
        self.run(statement).await.map(drop)
    }

    /// Uses a challenge up and stores the attempt. `None` if it is used up already.
    pub async fn answer_challenge(
        &self,
        ticket: ChallengeId,
        new: &NewSubmission<'_>,
        record: &Record,
    ) -> Result<Option<SubmissionId>> {
        let mut transaction = self.begin().await?;
        let id = submissions::insert(&mut transaction, new).await?;
        let delete = "DELETE FROM challenges WHERE user_id = $1 AND problem = $2 AND ticket = $3";
        if transaction.run(sql!(delete, new.user_id, &new.problem, ticket)).await? == 0 {
            return Ok(None);
        }
        submissions::store_result(&mut transaction, id, record).await?;
        transaction.commit().await.map(|()| Some(id))
    }

    pub async fn note_hint(&self, user_id: UserId, problem: &ProblemId, board: &str) -> Result<()> {
        let statement = "INSERT INTO hints VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.run(sql!(statement, user_id, problem, board)).await.map(drop)
    }

    pub async fn is_hinted(
        &self,
        user_id: UserId,
        problem: &ProblemId,
        board: &str,
    ) -> Result<bool> {
        let statement =
            "SELECT board FROM hints WHERE user_id = $1 AND problem = $2 AND board = $3";
        self.exists(sql!(statement, user_id, problem, board)).await
    }

    /// For each board that the user has brought to its goal, the best game, one without hints first.
    pub async fn best_games(&self, user_id: UserId, problem: &ProblemId) -> Result<Vec<BestGame>> {
        let statement = "SELECT * FROM (
                SELECT board, score, cost, is_hinted,
                    ROW_NUMBER() OVER (PARTITION BY board ORDER BY is_hinted, cost) AS place
                FROM submissions WHERE user_id = $1 AND problem = $2 AND kind = 'games' AND cost IS NOT NULL
            ) games WHERE place = 1";
        self.rows(sql!(statement, user_id, problem)).await
    }
}
