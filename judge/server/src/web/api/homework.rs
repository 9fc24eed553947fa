//! What teachers do with a set. A layer over all of these routes turns everyone else away.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Body, Routes};
use crate::model::{Extension, Moment, Result, SubmissionId, User, invalid};
use crate::services::{Listed, Recipient, Site};
use crate::web::visitor::Admin;
use crate::web::{App, Name};

type Names = Path<(String, String)>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(extensions))
        .routes(routes!(extend_user, end_users_extension))
        .routes(routes!(extend_group, end_groups_extension))
        .routes(routes!(adjust))
        .routes(routes!(similar))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewTimes {
    /// As in `set.yaml`.
    due: Option<String>,
    closes: Option<String>,
}

/// The times that hold with an extension.
#[derive(Serialize, ToSchema)]
struct Times {
    due: Option<Moment>,
    closes: Option<Moment>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct NewAdjustment {
    /// They stand in place of all that was earned.
    points: Option<f64>,
    /// Points need one. Only the staff see it.
    reason: String,
    /// The student sees it.
    comment: String,
}

#[derive(Serialize, ToSchema)]
struct SimilarPair {
    first: String,
    second: String,
    /// From 0 to 1.
    similarity: f64,
    submissions: [SubmissionId; 2],
}

async fn extend(
    site: &Site,
    admin: &User,
    set: &str,
    recipient: Recipient<'_>,
    new: Option<&NewTimes>,
) -> Result<Json<Times>> {
    let (set, mut times) = (site.set(set, Some(admin))?, [None; 2]);
    if let Some(NewTimes { due, closes }) = new {
        times = [set.typed_time(due.as_deref(), None)?, set.typed_time(closes.as_deref(), None)?];
        if times == [None; 2] {
            return Err(invalid("an extension needs `due` or `closes`; DELETE ends one"));
        }
    }
    let own = site.extend(admin, &set, recipient, times).await?;
    Ok(Json(Times { due: own.due.map(Moment), closes: own.closes.map(Moment) }))
}

/// A set's extensions
#[utoipa::path(get, path = "/sets/{set}/extensions", params(("set" = String, Path)), security(("token" = [])),
    responses((status = 200, body = [Extension])))]
async fn extensions(site: App, Admin(admin): Admin, set: Name) -> Result<Json<Vec<Extension>>> {
    site.extensions(&*site.set(&set, Some(&admin))?).await.map(Json)
}

/// Give a user more time
#[utoipa::path(put, path = "/sets/{set}/extensions/{user}", params(("set" = String, Path), ("user" = String, Path)),
    security(("token" = [])), request_body = NewTimes, responses((status = 200, body = Times)))]
async fn extend_user(
    site: App,
    Admin(admin): Admin,
    Path((set, user)): Names,
    new: Body<NewTimes>,
) -> Result<Json<Times>> {
    extend(&site, &admin, &set, Recipient::User(&user), Some(&new)).await
}

/// End a user's extension
#[utoipa::path(delete, path = "/sets/{set}/extensions/{user}", params(("set" = String, Path), ("user" = String, Path)),
    security(("token" = [])), responses((status = 204)))]
async fn end_users_extension(
    site: App,
    Admin(admin): Admin,
    Path((set, user)): Names,
) -> Result<StatusCode> {
    extend(&site, &admin, &set, Recipient::User(&user), None).await.map(|_| StatusCode::NO_CONTENT)
}

/// Give a group's members more time
#[utoipa::path(put, path = "/sets/{set}/group-extensions/{group}", params(("set" = String, Path), ("group" = String, Path)),
    security(("token" = [])), request_body = NewTimes, responses((status = 200, body = Times)))]
async fn extend_group(
    site: App,
    Admin(admin): Admin,
    Path((set, group)): Names,
    new: Body<NewTimes>,
) -> Result<Json<Times>> {
    extend(&site, &admin, &set, Recipient::Group(&group), Some(&new)).await
}

/// End a group's extension
#[utoipa::path(delete, path = "/sets/{set}/group-extensions/{group}", params(("set" = String, Path), ("group" = String, Path)),
    security(("token" = [])), responses((status = 204)))]
async fn end_groups_extension(
    site: App,
    Admin(admin): Admin,
    Path((set, group)): Names,
) -> Result<StatusCode> {
    extend(&site, &admin, &set, Recipient::Group(&group), None)
        .await
        .map(|_| StatusCode::NO_CONTENT)
}

/// Override a user's points on a problem, or comment on it; `{}` ends both
#[utoipa::path(put, path = "/sets/{set}/adjustments/{user}/{problem}",
    params(("set" = String, Path), ("user" = String, Path), ("problem" = String, Path)),
    security(("token" = [])), request_body = NewAdjustment, responses((status = 204)))]
async fn adjust(
    site: App,
    Admin(admin): Admin,
    Path((set, user, problem)): Path<(String, String, String)>,
    new: Body<NewAdjustment>,
) -> Result<StatusCode> {
    let set = site.set(&set, Some(&admin))?;
    site.adjust(&admin, &set, [&user, &problem], new.points, [&new.reason, &new.comment]).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The pairs of users whose programs are alike, the closest first
#[utoipa::path(get, path = "/problems/{problem}/similar", params(("problem" = String, Path)), security(("token" = [])),
    responses((status = 200, body = [SimilarPair])))]
async fn similar(site: App, Admin(admin): Admin, listed: Listed) -> Result<Json<Vec<SimilarPair>>> {
    let found = site.similar(&admin, &listed, None).await?;
    let pairs = found.pairs.iter().map(|pair| {
        let [first, second] = found.programs_of(pair);
        let (submissions, similarity) = ([first.id, second.id], pair.similarity);
        SimilarPair {
            first: first.user_name.clone(),
            second: second.user_name.clone(),
            similarity,
            submissions,
        }
    });
    Ok(Json(pairs.collect()))
}
