//! The boards to play, and the page of one game.

use askama::Template;
use axum::extract::{Path, State};
use axum::response::Response;
use gridjudge_workshop::practice::Board;

use super::show::{Figure, Markup};
use super::{Frame, render};
use crate::Result;
use crate::catalog::Listed;
use crate::store::challenges::BestGame;
use crate::web::{App, links};

#[derive(Template)]
#[template(path = "boards.html")]
struct BoardsPage {
    frame: Frame,
    listed: Listed,
    bests: Vec<BestGame>,
}

impl BoardsPage {
    fn best(&self, board: &Board) -> Option<&BestGame> {
        self.bests.iter().find(|best| best.board == board.case)
    }

    fn url(&self, board: &Board) -> String {
        links::board(self.listed.hosted.name(), &board.case)
    }
}

pub async fn boards(
    State(site): App,
    frame: Frame,
    Path(problem): Path<String>,
) -> Result<Response> {
    let listed = site.problem(&problem, frame.user.as_ref())?;
    let bests = match &frame.user {
        Some(user) => site.database.best_games(user.id, &problem).await?,
        None => Vec::new(),
    };
    render(&BoardsPage { frame, listed, bests })
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage {
    frame: Frame,
    listed: Listed,
    case: String,
    title: String,
    /// JSON.
    view: String,
    next_url: String,
    is_hinted: bool,
}

pub async fn game(
    State(site): App,
    frame: Frame,
    Path((problem, case)): Path<(String, String)>,
) -> Result<Response> {
    let (listed, user_id) =
        (site.problem(&problem, frame.user.as_ref())?, frame.user.as_ref().map(|user| user.id));
    let (title, view) = site
        .on_board(user_id, &listed.hosted, &case, |board| {
            (board.title.clone(), board.view().to_string())
        })
        .await?;
    let next = listed.hosted.board(&case).and_then(|index| listed.hosted.boards.get(index + 1));
    let next_url = next.map(|next| links::board(&problem, &next.case)).unwrap_or_default();
    let is_hinted = match user_id {
        Some(user_id) => site.database.is_hinted(user_id, &problem, &case).await?,
        None => false,
    };
    render(&GamePage { frame, listed, case, title, view, next_url, is_hinted })
}
