//! Accounts and tokens.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Body, Routes};
use crate::web::App;
use crate::web::visitor::{Member, Visitor};
use crate::{Result, User};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(register))
        .routes(routes!(sign_in))
        .routes(routes!(sign_out))
        .routes(routes!(me))
        .routes(routes!(change_password))
}

#[derive(Deserialize, ToSchema)]
struct Credentials {
    name: String,
    password: String,
    /// To register, where an invitation code is asked for.
    code: Option<String>,
}

#[derive(Deserialize, ToSchema)]
struct PasswordChange {
    current: String,
    new: String,
}

#[derive(Serialize, ToSchema)]
struct Token {
    /// It lasts 180 days.
    token: String,
}

/// Register
#[utoipa::path(post, path = "/users", request_body = Credentials, responses((status = 201, body = User)))]
async fn register(
    State(site): App,
    visitor: Visitor,
    Body(given): Body<Credentials>,
) -> Result<(StatusCode, Json<User>)> {
    let user = site
        .register(visitor.peer.address, &given.name, &given.password, given.code.as_deref())
        .await?;
    Ok((StatusCode::CREATED, Json(user)))
}

/// Get a token
#[utoipa::path(post, path = "/tokens", request_body = Credentials, responses((status = 200, body = Token)))]
async fn sign_in(
    State(site): App,
    visitor: Visitor,
    Body(given): Body<Credentials>,
) -> Result<Json<Token>> {
    Ok(Json(Token {
        token: site.sign_in(visitor.peer.address, &given.name, &given.password).await?,
    }))
}

/// End the token of this request
#[utoipa::path(delete, path = "/tokens/current", security(("token" = [])), responses((status = 204)))]
async fn sign_out(State(site): App, _: Member, visitor: Visitor) -> Result<StatusCode> {
    site.sign_out(&visitor.token.unwrap_or_default()).await.map(|()| StatusCode::NO_CONTENT)
}

/// One's own account
#[utoipa::path(get, path = "/me", security(("token" = [])), responses((status = 200, body = User)))]
async fn me(Member(user): Member) -> Json<User> {
    Json(user)
}

/// Change one's password, which ends all earlier tokens
#[utoipa::path(put, path = "/me/password", security(("token" = [])), request_body = PasswordChange,
    responses((status = 200, body = Token)))]
async fn change_password(
    State(site): App,
    Member(user): Member,
    visitor: Visitor,
    Body(change): Body<PasswordChange>,
) -> Result<Json<Token>> {
    let token =
        site.change_password(visitor.peer.address, &user, &change.current, &change.new).await?;
    Ok(Json(Token { token }))
}
