//! The pages, which are rendered here and work without scripts, but for the games.
//! The templates escape every value that is not marked `safe`.

mod accounts;
mod admin;
mod challenge;
mod class_list;
mod contests;
mod gradebook;
mod grades;
mod leaderboards;
mod play;
mod problems;
mod show;
mod similar;
mod submissions;
mod submit;
mod upload;
mod users;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{FromRequestParts, OriginalUri, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::middleware::{Next, from_extractor};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{MethodRouter, get, post};

use self::show::{Count, Points, Words};
use super::visitor::{Admin, Peer, Visitor};
use super::{App, Reply, once, with_query};
use crate::model::{
    Moment, NotFound, Result, SignedOut, SiteError, Slice, User, internal, invalid, links,
};
use crate::services::contests::Seat;
use crate::services::{HostedSet, Listed, Registration, Site};

const PAGE_ROWS: i64 = 50;

macro_rules! pages {
    ($($method:ident $path:literal => $handler:expr,)*) => {
        /// Each page's method, in lower case, and its path.
        pub const PAGES: &[(&str, &str)] = &[$((stringify!($method), $path)),*];

        fn handlers() -> Vec<MethodRouter<Arc<Site>>> {
            vec![$($method($handler)),*]
        }
    };
}

pages! {
    get "/" => problems::list,
    get "/help" => problems::help,
    get "/problems" => async || Redirect::to("/"),
    get "/problems/{problem}" => problems::statement,
    get "/problems/{problem}/files/{*name}" => problems::file,
    get "/problems/{problem}/submit" => submit::form,
    post "/problems/{problem}/submit" => submit::send,
    get "/problems/{problem}/challenge" => challenge::form,
    post "/problems/{problem}/challenge" => challenge::answer,
    get "/problems/{problem}/challenge/input" => challenge::input,
    get "/problems/{problem}/play" => play::boards,
    get "/problems/{problem}/play/{*case}" => play::game,
    get "/problems/{problem}/leaderboard" => leaderboards::of_problem,
    get "/leaderboard" => leaderboards::of_set,
    get "/submissions" => submissions::list,
    get "/submissions/{id}" => submissions::one,
    get "/submissions/{id}/result" => submissions::result,
    get "/team/submission/{id}" => submissions::from_client,
    get "/contests/{contest}" => contests::home::page,
    post "/contests/{contest}/team" => contests::home::enter_team,
    post "/contests/{contest}/clarifications" => contests::home::clarify,
    post "/contests/{contest}/virtual" => contests::home::start_virtual_run,
    get "/contests/{contest}/statements" => contests::home::statements,
    get "/contests/{contest}/samples.zip" => contests::home::samples,
    get "/contests/{contest}/scoreboard" => contests::scoreboard::page,
    get "/contests/{contest}/live" => contests::live::events,
    get "/contests/{contest}/jury" => contests::jury::overview,
    post "/contests/{contest}/jury/times" => contests::jury::retime,
    get "/contests/{contest}/jury/balloons" => contests::jury::balloons,
    post "/contests/{contest}/jury/balloons" => contests::jury::give_balloon,
    get "/contests/{contest}/jury/submissions" => contests::rulings::submissions,
    post "/contests/{contest}/jury/rulings" => contests::rulings::rule,
    post "/contests/{contest}/jury/rejudges" => contests::rulings::start_trial,
    get "/contests/{contest}/jury/rejudges/{id}" => contests::rulings::trial,
    post "/contests/{contest}/jury/rejudges/{id}" => contests::rulings::settle_trial,
    get "/contests/{contest}/jury/teams" => contests::teams::page,
    post "/contests/{contest}/jury/teams" => contests::teams::import,
    post "/contests/{contest}/jury/members" => contests::teams::change_member,
    post "/contests/{contest}/jury/slips" => contests::teams::slips,
    get "/contests/{contest}/jury/reveal" => contests::scoreboard::reveal,
    get "/contests/{contest}/jury/results.csv" => contests::scoreboard::results_csv,
    get "/contests/{contest}/jury/results.html" => contests::scoreboard::results_html,
    get "/login" => accounts::login_form,
    post "/login" => accounts::log_in,
    get "/register" => accounts::registration_form,
    post "/register" => accounts::register,
    post "/logout" => accounts::log_out,
    get "/account" => accounts::account,
    post "/account" => accounts::change_password,
    post "/account/tokens" => accounts::make_token,
    post "/account/revocations" => accounts::revoke_token,
    get "/admin" => admin::overview,
    get "/admin/queue" => admin::queue,
    get "/admin/problems/{problem}" => admin::problem,
    get "/admin/problems/{problem}/similar" => similar::pairs,
    get "/admin/sets/{set}" => grades::table,
    get "/admin/sets/{set}/people/{name}" => grades::person,
    post "/admin/sets/{set}/people/{name}" => grades::adjust,
    post "/admin/sets/{set}/extensions" => grades::extend,
    post "/admin/sets/{set}/gradebook" => gradebook::export,
    post "/admin/retirements" => admin::retire,
    post "/admin/successors" => admin::name_successor,
    post "/admin/dropped-rules" => admin::drop_rules,
    get "/admin/users" => users::users,
    post "/admin/users" => users::add,
    get "/admin/users/{name}" => users::one,
    post "/admin/users/{name}" => users::correct,
    post "/admin/users/{name}/rights" => users::set_rights,
    post "/admin/users/{name}/merge" => users::merge,
    post "/admin/users/{name}/delete" => users::delete,
    post "/admin/registration" => users::set_registration,
    post "/admin/class-list" => class_list::preview,
    post "/admin/class-list/accounts" => class_list::import,
    post "/admin/passwords" => users::reset_password,
    post "/admin/rejudges" => admin::start_rejudge,
    get "/admin/rejudges/{id}" => admin::rejudge,
}

pub fn routes() -> Router<Arc<Site>> {
    let (mut open, mut for_admins) = (Router::new(), Router::new());
    for ((_, path), handler) in PAGES.iter().zip(handlers()) {
        match path.starts_with("/admin") {
            true => for_admins = for_admins.route(path, handler),
            false => open = open.route(path, handler),
        }
    }
    let pages = open.merge(for_admins.route_layer(from_extractor::<Admin>()));
    pages.fallback(|| async { NotFound.because("there is no such page") })
}

/// What every page has around it.
pub struct Frame {
    site_title: String,
    user: Option<User>,
    uri: Uri,
    peer: Peer,
    /// The site's address as this browser knows it.
    origin: String,
    /// Whether to offer a guest to register.
    may_register: bool,
}

impl FromRequestParts<Arc<Site>> for Frame {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self> {
        let Ok(OriginalUri(uri)) = OriginalUri::from_request_parts(parts, site).await;
        let Visitor { user, peer, .. } = Visitor::from_request_parts(parts, site).await?;
        let host = parts.headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let scheme = if peer.is_https { "https" } else { "http" };
        let origin = format!("{scheme}://{}", host.unwrap_or("HOST"));
        // The page that says that the database has failed needs a frame too.
        let may_register = user.is_none()
            && site
                .accounts
                .admission()
                .await
                .is_ok_and(|admission| admission.registration != Registration::Closed);
        Ok(Self {
            site_title: site.catalog.listing().title.clone(),
            user,
            uri,
            peer,
            origin,
            may_register,
        })
    }
}

impl Frame {
    fn is_admin(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.is_admin)
    }

