//! Challenges, and games on practice boards.

use axum::Json;
use axum::extract::Path;
use axum::response::Response;
use gridjudge_workshop::practice::{Board, Hinted};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::{Body, Routes};
use crate::model::{ChallengeId, Conflict, Result, User};
use crate::services::{Game, Listed, SubmissionView};
use crate::web::visitor::Visitor;
use crate::web::{App, Name};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(challenge, answer_challenge))
        .routes(routes!(boards))
        .routes(routes!(board))
        .routes(routes!(play))
        .routes(routes!(hint))
}

#[derive(Serialize, ToSchema)]
struct ChallengeInput {
    input: String,
    /// Names this input.
    ticket: ChallengeId,
}

#[derive(Deserialize, ToSchema)]
struct Answer {
    answer: String,
    /// If it is given, an answer to any other input is refused and costs nothing.
    ticket: Option<ChallengeId>,
}

#[derive(Serialize, ToSchema)]
struct BoardRow {
    case: String,
    title: String,
}

#[derive(Deserialize, ToSchema)]
struct Moves {
    /// A sample or a practice board.
    case: String,
    /// As in a solution file. An array, such as Cody's vector, is read as its items with spaces between.
    #[schema(value_type = String)]
    moves: Value,
    /// The player's name. If it is given, the game is refused for anyone else.
    user: Option<String>,
}

impl Moves {
    /// A page may still be open after its user has signed out and another has signed in.
    fn text_of(&self, sender: &User) -> Result<String> {
        if self.user.as_ref().is_some_and(|name| *name != sender.name) {
            return Err(
                Conflict.because("this game was played under another name; reload the page")
            );
        }
        let plain = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        Ok(match &self.moves {
            Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(" "),
            other => plain(other),
        })
    }
}

/// One's own input, which stays until it is answered
#[utoipa::path(get, path = "/problems/{problem}/challenge", params(("problem" = String, Path)), security(("token" = [])),
    responses((status = 200, body = ChallengeInput)))]
async fn challenge(site: App, user: User, problem: Name) -> Result<Json<ChallengeInput>> {
    let posed = site.challenge(&user, &problem).await?;
    Ok(Json(ChallengeInput { input: posed.input, ticket: posed.ticket }))
}

/// Answer one's input, which uses it up
#[utoipa::path(post, path = "/problems/{problem}/challenge", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Answer, responses((status = 200, body = SubmissionView)))]
async fn answer_challenge(
    site: App,
    user: User,
    problem: Name,
    given: Body<Answer>,
) -> Result<Json<SubmissionView>> {
    let id = site.answer_challenge(&user, &problem, &given.answer, given.ticket).await?;
    site.submission_now(&user, id).await.map(Json)
}

/// The boards that can be played
#[utoipa::path(get, path = "/problems/{problem}/boards", params(("problem" = String, Path), PageQuery),
    responses((status = 200, body = [BoardRow])))]
async fn boards(listed: Listed, paging: Paging) -> Response {
    let row = |board: &Board| BoardRow { case: board.case.clone(), title: board.title.clone() };
    paging.cut(listed.hosted.boards.iter().map(row))
}

/// One board, with `rows`, `puzzle`, `metric` and `optimum`; write the `/` of its name as `%2F`
#[utoipa::path(get, path = "/problems/{problem}/boards/{case}", params(("problem" = String, Path), ("case" = String, Path)),
    responses((status = 200, body = Object)))]
async fn board(
    site: App,
    visitor: Visitor,
    Path((problem, case)): Path<(String, String)>,
) -> Result<Json<Value>> {
    let hosted = site.problem(&problem, visitor.user.as_ref())?.hosted;
    site.on_board(visitor.user.map(|user| user.id), &hosted, &case, Board::view).await.map(Json)
}

/// Have a game replayed; the reply has `id`, `verdict`, `score`, `cost`, `moves`, `pushes`, `message` and `hinted`
#[utoipa::path(post, path = "/problems/{problem}/solutions", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Moves, responses((status = 200, body = Object)))]
async fn play(site: App, user: User, problem: Name, game: Body<Moves>) -> Result<Json<Game>> {
    site.play(&user, &problem, &game.case, &game.text_of(&user)?).await.map(Json)
}

/// A best move after these, with `status`, `tile`, `path`, `remaining` and `message`; unless `status` is `unknown` or `solved`, later games on the board earn no place
#[utoipa::path(post, path = "/problems/{problem}/hints", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Moves, responses((status = 200, body = Object)))]
async fn hint(site: App, user: User, problem: Name, game: Body<Moves>) -> Result<Json<Hinted>> {
    site.hint(&user, &problem, &game.case, &game.text_of(&user)?).await.map(Json)
}
