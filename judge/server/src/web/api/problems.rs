//! Sets, problems, languages and leaderboards.

use axum::Json;
use axum::extract::Query;
use axum::response::Response;
use gridjudge_problem::{Limits, Reveal};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::paging::{PageQuery, Paging};
use crate::model::{FirstSolve, Kind, Moment, ProblemStats, RankedRow, Result, invalid};
use crate::services::{Hosted, HostedSet, Listed, Sample};
use crate::web::visitor::Visitor;
use crate::web::{App, Name, Reply};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(languages))
        .routes(routes!(sets))
        .routes(routes!(set_leaderboard))
        .routes(routes!(problems))
        .routes(routes!(problem))
        .routes(routes!(problem_leaderboard))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct KindQuery {
    /// `programs` (the default), `games` or `challenges`.
    kind: Option<String>,
}

impl KindQuery {
    pub fn ranked(&self) -> Result<Kind> {
        let name = self.kind.as_deref().unwrap_or(Kind::Programs.name());
        let kind = Kind::RANKED.into_iter().find(|kind| kind.name() == name);
        kind.ok_or_else(|| invalid("`kind` is programs, games or challenges"))
    }
}

#[derive(Serialize, ToSchema)]
struct LanguageRow {
    language: String,
    name: String,
    extensions: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct SetRow {
    set: String,
    title: String,
    opens: Option<Moment>,
    /// This and `closes` are the asking user's own, with any extension.
    due: Option<Moment>,
    closes: Option<Moment>,
    /// `verdict`, `message` or `all`.
    #[schema(value_type = String)]
    reveal: Reveal,
    problems: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct ProblemRow {
    problem: String,
    title: String,
    set: String,
    challenge: bool,
    /// How many boards can be played.
    boards: usize,
}

#[derive(Serialize, ToSchema)]
struct ProblemDetails {
    #[serde(flatten)]
    row: ProblemRow,
    problem_version: String,
    #[schema(value_type = Object)]
    limits: Limits,
    /// How many cases a program is judged on.
    cases: usize,
    /// What a puzzle's `cost` counts.
    metric: Option<&'static str>,
    /// HTML.
    statement: String,
    pdf: Option<String>,
    samples: Vec<Sample>,
    tallies: Vec<ProblemStats>,
    recent_solvers: Vec<FirstSolve>,
}

fn row(set: &HostedSet, hosted: &Hosted) -> ProblemRow {
    ProblemRow {
        problem: hosted.name().to_owned(),
        title: hosted.title().to_owned(),
        set: set.name.clone(),
        challenge: hosted.has_challenge(),
        boards: hosted.boards.len(),
    }
}

/// The languages that can be judged now
#[utoipa::path(get, path = "/languages", responses((status = 200, body = [LanguageRow])))]
async fn languages(site: App) -> Json<Vec<LanguageRow>> {
    let rows = site.languages().into_iter().map(|language| LanguageRow {
        language: language.id().to_owned(),
        name: language.name().to_owned(),
        extensions: language.extensions().to_vec(),
    });
    Json(rows.collect())
}

/// The sets that have opened
#[utoipa::path(get, path = "/sets", params(PageQuery), responses((status = 200, body = [SetRow])))]
async fn sets(site: App, visitor: Visitor, paging: Paging) -> Response {
    paging.cut(site.sets(visitor.user.as_ref()).iter().map(|set| SetRow {
        set: set.name.clone(),
        title: set.title.clone(),
        opens: set.rules.opens.map(Moment::from),
        due: set.deadline_for(visitor.user.as_ref()).due.map(Moment),
        closes: set.deadline_for(visitor.user.as_ref()).closes.map(Moment),
        reveal: set.rules.reveal,
        problems: set.problems.iter().map(|hosted| hosted.name().to_owned()).collect(),
    }))
}

/// A set's leaderboard, the best first
#[utoipa::path(get, path = "/sets/{set}/leaderboard", params(("set" = String, Path), KindQuery, PageQuery),
    responses((status = 200, body = [RankedRow])))]
async fn set_leaderboard(
    site: App,
    visitor: Visitor,
    set: Name,
    kind: Query<KindQuery>,
    paging: Paging,
) -> Reply {
    let set = site.set(&set, visitor.user.as_ref())?;
    let scope = site.set_scope(&set, visitor.user.as_ref()).await?;
    Ok(paging.reply(site.leaders(scope, kind.ranked()?, paging.slice()).await?))
}

/// The problems, in their sets' order
#[utoipa::path(get, path = "/problems", params(PageQuery), responses((status = 200, body = [ProblemRow])))]
async fn problems(site: App, visitor: Visitor, paging: Paging) -> Response {
    let sets = site.sets(visitor.user.as_ref());
    paging.cut(sets.iter().flat_map(|set| set.problems.iter().map(|hosted| row(set, hosted))))
}

/// A problem's statement, samples, limits and numbers
#[utoipa::path(get, path = "/problems/{problem}", params(("problem" = String, Path)),
    responses((status = 200, body = ProblemDetails)))]
async fn problem(site: App, visitor: Visitor, listed: Listed) -> Result<Json<ProblemDetails>> {
    let (hosted, (tallies, recent_solvers)) =
        (&listed.hosted, site.activity(&listed, visitor.user.as_ref()).await?);
    Ok(Json(ProblemDetails {
        row: row(&listed.set, hosted),
        problem_version: hosted.version().to_owned(),
        limits: hosted.limits,
        cases: hosted.problem().cases.len(),
        metric: hosted.problem().checker.metric(),
        statement: hosted.statement.clone(),
        pdf: hosted.pdf_url.clone(),
        samples: hosted.samples.clone(),
        tallies,
        recent_solvers,
    }))
}

/// A problem's leaderboard, the best first
#[utoipa::path(get, path = "/problems/{problem}/leaderboard", params(("problem" = String, Path), KindQuery, PageQuery),
    responses((status = 200, body = [RankedRow])))]
async fn problem_leaderboard(
    site: App,
    visitor: Visitor,
    listed: Listed,
    kind: Query<KindQuery>,
    paging: Paging,
) -> Reply {
    let scope = site.problem_scope(&listed, visitor.user.as_ref()).await?;
    Ok(paging.reply(site.leaders(scope, kind.ranked()?, paging.slice()).await?))
}