    /// What scripts store a user's drafts and games under. No other account has it, even under the
    /// same name or after a restore. It is empty for a guest.
    fn storage_key(&self) -> String {
        self.user
            .as_ref()
            .map(|user| format!("u{}-{}", user.id, user.created_at.0))
            .unwrap_or_default()
    }

    /// For a form's reply that shows another page, whose links must not lead to the form's address.
    fn at(self, path: &str) -> Self {
        Self { uri: path.parse().unwrap_or_default(), ..self }
    }

    fn is_shut_out(&self, listed: &Listed) -> bool {
        listed.is_closed_to(self.user.as_ref())
    }

    /// The viewer's own `due` and `closes`.
    fn times(&self, set: &HostedSet) -> [Option<Moment>; 2] {
        let own = set.deadline_for(self.user.as_ref());
        [own.due, own.closes].map(|time| time.map(Moment))
    }

    fn has_extension(&self, set: &HostedSet) -> bool {
        set.deadline_for(self.user.as_ref()) != set.rules.deadline()
    }

    /// What a program that is sent now would earn, if that is not all of its points.
    fn late_notice(&self, listed: &Listed) -> Option<String> {
        let rules = listed.rules_for(self.user.as_ref());
        if !rules.counts(listed.at.0) {
            let is_practice =
                rules.deadline.has_closed_by(listed.at.0) && !self.is_shut_out(listed);
            return is_practice.then(|| "This set has closed. What you send now is judged for practice, and changes no score.".to_owned());
        }
        let (days, worth) = (rules.deadline.days_late(listed.at.0), rules.worth.possible());
        let cost = match rules.penalty(days) {
            0.0 => ", which costs no points".to_owned(),
            percent => format!(
                ", and loses {percent}%: it earns at most {} of {}. Your best result after the penalty counts",
                rules.after_penalty(worth, days),
                worth.points()
            ),
        };
        (days > 0).then(|| format!("What you send now is {} late{cost}.", days.of("day")))
    }

