//! What the Contest API tells.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::IntoResponse;
use serde_json::Value;

use super::{Caller, Seated};
use crate::model::{NotFound, Result, SiteError, SubmissionId, invalid};
use crate::services::contests::clics::contest_object;
use crate::web::{App, Reply, download, download_body, file_body};

pub async fn contests(site: App, caller: Caller) -> Json<Vec<Value>> {
    Json(site.seats(caller.user.as_ref()).iter().map(contest_object).collect())
}

pub async fn contest(Seated(seat): Seated) -> Json<Value> {
    Json(contest_object(&seat))
}

pub(super) fn unknown(kind: &str) -> SiteError {
    NotFound.because(format!("there is no such endpoint under `{kind}`; `access` lists them"))
}

/// A collection can be filtered by its objects' ids of others. An empty value stands for null.
pub async fn endpoint(
    site: App,
    Seated(seat): Seated,
    Path((_, kind)): Path<(String, String)>,
    Query(query): Query<Vec<(String, String)>>,
) -> Reply {
    let objects = site.objects(&seat).await?;
    let value = match &*kind {
        "access" => objects.access(),
        "account" => objects
            .account()
            .ok_or_else(|| NotFound.because("you are not signed in, and so have no account"))?,
        "state" => objects.contest_state(),
        "scoreboard" => objects
            .scoreboard(query.iter().find(|(key, _)| key == "group_id").map(|(_, id)| &**id))?,
        _ => {
            let mut all = objects.collection(&kind).ok_or_else(|| unknown(&kind))?;
            for (field, id) in query.iter().filter(|(field, _)| field.ends_with("_id")) {
                all.retain(|object| object[field].as_str().unwrap_or_default() == id);
            }
            all.into()
        }
    };
    Ok(Json(value).into_response())
}

pub async fn element(
    site: App,
    Seated(seat): Seated,
    Path((_, kind, id)): Path<(String, String, String)>,
) -> Result<Json<Value>> {
    let all = site.objects(&seat).await?.collection(&kind).ok_or_else(|| unknown(&kind))?;
    all.into_iter()
        .find(|object| object["id"] == id)
        .map(Json)
        .ok_or_else(|| NotFound.because(format!("`{id}` is not among the {kind}")))
}

pub async fn files(
    site: App,
    Seated(seat): Seated,
    Path((_, kind, id)): Path<(String, String, String)>,
) -> Reply {
    if kind != "submissions" {
        return Err(unknown(&kind));
    }
    let id = id.parse().map_err(|_| invalid("the id in this address is not a number"))?;
    Ok(download("files.zip", site.entry_files(&seat, SubmissionId(id)).await?))
}

pub async fn package(site: App, Seated(seat): Seated) -> Reply {
    let juror = seat.juror()?;
    Ok(download_body(
        &format!("{}.zip", juror.contest.id),
        file_body(site.contest_package(&juror).await?),
    ))
}
