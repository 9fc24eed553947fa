//! The administrators' pages. A layer over all of these routes turns everyone else away.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query, State};
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Words};
use super::upload::Upload;
use super::{Frame, Pager, render, render_form};
use crate::catalog::Shelf;
use crate::site::Site;
use crate::site::accounts::Admission;
use crate::site::overview::QueueState;
use crate::store::rejudges::{Change, Rejudge, Unjudged};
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
    unjudged: Vec<Unjudged>,
}

pub async fn overview(State(site): App, frame: Frame) -> Result<Response> {
    render(&OverviewPage {
        frame,
        shelf: site.catalog.shelf(),
        rejudges: site.database.rejudges(None).await?,
        unjudged: site.database.unjudged().await?,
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
    /// Present after the registration has been set.
    saved: Option<String>,
}

#[derive(Template)]
#[template(path = "admin/users.html")]
struct UsersPage {
    frame: Frame,
    search: String,
    users: Vec<User>,
    pager: Pager,
    admission: Admission,
    is_saved: bool,
    /// Why a class list was refused.
    error: Option<String>,
}

pub async fn users(
    State(site): App,
    frame: Frame,
    Query(search): Query<Search>,
) -> Result<Response> {
    users_page(&site, frame, search, None).await
}

async fn users_page(
    site: &Site,
    frame: Frame,
    Search { search, page, saved }: Search,
    failure: Option<Failure>,
) -> Result<Response> {
    let slice = Pager::slice(page);
    let mut users = site.database.users(&search, slice).await?;
    let (pager, admission) =
        (Pager::around(&frame, slice, &mut users), site.accounts.admission().await?);
    // It starts with the file's name, which takes no capital.
    let error = failure.as_ref().map(|failure| failure.public_message().to_owned());
    let is_saved = saved.is_some();
    render_form(&UsersPage { frame, search, users, pager, admission, is_saved, error }, failure)
}

pub async fn set_registration(State(site): App, Form(wanted): Form<Admission>) -> Result<Redirect> {
    site.accounts.set_registration(wanted.registration, wanted.code.as_deref()).await?;
    Ok(Redirect::to("/admin/users?saved"))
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

pub async fn import_class(State(site): App, frame: Frame, upload: Upload) -> Result<Response> {
    let (name, bytes) = upload.file.ok_or_else(|| Failure::invalid("choose a CSV file first"))?;
    match site.accounts.import(&bytes, name.as_ref()).await {
        Ok(people) => Ok((UNSTORED, render(&ImportedPage { frame, people })?).into_response()),
        Err(failure) => {
            // The pager's links must lead to the list, not to this form's address.
            let frame = Frame { uri: Uri::from_static("/admin/users"), ..frame };
            users_page(&site, frame, Search::default(), Some(failure)).await
        }
    }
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
    shelf: Arc<Shelf>,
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
        shelf: site.catalog.shelf(),
    })
}
