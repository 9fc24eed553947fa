//! The administrators' pages for accounts. A layer over all of these routes turns everyone else away.

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::accounts::BROWSER;
use super::show::{Markup, Words};
use super::{Frame, Pager, render, render_form, sentence_of};
use crate::model::{Result, SiteError, User, UserChange, folded, invalid};
use crate::services::{Admission, Registration, Site};
use crate::system::secrets;
use crate::web::{App, Name, Reply};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    search: String,
    page: Option<u32>,
    /// Present after the registration has been set.
    saved: Option<String>,
    /// Present after an account has been deleted.
    deleted: Option<String>,
}

#[derive(Template)]
#[template(path = "admin/users.html")]
struct UsersPage {
    frame: Frame,
    query: Search,
    users: Vec<User>,
    pager: Pager,
    admission: Admission,
    error: Option<String>,
}

pub async fn users(site: App, frame: Frame, Query(query): Query<Search>) -> Reply {
    users_page(&site, frame, query, None).await
}

/// The list again, with why one of its forms was refused.
pub(super) async fn refused(site: &Site, frame: Frame, refusal: SiteError, words: String) -> Reply {
    users_page(site, frame.at("/admin/users"), Search::default(), Some((refusal, words))).await
}

async fn users_page(
    site: &Site,
    frame: Frame,
    query: Search,
    refusal: Option<(SiteError, String)>,
) -> Reply {
    let slice = Pager::slice(query.page);
    let mut users = site.accounts.search(&query.search, slice).await?;
    let (pager, admission) =
        (Pager::around(&frame, slice, &mut users), site.accounts.admission().await?);
    let (refusal, error) = refusal.unzip();
    render_form(&UsersPage { frame, query, users, pager, admission, error }, refusal)
}

pub async fn set_registration(site: App, Form(wanted): Form<Admission>) -> Result<Redirect> {
    site.accounts.set_registration(wanted).await?;
    Ok(Redirect::to("/admin/users?saved"))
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

pub async fn add(site: App, frame: Frame, new: Form<Named>) -> Reply {
    let password = secrets::new_password();
    match site.accounts.add(&new.name, &password, false).await {
        Ok(user) => render(&PasswordPage { frame, name: user.name, password }),
        Err(refusal) => refused(&site, frame, refusal.clone(), sentence_of(&refusal)).await,
    }
}

pub async fn reset_password(site: App, frame: Frame, named: Form<Named>) -> Reply {
    let name = site.accounts.named(&named.name).await?.name;
    let password = site.accounts.reset_password(&name).await?;
    // Without a session, a second click would lose administrators their own new password.
    let session = match frame.is_own(&name) {
        true => Some(
            frame
                .peer
                .session(Some(site.sign_in(frame.peer.address, &name, &password, BROWSER).await?)),
        ),
        false => None,
    };
    Ok((session, render(&PasswordPage { frame, name, password })?).into_response())
}

#[derive(Template)]
#[template(path = "admin/user.html")]
struct UserPage {
    frame: Frame,
    user: User,
    /// What the form for the details shows, which after a refusal is what was typed.
    shown: User,
    notice: Notice,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Notice {
    saved: Option<String>,
    merged: Option<String>,
}

pub async fn one(site: App, frame: Frame, name: Name, Query(notice): Query<Notice>) -> Reply {
    let user = site.accounts.named(&name).await?;
    render(&UserPage { frame, shown: user.clone(), user, notice, error: None })
}

/// Goes on to the address, or shows the user's page with the refusal.
fn conclude(frame: Frame, user: User, typed: &UserChange, onward: Result<String>) -> Reply {
    match onward {
        Ok(address) => Ok(Redirect::to(&address).into_response()),
        Err(refusal) => {
            let (shown, error) = (typed.applied_to(&user), Some(sentence_of(&refusal)));
            render_form(
                &UserPage { frame, user, shown, notice: Notice::default(), error },
                Some(refusal),
            )
        }
    }
}

fn address_of(user: &User) -> String {
    format!("/admin/users/{}", user.name.escaped())
}

async fn change(site: &Site, frame: Frame, name: &str, change: UserChange) -> Reply {
    let user = site.accounts.named(name).await?;
    let changed = site.accounts.change(&user, change.clone()).await;
    let is_own = frame.is_own(&user.name);
    let onward = |new: User| {
        if is_own && !new.runs_site() { "/".to_owned() } else { address_of(&new) + "?saved" }
    };
    conclude(frame, user, &change, changed.map(onward))
}

#[derive(Deserialize)]
pub struct Details {
    name: String,
    full_name: Option<String>,
    student_id: Option<String>,
    email: Option<String>,
    groups: Option<String>,
    /// A browser leaves out a box that is not ticked.
    #[serde(default)]
    is_listed: bool,
}

pub async fn correct(
    site: App,
    frame: Frame,
    old_name: Name,
    Form(details): Form<Details>,
) -> Reply {
    let Details { name, full_name, student_id, email, groups, is_listed } = details;
    let groups = groups.map(|groups| groups.lines().map(str::to_owned).collect());
    let details = UserChange {
        name: Some(name),
        full_name,
        student_id,
        email,
        groups,
        is_listed: Some(is_listed),
        ..UserChange::default()
    };
    change(&site, frame, &old_name, details).await
}

#[derive(Deserialize)]
pub struct Rights {
    is_admin: Option<bool>,
    is_disabled: Option<bool>,
}

pub async fn set_rights(
    site: App,
    frame: Frame,
    name: Name,
    Form(Rights { is_admin, is_disabled }): Form<Rights>,
) -> Reply {
    change(&site, frame, &name, UserChange { is_admin, is_disabled, ..UserChange::default() }).await
}

pub async fn merge(site: App, frame: Frame, name: Name, into: Form<Named>) -> Reply {
    let user = site.accounts.named(&name).await?;
    let merged =
        async { site.accounts.merge(&user, &site.accounts.named(&into.name).await?).await }.await;
    conclude(
        frame,
        user,
        &UserChange::default(),
        merged.map(|merged| address_of(&merged) + "?merged"),
    )
}

pub async fn delete(site: App, frame: Frame, name: Name, typed: Form<Named>) -> Reply {
    let user = site.accounts.named(&name).await?;
    let deleted = match folded(&typed.name) == folded(&user.name) {
        true => site.accounts.delete(&user).await,
        false => Err(invalid(format!("nothing was deleted; type `{}` to confirm it", user.name))),
    };
    conclude(
        frame,
        user,
        &UserChange::default(),
        deleted.map(|()| "/admin/users?deleted".to_owned()),
    )
}
