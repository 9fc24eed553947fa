//! What administrators do. A layer over all of these routes turns everyone else away.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::problems::KindQuery;
use super::{Body, Routes};
use crate::model::{Change, Rejudge, RejudgeId, Result, User};
use crate::services::{Admission, CatalogFault, Enrolled, QueueState};
use crate::web::visitor::{Admin, Id};
use crate::web::{App, Name, Reply, download};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(users))
        .routes(routes!(reset_password))
        .routes(routes!(import_class))
        .routes(routes!(registration, set_registration))
        .routes(routes!(grades))
        .routes(routes!(faults))
        .routes(routes!(start_rejudge))
        .routes(routes!(rejudge))
        .routes(routes!(changes))
        .routes(routes!(queue))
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

/// A set's grades
#[utoipa::path(get, path = "/sets/{set}/grades", params(("set" = String, Path), KindQuery), security(("token" = [])),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn grades(site: App, Admin(admin): Admin, set: Name, kind: Query<KindQuery>) -> Reply {
    let (set, kind) = (site.set(&set, Some(&admin))?, kind.ranked()?);
    Ok(download(&format!("{}-{}.csv", set.name, kind.name()), site.grades(&set, kind).await?))
}

/// The problems and sets that cannot be hosted as they are
#[utoipa::path(get, path = "/faults", security(("token" = [])), responses((status = 200, body = [CatalogFault])))]
async fn faults(site: App) -> Json<Vec<CatalogFault>> {
    Json(site.catalog.listing().faults.clone())
}

/// Judge a problem's programs and games again
#[utoipa::path(post, path = "/problems/{problem}/rejudges", params(("problem" = String, Path)), security(("token" = [])),
    responses((status = 202, body = Rejudge)))]
async fn start_rejudge(
    site: App,
    Admin(admin): Admin,
    problem: Name,
) -> Result<(StatusCode, Json<Rejudge>)> {
    let id = site.start_rejudge(&admin, &problem).await?;
    Ok((StatusCode::ACCEPTED, Json(site.rejudge(id).await?)))
}

/// How far a rejudge has come
#[utoipa::path(get, path = "/rejudges/{id}", params(("id" = i64, Path)), security(("token" = [])), responses((status = 200, body = Rejudge)))]
async fn rejudge(site: App, Id(id): Id<RejudgeId>) -> Result<Json<Rejudge>> {
    site.rejudge(id).await.map(Json)
}

/// The results that a rejudge has changed
#[utoipa::path(get, path = "/rejudges/{id}/changes", params(("id" = i64, Path), PageQuery), security(("token" = [])),
    responses((status = 200, body = [Change])))]
async fn changes(site: App, Id(id): Id<RejudgeId>, paging: Paging) -> Reply {
    Ok(paging.reply(site.changes(id, paging.slice()).await?.1))
}

/// The queue and its workers
#[utoipa::path(get, path = "/queue", security(("token" = [])), responses((status = 200, body = QueueState)))]
async fn queue(site: App) -> Result<Json<QueueState>> {
    site.queue_state().await.map(Json)
}