    /// `None` for a set that is no contest.
    fn seat(&self, set: &Arc<HostedSet>) -> Option<Seat> {
        Seat::at(set, self.user.as_ref())
    }

    fn is_own(&self, name: &str) -> bool {
        self.user.as_ref().is_some_and(|user| user.name == name)
    }

    /// The value of `aria-current` for a link to this part of the site.
    fn current(&self, start: &str) -> &'static str {
        let path = self.uri.path();
        let is_current = path.starts_with(start) || (path == "/" && start == "/problems");
        if is_current { "page" } else { "false" }
    }

    /// A query that leads back here after signing in.
    fn way_back(&self) -> String {
        match self.uri.path() {
            "/login" | "/register" => {
                self.uri.query().map(|query| format!("?{query}")).unwrap_or_default()
            }
            _ => format!("?next={}", links::escaped(self.here())),
        }
    }

    fn here(&self) -> &str {
        self.uri.path_and_query().map_or("/", |here| here.as_str())
    }
}

/// Links to the neighbours of a page of a list.
struct Pager {
    previous: Option<String>,
    next: Option<String>,
}

impl Pager {
    /// One row more than a page, which shows whether another follows.
    fn slice(page: Option<u32>) -> Slice {
        Slice { offset: i64::from(page.unwrap_or(1).max(1) - 1) * PAGE_ROWS, limit: PAGE_ROWS + 1 }
    }

    /// Cuts the rows of [`Pager::slice`] down to the page.
    fn around<T>(frame: &Frame, slice: Slice, rows: &mut Vec<T>) -> Self {
        let (page, has_more) = (slice.offset / PAGE_ROWS + 1, rows.len() as i64 > PAGE_ROWS);
        rows.truncate(PAGE_ROWS as usize);
        let link = |page| with_query(&frame.uri, "page", page);
        Self {
            previous: (page > 1).then(|| link(page - 1)),
            next: has_more.then(|| link(page + 1)),
        }
    }
}

fn render(page: &impl Template) -> Reply {
    page.render().map(|html| Html(once::mark_forms(&html)).into_response()).map_err(internal)
}

/// A form again, with what was typed and why it was refused.
fn render_refused(page: &impl Template, refusal: SiteError) -> Reply {
    Ok(refusal.mark(render(page)?))
}

/// A page that may have a refusal to tell of.
fn render_form(page: &impl Template, refusal: Option<SiteError>) -> Reply {
    refusal.map_or_else(|| render(page), |refusal| render_refused(page, refusal))
}

/// With a point or a comma. An empty field has none.
fn typed_number(text: &str) -> Result<Option<f64>> {
    let read = |text: &str| {
        text.replace(',', ".").parse().map_err(|_| invalid(format!("`{text}` is no number")))
    };
    Some(text.trim()).filter(|text| !text.is_empty()).map(read).transpose()
}

fn sentence_of(refusal: &SiteError) -> String {
    refusal.public_message().sentence()
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    frame: Frame,
    status: StatusCode,
    message: String,
}

/// Puts a page in place of an error's JSON, and sends a stranger to sign in.
pub async fn show_errors(site: App, request: Request, next: Next) -> Reply {
    let (mut parts, body) = request.into_parts();
    let is_read = parts.method.is_safe();
    let response = next.run(Request::from_parts(parts.clone(), body)).await;
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    let Some(refusal) = response.extensions().get::<SiteError>().filter(|_| is_json).cloned()
    else {
        return Ok(response);
    };
    let frame = Frame::from_request_parts(&mut parts, &site).await?;
    let message = match refusal.kind {
        SignedOut if is_read => {
            return Ok(Redirect::to(&links::login(frame.here())).into_response());
        }
        SignedOut => "You are signed out. Sign in, go back, and send it again.".to_owned(),
        _ => sentence_of(&refusal),
    };
    let status = response.status();
    Ok((status, render_refused(&ErrorPage { frame, status, message }, refusal)?).into_response())
}
