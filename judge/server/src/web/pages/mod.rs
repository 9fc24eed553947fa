//! The pages, which are rendered here and work without scripts, but for the games.
//! The templates escape every value that is not marked `safe`.

mod accounts;
mod admin;
mod challenge;
mod class_list;
mod contests;
mod frame;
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
use axum::extract::{FromRequestParts, Request};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_extractor};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{MethodRouter, get, post};

use self::frame::Frame;
use self::show::Words;
use super::visitor::Admin;
use super::{App, Reply, once, with_query};
use crate::model::{NotFound, Result, SignedOut, SiteError, Slice, internal, invalid, links};
use crate::services::Site;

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
