//! Signing in and out, registering, and one's own account.

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::show::Words;
use super::{Frame, render, render_form, render_refused, sentence_of};
use crate::model::{SiteError, User};
use crate::services::{Registration, Site};
use crate::web::visitor::Visitor;
use crate::web::{App, Reply};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    name: String,
    password: String,
    code: String,
    next: String,
}

impl Entry {
    /// Only a path on this site is followed.
    fn onward(&self) -> Redirect {
        let is_plain = self.next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        let is_here = self.next.starts_with('/') && !self.next.starts_with("//");
        Redirect::to(if is_plain && is_here { &self.next } else { "/" })
    }
}

#[derive(Template)]
#[template(path = "entry.html")]
struct EntryPage {
    frame: Frame,
    is_new: bool,
    registration: Registration,
    entry: Entry,
    error: Option<String>,
}

async fn entry_page(
    site: &Site,
    frame: Frame,
    entry: Entry,
    is_new: bool,
    refusal: Option<SiteError>,
) -> Reply {
    let registration = site.accounts.admission().await?.registration;
    let error = refusal.as_ref().map(sentence_of);
    let page = EntryPage { frame, is_new, registration, entry, error };
    render_form(&page, refusal)
}

pub async fn login_form(site: App, frame: Frame, entry: Query<Entry>) -> Reply {
    entry_page(&site, frame, entry.0, false, None).await
}

pub async fn registration_form(site: App, frame: Frame, entry: Query<Entry>) -> Reply {
    entry_page(&site, frame, entry.0, true, None).await
}

pub async fn log_in(site: App, frame: Frame, Form(entry): Form<Entry>) -> Reply {
    match site.sign_in(frame.peer.address, &entry.name, &entry.password).await {
        Ok(token) => Ok((frame.peer.session(Some(token)), entry.onward()).into_response()),
        Err(refusal) => entry_page(&site, frame, entry, false, Some(refusal)).await,
    }
}

pub async fn register(site: App, frame: Frame, Form(entry): Form<Entry>) -> Reply {
    match site.register(frame.peer.address, &entry.name, &entry.password, Some(&entry.code)).await {
        Ok(_) => log_in(site, frame, Form(entry)).await,
        Err(refusal) => entry_page(&site, frame, entry, true, Some(refusal)).await,
    }
}

pub async fn log_out(site: App, visitor: Visitor) -> Reply {
    if let Some(token) = &visitor.token {
        site.sign_out(token).await?;
    }
    Ok((visitor.peer.session(None), Redirect::to("/")).into_response())
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    frame: Frame,
    name: String,
    error: Option<String>,
    is_changed: bool,
}

#[derive(Deserialize)]
pub struct Notice {
    changed: Option<String>,
}

#[derive(Deserialize)]
pub struct PasswordChange {
    current: String,
    new: String,
}

pub async fn account(user: User, frame: Frame, notice: Query<Notice>) -> Reply {
    let is_changed = notice.changed.is_some();
    render(&AccountPage { frame, name: user.name, error: None, is_changed })
}

pub async fn change_password(
    site: App,
    user: User,
    frame: Frame,
    change: Form<PasswordChange>,
) -> Reply {
    let refusal =
        match site.change_password(frame.peer.address, &user, &change.current, &change.new).await {
            Ok(token) => {
                return Ok((frame.peer.session(Some(token)), Redirect::to("/account?changed"))
                    .into_response());
            }
            Err(refusal) => refusal,
        };
    let error = Some(sentence_of(&refusal));
    render_refused(&AccountPage { frame, name: user.name, error, is_changed: false }, refusal)
}
