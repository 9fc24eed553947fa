//! The administrators' pages for accounts. A layer over all of these routes turns everyone else away.

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::show::{Count, Markup, Words};
use super::upload::Upload;
use super::{Frame, Pager, render, render_form};
use crate::model::{Result, SiteError, User, invalid};
use crate::services::{Admission, Enrolled, Enrolment, Registration, Site};
use crate::web::{App, Reply};

/// For a page that shows passwords.
const UNSTORED: [(header::HeaderName, &str); 1] = [(header::CACHE_CONTROL, "no-store")];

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
    error: Option<String>,
}

pub async fn users(site: App, frame: Frame, Query(search): Query<Search>) -> Reply {
    users_page(&site, frame, search, None).await
}

async fn users_page(
    site: &Site,
    frame: Frame,
    Search { search, page, saved }: Search,
    refusal: Option<SiteError>,
) -> Reply {
    let slice = Pager::slice(page);
    let mut users = site.accounts.search(&search, slice).await?;
    let (pager, admission) =
        (Pager::around(&frame, slice, &mut users), site.accounts.admission().await?);
    // It starts with the file's name, which takes no capital.
    let error = refusal.as_ref().map(|refusal| refusal.public_message().to_owned());
    let is_saved = saved.is_some();
    render_form(&UsersPage { frame, search, users, pager, admission, is_saved, error }, refusal)
}

pub async fn set_registration(site: App, Form(wanted): Form<Admission>) -> Result<Redirect> {
    site.accounts.set_registration(wanted).await?;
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

pub async fn import_class(site: App, frame: Frame, upload: Upload) -> Reply {
    let (name, bytes) = upload.file.ok_or_else(|| invalid("choose a CSV file first"))?;
    match site.accounts.import(&bytes, name.as_ref()).await {
        Ok(people) => Ok((UNSTORED, render(&ImportedPage { frame, people })?).into_response()),
        Err(refusal) => {
            // The pager's links must lead to the list, not to this form's address.
            let frame = Frame { uri: Uri::from_static("/admin/users"), ..frame };
            users_page(&site, frame, Search::default(), Some(refusal)).await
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
    site: App,
    frame: Frame,
    Form(Named { name }): Form<Named>,
) -> Result<impl IntoResponse> {
    let password = site.accounts.reset_password(&name).await?;
    Ok((UNSTORED, render(&PasswordPage { frame, name, password })?))
}
