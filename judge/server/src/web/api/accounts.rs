//! Accounts and tokens.

use axum::Json;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Body, Routes};
use crate::model::{Result, User};
use crate::web::App;
use crate::web::visitor::Visitor;

/// What the account's page calls a token that was given no label.
const LABEL: &str = "API or terminal";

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
    /// For a token: what the account's page calls it.
    label: Option<String>,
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
    site: App,
    visitor: Visitor,
    given: Body<Credentials>,
) -> Result<(StatusCode, Json<User>)> {
    let Credentials { name, password, code, .. } = given.0;
    let user = site.register(visitor.peer.address, &name, &password, code.as_deref()).await?;
    Ok((StatusCode::CREATED, Json(user)))
}

/// Get a token
#[utoipa::path(post, path = "/tokens", request_body = Credentials, responses((status = 200, body = Token)))]
async fn sign_in(site: App, visitor: Visitor, given: Body<Credentials>) -> Result<Json<Token>> {
    let label = given.label.as_deref().unwrap_or(LABEL);
    let token = site.sign_in(visitor.peer.address, &given.name, &given.password, label).await?;
    Ok(Json(Token { token }))
}

/// End the token of this request
#[utoipa::path(delete, path = "/tokens/current", security(("token" = [])), responses((status = 204)))]
async fn sign_out(site: App, user: User, visitor: Visitor) -> Result<StatusCode> {
    site.sign_out(&user, &visitor.token.unwrap_or_default()).await.map(|()| StatusCode::NO_CONTENT)
}

/// One's own account
#[utoipa::path(get, path = "/me", security(("token" = [])), responses((status = 200, body = User)))]
async fn me(user: User) -> Json<User> {
    Json(user)
}

/// Change one's password, which ends all earlier tokens
#[utoipa::path(put, path = "/me/password", security(("token" = [])), request_body = PasswordChange,
    responses((status = 200, body = Token)))]
async fn change_password(
    site: App,
    user: User,
    visitor: Visitor,
    change: Body<PasswordChange>,
) -> Result<Json<Token>> {
    let token = site
        .change_password(visitor.peer.address, &user, &change.current, &change.new, LABEL)
        .await?;
    Ok(Json(Token { token }))
}
