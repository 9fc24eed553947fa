//! The administrators' pages. A layer over all of these routes turns everyone else away.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Words};
use super::upload::Upload;
use super::{Frame, Pager, render};
use crate::catalog::Shelf;
use crate::site::accounts::Admission;
use crate::site::overview::QueueState;
use crate::store::rejudges::{Change, Rejudge};
use crate::web::App;
use crate::web::visitor::Admin;
use crate::{Enrolled, Enrolment, Failure, Registration, Result, User};

/// For a page that shows passwords.
const UNSTORED: [(header::HeaderName, &str); 1] = [(header::CACHE_CONTROL, "no-store")];

#[derive(Template)]
#[template(path = "admin/overview.html")]
struct OverviewPage {
    frame: Frame,
    shelf: Arc<Shelf>,
    rejudges: Vec<Rejudge>,
}

pub async fn overview(State(site): App, frame: Frame) -> Result<Response> {
    render(&OverviewPage {
        frame,
        shelf: site.catalog.shelf(),
        rejudges: site.database.rejudges(None).await?,
    })
}

#[derive(Template)]
#[template(path = "admin/queue.html")]
struct QueuePage {
    frame: Frame,
    queue: QueueState,
}

impl QueuePage {
    fn has_judge_for(&self, language: &String) -> bool {
        self.queue.workers.iter().any(|worker| worker.presence.languages.contains(language))
    }
}

pub async fn queue(State(site): App, frame: Frame) -> Result<Response> {
    render(&QueuePage { frame, queue: site.queue_state().await? })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    search: String,
    page: Option<u32>,
}

#[derive(Template)]
#[template(path = "admin/users.html")]
struct UsersPage {
    frame: Frame,
    search: String,
    users: Vec<User>,
    pager: Pager,
    admission: Admission,
}

pub async fn users(
    State(site): App,
    frame: Frame,
    Query(Search { search, page }): Query<Search>,
) -> Result<Response> {
    let slice = Pager::slice(page);
    let mut users = site.database.users(&search, slice).await?;
    let (pager, admission) =
        (Pager::around(&frame, slice, &mut users), site.accounts.admission().await?);
    render(&UsersPage { frame, search, users, pager, admission })
}

pub async fn set_registration(State(site): App, Form(wanted): Form<Admission>) -> Result<Redirect> {
    site.accounts.set_registration(wanted.registration, wanted.code.as_deref()).await?;
    Ok(Redirect::to("/admin/users"))
}

#[derive(Template)]
#[template(path = "admin/imported.html")]
struct ImportedPage {
    frame: Frame,
    people: Vec<Enrolled>,
}

impl ImportedPage {
    fn count(&self, status: Enrolment) -> usize {
        self.people.iter().filter(|person| person.status == status).count()
    }

    /// The passwords are stored nowhere, so the link itself holds the file.
    fn download_url(&self) -> String {
        format!("data:text/csv;charset=utf-8,{}", Enrolled::spreadsheet(&self.people).escaped())
    }
}

pub async fn import_class(
    State(site): App,
    frame: Frame,
    upload: Upload,
) -> Result<impl IntoResponse> {
    let (name, bytes) = upload.file.ok_or_else(|| Failure::invalid("choose a CSV file first"))?;
    let people = site.accounts.import(&bytes, name.as_ref()).await?;
    Ok((UNSTORED, render(&ImportedPage { frame, people })?))
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

#[derive(Template)]
#[template(path = "admin/password.html")]
struct PasswordPage {
    frame: Frame,
    name: String,
    password: String,
}

pub async fn reset_password(
    State(site): App,
    frame: Frame,
    Form(Named { name }): Form<Named>,
) -> Result<impl IntoResponse> {
    let password = site.accounts.reset_password(&name).await?;
    Ok((UNSTORED, render(&PasswordPage { frame, name, password })?))
}

pub async fn start_rejudge(
    State(site): App,
    Admin(admin): Admin,
    Form(Named { name }): Form<Named>,
) -> Result<Redirect> {
    Ok(Redirect::to(&format!("/admin/rejudges/{}", site.rejudge(&admin, &name).await?)))
}

#[derive(Template)]
#[template(path = "admin/rejudge.html")]
struct RejudgePage {
    frame: Frame,
    rejudge: Rejudge,
    changes: Vec<Change>,
    pager: Pager,
}

pub async fn rejudge(
    State(site): App,
    frame: Frame,
    Path(id): Path<i64>,
    Query(query): Query<Search>,
) -> Result<Response> {
    let (rejudge, slice) = (site.database.rejudge(id).await?, Pager::slice(query.page));
    let mut changes = site.database.changes(id, slice).await?;
    render(&RejudgePage {
        pager: Pager::around(&frame, slice, &mut changes),
        frame,
        rejudge,
        changes,
    })
}
