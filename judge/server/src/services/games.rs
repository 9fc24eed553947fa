//! Boards that are played by hand. The server's replay decides.

use std::collections::BTreeMap;
use std::sync::Arc;

use gridjudge_grading::Judgement;
use gridjudge_problem::Verdict;
use gridjudge_reference::PUZZLES;
use gridjudge_workshop::practice::{Board, Hinted, Prospect};
use serde::Serialize;

use super::{Hosted, Listed, Site, plain_text};
use crate::model::{
    BestGame, Details, Kind, NewSubmission, NotFound, Record, Result, SubmissionId, User, UserId,
};

/// In the line for searches, all who are not signed in share this place.
const STRANGERS: UserId = UserId(0);

/// A replayed game. Counts that it lacks are null.
#[derive(Serialize)]
pub struct Game {
    pub id: SubmissionId,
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
        user_id: Option<UserId>,
        hosted: &Arc<Hosted>,
        case: &str,
        ask: impl FnOnce(&Board) -> T + Send + 'static,
    ) -> Result<T> {
        let unknown = format!("`{case}` is no sample or practice board of `{}`", hosted.name());
        let unknown = || NotFound.because(unknown);
        let (index, hosted) = (hosted.board(case).ok_or_else(unknown)?, hosted.clone());
        self.limits.search(user_id.unwrap_or(STRANGERS), move || ask(&hosted.boards[index])).await
    }

    pub async fn best_games(&self, user: Option<&User>, listed: &Listed) -> Result<Vec<BestGame>> {
        let Some(user) = user else { return Ok(Vec::new()) };
        self.database.best_games(user.id, &listed.hosted.id).await
    }

    pub async fn is_hinted(
        &self,
        user: Option<UserId>,
        listed: &Listed,
        case: &str,
    ) -> Result<bool> {
        let Some(user) = user else { return Ok(false) };
        self.database.is_hinted(user, &listed.hosted.id, case).await
    }

    pub async fn play(&self, user: &User, problem: &str, case: &str, moves: &str) -> Result<Game> {
        let (listed, moves) =
            (self.open_problem(problem, user)?.uncontested()?, plain_text(moves, "game")?);
        self.limits.admit_play(user)?;
        self.limits.admit_bytes(user, moves.len())?;
        let replayed = moves.clone();
        let judge = move |board: &Board| board.judge(&replayed);
        let played = self.on_board(Some(user.id), &listed.hosted, case, judge).await?;
        if played.verdict == Verdict::JE {
            tracing::error!(problem, case, cause = played.message, "judge error");
        }
        let hinted = self.database.is_hinted(user.id, &listed.hosted.id, case).await?;
        let new = listed.submission(user, Kind::Games, &moves);
        let is_ranked = new.is_ranked && !hinted;
        let new = NewSubmission { board: Some(case), is_hinted: hinted, is_ranked, ..new };
        let id = self.database.add_judged(&new, &record(&listed.hosted, &played)).await?;
        let Judgement { verdict, score, costs, message, .. } = played;
        let names = PUZZLES.iter().flat_map(|puzzle| puzzle.counts);
        let counts = names.map(|name| (*name, costs.counts.get(*name).copied())).collect();
        Ok(Game { id, verdict, score, cost: costs.cost, counts, message, hinted })
    }

    /// If it helps, this user's later games on the board earn no place: a hint cannot be unseen.
    pub async fn hint(
        &self,
        user: &User,
        problem: &str,
        case: &str,
        moves: &str,
    ) -> Result<Hinted> {
        let (listed, moves) =
            (self.problem(problem, Some(user))?.uncontested()?, plain_text(moves, "game")?);
        self.limits.admit_play(user)?;
        let hint = move |board: &Board| board.hint(&moves);
        let hinted = self.on_board(Some(user.id), &listed.hosted, case, hint).await??;
        if matches!(hinted.status, Prospect::Best | Prospect::Hopeless) {
            self.database.note_hint(user.id, &listed.hosted.id, case).await?;
        }
        Ok(hinted)
    }
}

pub(super) fn record(hosted: &Hosted, played: &Judgement) -> Record {
    let Judgement { verdict, score, costs, message, .. } = played.clone();
    let judgement = Judgement { score, costs, ..Judgement::new(verdict, message) };
    Record {
        version: Some(hosted.version().to_owned()),
        judgement,
        details: Details::Game { player: played.lesson.player.clone() },
    }
}
