//! What administrators do with accounts. A layer over all of these routes turns everyone else away.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::{Body, Routes};
use crate::model::{Result, User};
use crate::services::{Admission, Enrolled};
use crate::web::{App, Reply};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(users))
        .routes(routes!(reset_password))
        .routes(routes!(import_class))
        .routes(routes!(registration, set_registration))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Part of a name, a full name or an id.
    search: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct NewPassword {
    password: String,
}

/// The accounts, by name
#[utoipa::path(get, path = "/users", params(Search, PageQuery), security(("token" = [])), responses((status = 200, body = [User])))]
async fn users(site: App, Query(query): Query<Search>, paging: Paging) -> Reply {
    Ok(paging.reply(site.accounts.search(&query.search.unwrap_or_default(), paging.slice()).await?))
}

/// Give a user a new, random password, and end their tokens
#[utoipa::path(post, path = "/users/{name}/password", params(("name" = String, Path)), security(("token" = [])),
    responses((status = 200, body = NewPassword)))]
async fn reset_password(site: App, Path(name): Path<String>) -> Result<Json<NewPassword>> {
    Ok(Json(NewPassword { password: site.accounts.reset_password(&name).await? }))
}

/// Make the accounts of a class list
#[utoipa::path(post, path = "/class-list", security(("token" = [])), request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = [Enrolled])))]
async fn import_class(site: App, list: Bytes) -> Result<Json<Vec<Enrolled>>> {
    site.accounts.import(&list, "the class list".as_ref()).await.map(Json)
}

/// Who may register
#[utoipa::path(get, path = "/registration", security(("token" = [])), responses((status = 200, body = Admission)))]
async fn registration(site: App) -> Result<Json<Admission>> {
    site.accounts.admission().await.map(Json)
}

/// Set who may register
#[utoipa::path(put, path = "/registration", security(("token" = [])), request_body = Admission,
    responses((status = 200, body = Admission)))]
async fn set_registration(site: App, Body(wanted): Body<Admission>) -> Result<Json<Admission>> {
    site.accounts.set_registration(wanted).await?;
    site.accounts.admission().await.map(Json)
}
