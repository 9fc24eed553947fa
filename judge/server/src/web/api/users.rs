//! What administrators do with accounts. A layer over all of these routes turns everyone else away.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::{Body, Routes};
use crate::model::{Result, User, UserChange, invalid};
use crate::services::{Admission, Answers, Enrolled};
use crate::system::secrets;
use crate::web::{App, Reply};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(users, add_user))
        .routes(routes!(change_user, delete_user))
        .routes(routes!(merge_user))
        .routes(routes!(reset_password))
        .routes(routes!(import_class))
        .routes(routes!(registration, set_registration))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Part of a name, a full name, an id, an address or a group.
    search: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct NewPassword {
    password: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAccount {
    name: String,
    /// One is made if it is left out.
    password: Option<String>,
    #[serde(default)]
    is_admin: bool,
}

#[derive(Serialize, ToSchema)]
struct AddedUser {
    #[serde(flatten)]
    user: User,
    /// If it was made here.
    password: Option<String>,
}

#[derive(Deserialize, ToSchema)]
struct Merger {
    /// The account that stays.
    into: String,
}

/// The accounts, by name
#[utoipa::path(get, path = "/users", params(Search, PageQuery), security(("token" = [])), responses((status = 200, body = [User])))]
async fn users(site: App, Query(query): Query<Search>, paging: Paging) -> Reply {
    Ok(paging.reply(site.accounts.search(&query.search.unwrap_or_default(), paging.slice()).await?))
}

/// Make an account
#[utoipa::path(post, path = "/users", security(("token" = [])), request_body = NewAccount, responses((status = 201, body = AddedUser)))]
async fn add_user(site: App, Body(new): Body<NewAccount>) -> Result<(StatusCode, Json<AddedUser>)> {
    let password = new.password.clone().unwrap_or_else(secrets::new_password);
    let user = site.accounts.add(&new.name, &password, new.is_admin).await?;
    Ok((
        StatusCode::CREATED,
        Json(AddedUser { user, password: new.password.is_none().then_some(password) }),
    ))
}

/// Rename, correct, promote, demote, disable or enable an account
#[utoipa::path(patch, path = "/users/{name}", params(("name" = String, Path)), security(("token" = [])),
    request_body = UserChange, responses((status = 200, body = User)))]
async fn change_user(
    site: App,
    Path(name): Path<String>,
    Body(change): Body<UserChange>,
) -> Result<Json<User>> {
    site.accounts.change(&site.accounts.named(&name).await?, change).await.map(Json)
}

/// Delete an account with all its submissions and results
#[utoipa::path(delete, path = "/users/{name}", params(("name" = String, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_user(site: App, Path(name): Path<String>) -> Result<StatusCode> {
    site.accounts.delete(&site.accounts.named(&name).await?).await.map(|()| StatusCode::NO_CONTENT)
}

/// Move an account's work to another, and end it
#[utoipa::path(post, path = "/users/{name}/merge", params(("name" = String, Path)), security(("token" = [])),
    request_body = Merger, responses((status = 200, body = User)))]
async fn merge_user(
    site: App,
    Path(name): Path<String>,
    merger: Body<Merger>,
) -> Result<Json<User>> {
    let (from, into) =
        (site.accounts.named(&name).await?, site.accounts.named(&merger.into).await?);
    site.accounts.merge(&from, &into).await.map(Json)
}

/// Give a user a new, random password, and end their tokens
#[utoipa::path(post, path = "/users/{name}/password", params(("name" = String, Path)), security(("token" = [])),
    responses((status = 200, body = NewPassword)))]
async fn reset_password(site: App, Path(name): Path<String>) -> Result<Json<NewPassword>> {
    Ok(Json(NewPassword { password: site.accounts.reset_password(&name).await? }))
}

/// Make the accounts of a class list, or see what that would do
#[utoipa::path(post, path = "/class-list", security(("token" = [])),
    params(
        ("preview" = Option<bool>, Query, description = "Change nothing"),
        ("link" = Option<Vec<String>>, Query, description = "`ROW=NAME`: this row's person has that account"),
        ("new" = Option<Vec<u32>>, Query, description = "This row's person has no account yet"),
    ),
    request_body(content = String, content_type = "text/csv"), responses((status = 200, body = [Enrolled])))]
async fn import_class(
    site: App,
    Query(query): Query<Vec<(String, String)>>,
    list: Bytes,
) -> Result<Json<Vec<Enrolled>>> {
    let (mut answers, mut is_preview) = (Answers::default(), false);
    for (key, value) in &query {
        match (&**key, &**value) {
            ("preview", "" | "1" | "true") => is_preview = true,
            ("preview", "0" | "false") => {}
            ("link", link) => answers.add_link(link)?,
            ("new", row) => answers.add(row, None)?,
            // A misspelt `preview` must not make the accounts.
            _ => {
                return Err(invalid(format!(
                    "`{key}={value}` is none of `preview=true`, `link=ROW=NAME` and `new=ROW`"
                )));
            }
        }
    }
    let mut plan = site.accounts.plan_import(&list, "the class list".as_ref(), &answers).await?;
    if !is_preview {
        plan.require_clear("answer each with `link=ROW=NAME` or `new=ROW` in the query; `preview=true` shows every row")?;
        plan.choose_passwords(false);
        site.accounts.finish_import(&plan).await?;
    }
    Ok(Json(plan.people))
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
