//! Signing in and out, registering, and one's own account.

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::show::{Markup, Words};
use super::{Frame, Pager, render_form, sentence_of};
use crate::model::{Result, SiteError, StoredToken, User};
use crate::services::{Registration, Site};
use crate::system::secrets;
use crate::web::visitor::Visitor;
use crate::web::{App, Reply};

/// What the list of tokens calls a browser's session.
pub(super) const BROWSER: &str = "Browser";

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
    match site.sign_in(frame.peer.address, &entry.name, &entry.password, BROWSER).await {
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
    if let (Some(user), Some(token)) = (&visitor.user, &visitor.token) {
        site.sign_out(user, token).await?;
    }
    // Browsers heed this only over HTTPS and on loopback, so `privacy.js` clears the storage too.
    let clear = [("clear-site-data", r#""storage""#)];
    Ok((visitor.peer.session(None), clear, Redirect::to("/")).into_response())
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    frame: Frame,
    name: String,
    news: News,
    error: Option<String>,
    tokens: Vec<StoredToken>,
    /// Of the token that this request came with.
    own_hash: String,
    pager: Pager,
}

enum News {
    None,
    PasswordChanged,
    TokenMade(String),
    TokenRevoked,
}

#[derive(Deserialize)]
pub struct Notice {
    changed: Option<String>,
    revoked: Option<String>,
    page: Option<u32>,
}

async fn account_page(
    site: &Site,
    user: User,
    visitor: Visitor,
    frame: Frame,
    page: Option<u32>,
    outcome: Result<News>,
) -> Reply {
    let (slice, frame) = (Pager::slice(page), frame.at("/account"));
    let mut tokens = site.tokens(&user, slice).await?;
    let pager = Pager::around(&frame, slice, &mut tokens);
    let own_hash = secrets::hash_token(&visitor.token.unwrap_or_default());
    let refusal = outcome.as_ref().err().cloned();
    let (news, error) = (outcome.unwrap_or(News::None), refusal.as_ref().map(sentence_of));
    render_form(
        &AccountPage { frame, name: user.name, news, error, tokens, own_hash, pager },
        refusal,
    )
}

pub async fn account(
    site: App,
    user: User,
    visitor: Visitor,
    frame: Frame,
    notice: Query<Notice>,
) -> Reply {
    let news = match (&notice.changed, &notice.revoked) {
        (Some(_), _) => News::PasswordChanged,
        (_, Some(_)) => News::TokenRevoked,
        _ => News::None,
    };
    account_page(&site, user, visitor, frame, notice.page, Ok(news)).await
}

#[derive(Deserialize)]
pub struct PasswordChange {
    current: String,
    new: String,
}

pub async fn change_password(
    site: App,
    user: User,
    visitor: Visitor,
    frame: Frame,
    change: Form<PasswordChange>,
) -> Reply {
    match site
        .change_password(frame.peer.address, &user, &change.current, &change.new, BROWSER)
        .await
    {
        Ok(token) => {
            Ok((frame.peer.session(Some(token)), Redirect::to("/account?changed")).into_response())
        }
        Err(refusal) => account_page(&site, user, visitor, frame, None, Err(refusal)).await,
    }
}

#[derive(Deserialize)]
pub struct NewToken {
    label: String,
}

pub async fn make_token(
    site: App,
    user: User,
    visitor: Visitor,
    frame: Frame,
    new: Form<NewToken>,
) -> Reply {
    let held = visitor.token.as_deref().unwrap_or_default();
    let made = site.make_token(frame.peer.address, &user, held, &new.label).await;
    account_page(&site, user, visitor, frame, None, made.map(News::TokenMade)).await
}

#[derive(Deserialize)]
pub struct Revocation {
    hash: String,
}

pub async fn revoke_token(site: App, user: User, token: Form<Revocation>) -> Result<Redirect> {
    site.revoke_token(&user, &token.hash).await.map(|()| Redirect::to("/account?revoked"))
}
