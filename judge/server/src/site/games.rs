//! Boards that are played by hand. The server's replay decides.

use std::collections::BTreeMap;
use std::sync::Arc;

use gridjudge_grading::Judgement;
use gridjudge_problem::Verdict;
use gridjudge_reference::PUZZLES;
use gridjudge_workshop::practice::{Board, Hinted};
use serde::Serialize;

use super::{Site, plain_text};
use crate::catalog::Hosted;
use crate::judging::{Details, Record};
use crate::store::submissions::{Kind, NewSubmission};
use crate::{Failure, Result, User};

/// In the line for searches, all who are not signed in share this place.
const STRANGERS: i64 = 0;

/// A replayed game. Counts that it lacks are null.
#[derive(Serialize)]
pub struct Game {
    pub id: i64,
    verdict: Verdict,
    score: Option<f64>,
    cost: Option<u64>,
    #[serde(flatten)]
    counts: BTreeMap<&'static str, Option<u64>>,
    message: String,
    hinted: bool,
}

impl Site {
    /// Asks a board something that may take a search.
    pub async fn on_board<T: Send + 'static>(
        &self,
        user_id: Option<i64>,
        hosted: &Arc<Hosted>,
        case: &str,
        ask: impl FnOnce(&Board) -> T + Send + 'static,
    ) -> Result<T> {
        let unknown = || {
            Failure::not_found(format!(
                "`{case}` is no sample or practice board of `{}`",
                hosted.name()
            ))
        };
        let (index, hosted) = (hosted.board(case).ok_or_else(unknown)?, hosted.clone());
        self.limits.search(user_id.unwrap_or(STRANGERS), move || ask(&hosted.boards[index])).await
    }

    pub async fn play(&self, user: &User, problem: &str, case: &str, moves: &str) -> Result<Game> {
        let (listed, moves) = (self.open_problem(problem, user)?, plain_text(moves, "game")?);
        self.limits.admit_play(user)?;
        self.limits.admit_bytes(user, moves.len())?;
        let replayed = moves.clone();
        let played = self
            .on_board(Some(user.id), &listed.hosted, case, move |board| board.judge(&replayed))
            .await?;
        if played.verdict == Verdict::JE {
            tracing::error!(problem, case, cause = played.message, "judge error");
        }
        let hinted = self.database.is_hinted(user.id, problem, case).await?;
        let new = listed.submission(user, Kind::Games, &moves);
        let new = NewSubmission {
            board: Some(case),
            is_hinted: hinted,
            is_ranked: new.is_ranked && !hinted,
            ..new
        };
        let id = self.database.add_judged(&new, &record(&listed.hosted, &played)).await?;
        let Judgement { verdict, score, costs, message, .. } = played;
        let names = PUZZLES.iter().flat_map(|puzzle| puzzle.counts);
        let counts = names.map(|name| (*name, costs.counts.get(*name).copied())).collect();
        Ok(Game { id, verdict, score, cost: costs.cost, counts, message, hinted })
    }

    /// From now on, this user's games on the board earn no place: a hint cannot be unseen.
    pub async fn hint(
        &self,
        user: &User,
        problem: &str,
        case: &str,
        moves: &str,
    ) -> Result<Hinted> {
        let (listed, moves) = (self.problem(problem, Some(user))?, plain_text(moves, "game")?);
        self.limits.admit_play(user)?;
        let hinted = self
            .on_board(Some(user.id), &listed.hosted, case, move |board| board.hint(&moves))
            .await??;
        self.database.note_hint(user.id, problem, case).await.map(|()| hinted)
    }

    pub async fn replay_rejudged_games(&self) -> Result<()> {
        let mut after = 0;
        loop {
            let games = self.database.games_to_replay(after).await?;
            let Some(last) = games.last() else { return Ok(()) };
            after = last.id;
            for game in games {
                let Some(listed) = self.catalog.shelf().problem(&game.problem).cloned() else {
                    continue;
                };
                let moves = game.source.clone();
                let played = self
                    .on_board(None, &listed.hosted, &game.board, move |board| board.judge(&moves))
                    .await;
                let record = played.map_or_else(
                    |gone| Record::judge_error(gone.message),
                    |played| record(&listed.hosted, &played),
                );
                self.database.store_replay(&game, &record).await?;
            }
        }
    }
}

fn record(hosted: &Hosted, played: &Judgement) -> Record {
    let Judgement { verdict, score, costs, message, .. } = played.clone();
    let judgement = Judgement { score, costs, ..Judgement::new(verdict, message) };
    Record { version: Some(hosted.version().to_owned()), judgement, details: Details::None }
}
