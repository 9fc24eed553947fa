//! The boards to play, and the page of one game.

use askama::Template;
use axum::extract::Path;
use gridjudge_workshop::practice::Board;

use super::show::{Figure, Markup, Words};
use super::{Frame, render};
use crate::model::{BestGame, links};
use crate::services::Listed;
use crate::web::{App, Reply};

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

pub async fn boards(site: App, frame: Frame, listed: Listed) -> Reply {
    let bests = site.best_games(frame.user.as_ref(), &listed).await?;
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

pub async fn game(site: App, frame: Frame, Path((problem, case)): Path<(String, String)>) -> Reply {
    let (listed, user_id) =
        (site.problem(&problem, frame.user.as_ref())?, frame.user.as_ref().map(|user| user.id));
    let describe = |board: &Board| (board.title.clone(), board.view().to_string());
    let (title, view) = site.on_board(user_id, &listed.hosted, &case, describe).await?;
    let next = listed.hosted.board(&case).and_then(|index| listed.hosted.boards.get(index + 1));
    let next_url = next.map(|next| links::board(&problem, &next.case)).unwrap_or_default();
    let is_hinted = site.is_hinted(user_id, &listed, &case).await?;
    render(&GamePage { frame, listed, case, title, view, next_url, is_hinted })
}
