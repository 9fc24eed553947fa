//! Programs and their results.

use std::time::Duration;

use axum::Json;
use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::{Body, Routes};
use crate::model::{Filter, NewProgram, Result, SubmissionId, Summary, User};
use crate::services::SubmissionView;
use crate::web::visitor::Id;
use crate::web::{App, Name, Reply};

const MAX_WAIT: u64 = 30;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(submit))
        .routes(routes!(run))
        .routes(routes!(submissions))
        .routes(routes!(submission))
}

#[derive(Deserialize, ToSchema)]
struct Program {
    language: String,
    /// Up to 1 MiB.
    source: String,
    /// The name of the file that held it, by which a harness may import it.
    file_name: Option<String>,
}

impl Program {
    fn sent(&self) -> NewProgram<'_> {
        let (language, source, file_name) =
            (&self.language, &self.source, self.file_name.as_deref());
        NewProgram { language, source, file_name }
    }
}

#[derive(Deserialize, ToSchema)]
struct Trial {
    #[serde(flatten)]
    program: Program,
    input: String,
}

#[derive(Serialize, ToSchema)]
struct Receipt {
    id: SubmissionId,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Selection {
    problem: Option<String>,
    /// For administrators, who otherwise get everyone's.
    user: Option<String>,
    /// Only those with a lower id.
    before: Option<SubmissionId>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Patience {
    /// Answer once it is done, or after this many seconds; 30 at most.
    wait: Option<u64>,
}

fn receipt(id: SubmissionId) -> Response {
    let location = [(header::LOCATION, format!("/api/v1/submissions/{id}"))];
    (StatusCode::ACCEPTED, location, Json(Receipt { id })).into_response()
}

/// Submit a program
#[utoipa::path(post, path = "/problems/{problem}/submissions", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Program, responses((status = 202, description = "It is on disk", body = Receipt)))]
async fn submit(site: App, user: User, problem: Name, program: Body<Program>) -> Reply {
    site.submit(&user, &problem, program.sent(), None).await.map(receipt)
}

/// Run a program on one's own input; the result is read as a submission's, and kept for an hour
#[utoipa::path(post, path = "/problems/{problem}/runs", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Trial, responses((status = 202, body = Receipt)))]
async fn run(site: App, user: User, problem: Name, trial: Body<Trial>) -> Reply {
    let Trial { program, input } = trial.0;
    site.submit(&user, &problem, program.sent(), Some(&input)).await.map(receipt)
}

/// One's own submissions, the newest first
#[utoipa::path(get, path = "/submissions", params(Selection, PageQuery), security(("token" = [])),
    responses((status = 200, body = [Summary])))]
async fn submissions(site: App, user: User, selection: Query<Selection>, paging: Paging) -> Reply {
    let Selection { problem, user: named, before } = &*selection;
    let filter = Filter { problem: problem.as_deref(), before: *before, user_id: None };
    let rows = site.submissions(&user, named.as_deref(), filter, paging.slice()).await?;
    Ok(paging.reply_before(rows, |summary| summary.id))
}

/// A submission and its result, for its author and for administrators
#[utoipa::path(get, path = "/submissions/{id}", params(("id" = i64, Path), Patience), security(("token" = [])),
    responses((status = 200, body = SubmissionView)))]
async fn submission(
    site: App,
    user: User,
    Id(id): Id<SubmissionId>,
    patience: Query<Patience>,
) -> Result<Json<SubmissionView>> {
    let patience = Duration::from_secs(patience.wait.unwrap_or(0).min(MAX_WAIT));
    site.submission(&user, id, patience, |_| false).await.map(Json)
}
