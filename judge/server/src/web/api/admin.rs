//! What administrators do with problems and sets. A layer over all of these routes turns everyone else away.

use axum::Json;
use axum::extract::Query;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::problems::KindQuery;
use super::{Body, Routes};
use crate::model::{Change, Rejudge, RejudgeId, Result};
use crate::services::{CatalogFault, QueueState};
use crate::web::visitor::{Admin, Id};
use crate::web::{App, Name, Reply, download};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(retire))
        .routes(routes!(name_successor))
        .routes(routes!(drop_rules))
        .routes(routes!(grades))
        .routes(routes!(faults))
        .routes(routes!(start_rejudge))
        .routes(routes!(rejudge))
        .routes(routes!(changes))
        .routes(routes!(queue))
}

/// A set's grades
#[utoipa::path(get, path = "/sets/{set}/grades", params(("set" = String, Path), KindQuery), security(("token" = [])),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn grades(site: App, Admin(admin): Admin, set: Name, kind: Query<KindQuery>) -> Reply {
    let (set, kind) = (site.set(&set, Some(&admin))?, kind.ranked()?);
    Ok(download(
        &format!("{}-{}.csv", set.name, kind.name()),
        site.grades(&set, kind).await?.spreadsheet(),
    ))
}

/// The problems and sets that cannot be hosted as they are
#[utoipa::path(get, path = "/faults", security(("token" = [])), responses((status = 200, body = [CatalogFault])))]
async fn faults(site: App) -> Json<Vec<CatalogFault>> {
    Json(site.catalog.listing().faults.clone())
}

/// Judge a problem's submissions again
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

#[derive(Deserialize, ToSchema)]
struct Successor {
    problem: String,
}

/// Take a missing or broken problem out of its set; its submissions are kept
#[utoipa::path(delete, path = "/problems/{problem}", params(("problem" = String, Path)), security(("token" = [])), responses((status = 204)))]
async fn retire(site: App, Admin(admin): Admin, problem: Name) -> Result<StatusCode> {
    site.retire(&admin, &problem).await.map(|()| StatusCode::NO_CONTENT)
}

/// Say which problem a missing one is now; that one takes over its results
#[utoipa::path(put, path = "/problems/{problem}/successor", params(("problem" = String, Path)), security(("token" = [])), request_body = Successor, responses((status = 204)))]
async fn name_successor(
    site: App,
    Admin(admin): Admin,
    problem: Name,
    new: Body<Successor>,
) -> Result<StatusCode> {
    site.name_successor(&admin, &problem, &new.problem).await.map(|()| StatusCode::NO_CONTENT)
}

/// End the last rules of a set whose set.yaml is missing or empty
#[utoipa::path(delete, path = "/sets/{set}/rules", params(("set" = String, Path)), security(("token" = [])), responses((status = 204)))]
async fn drop_rules(site: App, Admin(admin): Admin, set: Name) -> Result<StatusCode> {
    site.drop_rules(&admin, &set).await.map(|()| StatusCode::NO_CONTENT)
}
