//! Programs and their results.

mod events;

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use gridjudge_grading::{SentFile, SentWork};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::paging::{PageQuery, Paging};
use super::{Body, Routes};
use crate::model::{Filter, NewProgram, Result, SubmissionId, Summary, User, invalid, links};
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
        .routes(routes!(file))
        .merge(events::routes())
}

#[derive(Deserialize, ToSchema)]
struct Program {
    /// With `files` it is optional.
    language: Option<String>,
    /// The program as text, of up to 1 MiB.
    source: Option<String>,
    /// The name of the file that held `source`, by which a harness may import it.
    file_name: Option<String>,
    /// In place of `source`: up to 1,000 files of 2 MiB in all, each with `name` and `base64`.
    #[schema(value_type = Option<Vec<Object>>)]
    files: Option<Vec<SentFile>>,
    /// The name of the folder that held `files`, if the program imports it as a package.
    folder: Option<String>,
}

impl Program {
    fn sent(&mut self) -> Result<NewProgram<'_>> {
        let Self { language, source, file_name, files, folder } = self;
        match (source.as_deref(), files.take()) {
            (Some(source), None) => Ok(NewProgram::Text {
                language: language.as_deref(),
                source,
                file_name: file_name.as_deref(),
            }),
            (None, Some(files)) => Ok(NewProgram::Files(SentWork {
                language: language.take(),
                folder: folder.take(),
                files,
            })),
            _ => Err(invalid("send either `source` or `files`")),
        }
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

/// Submit a program, or the answers to a problem that takes those
#[utoipa::path(post, path = "/problems/{problem}/submissions", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Program, responses((status = 202, description = "It is on disk", body = Receipt)))]
async fn submit(site: App, user: User, problem: Name, Body(mut program): Body<Program>) -> Reply {
    site.submit(&user, &problem, program.sent()?, None).await.map(receipt)
}

/// Run a program on one's own input; the result is read as a submission's, and kept for an hour
#[utoipa::path(post, path = "/problems/{problem}/runs", params(("problem" = String, Path)), security(("token" = [])),
    request_body = Trial, responses((status = 202, body = Receipt)))]
async fn run(site: App, user: User, problem: Name, trial: Body<Trial>) -> Reply {
    let Trial { mut program, input } = trial.0;
    site.submit(&user, &problem, program.sent()?, Some(&input)).await.map(receipt)
}

/// One's own submissions, the newest first
#[utoipa::path(get, path = "/submissions", params(Selection, PageQuery), security(("token" = [])),
    responses((status = 200, body = [Summary])))]
async fn submissions(site: App, user: User, selection: Query<Selection>, paging: Paging) -> Reply {
    let Selection { problem, user: named, before } = &*selection;
    let filter = Filter { problem: problem.as_deref(), before: *before, ..Filter::default() };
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
    site.submission(&user, id, patience).await.map(Json)
}

/// One of a submission's files, as it was sent; write the `/` of its name as `%2F`
#[utoipa::path(get, path = "/submissions/{id}/files/{file}", params(("id" = i64, Path), ("file" = String, Path)),
    security(("token" = [])), responses((status = 200, body = String, content_type = "application/octet-stream")))]
async fn file(site: App, user: User, Path((id, name)): Path<(SubmissionId, String)>) -> Reply {
    let SentFile { name, bytes } = site.submitted_file(&user, id, &name).await?;
    // Under its own type, a user's script or page could run as part of the site.
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename*=UTF-8''{}", links::escaped(&name)),
        ),
    ];
    Ok((headers, bytes).into_response())
}
