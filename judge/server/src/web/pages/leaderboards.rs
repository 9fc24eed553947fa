//! The leaderboards of problems and of sets.

use std::sync::Arc;

use askama::Template;
use axum::extract::Query;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::show::{Figure, Markup, Words};
use super::{Frame, Pager, render};
use crate::model::{Audience, Kind, NotFound, RankedRow, Result, Scope};
use crate::services::{HostedSet, Listed, Site};
use crate::web::{App, Reply};

#[derive(Deserialize)]
pub struct Choice {
    set: Option<String>,
    #[serde(default)]
    kind: Kind,
    page: Option<u32>,
}

/// What both kinds of page show.
struct Ranking {
    kind: Kind,
    kinds: Vec<Kind>,
    /// To which `kind=...` is appended.
    url: String,
    /// The viewer's own row comes last if the page lacks it. A rank of 0 is not shown.
    places: Vec<RankedRow>,
    pager: Pager,
    /// Whose scores the viewer is not shown, if anyone's.
    privacy: Option<&'static str>,
    /// The heading of the column of what is solved, if there is one.
    solved: Option<&'static str>,
    /// What a puzzle's cost counts.
    metric: Option<&'static str>,
    /// A puzzle's own counts, which are shown with their sum in place of the cost.
    counts: &'static [&'static str],
    minimises: bool,
}

impl Ranking {
    async fn of(site: &Site, frame: &Frame, scope: Scope<'_>, choice: &Choice) -> Result<Self> {
        let (slice, kind) = (Pager::slice(choice.page), choice.kind);
        let mut places = site.leaders(scope, kind, slice).await?;
        let pager = Pager::around(frame, slice, &mut places);
        if let Some(own) = site.own_row(scope, kind, frame.user.as_ref()).await? {
            match places.iter().position(|place| place.user == own.user) {
                Some(index) if !scope.shows_rivals(frame.user.as_ref()) => places[index] = own,
                Some(_) => {}
                None => places.push(own),
            }
        }
        let privacy = match scope.audience {
            Audience::Nobody => Some("In this set you see only your own score."),
            Audience::Unlisted if site.has_class_list().await? => {
                Some("People from the class list are shown only to themselves and the staff.")
            }
            _ => None,
        };
        let (kinds, url, solved, metric, counts, minimises) = Default::default();
        Ok(Self { kind, kinds, url, places, pager, privacy, solved, metric, counts, minimises })
    }
}

impl RankedRow {
    fn count(&self, name: &str) -> Option<u64> {
        self.costs.counts.get(name).copied()
    }

    fn sum_of(&self, names: &[&str]) -> Option<u64> {
        names.iter().map(|name| self.count(name)).sum()
    }
}

#[derive(Template)]
#[template(path = "problem-leaderboard.html")]
struct ProblemPage {
    frame: Frame,
    listed: Listed,
    ranking: Ranking,
}

pub async fn of_problem(site: App, frame: Frame, listed: Listed, choice: Query<Choice>) -> Reply {
    let scope = site.problem_scope(&listed, frame.user.as_ref()).await?;
    let (ranking, problem) =
        (Ranking::of(&site, &frame, scope, &choice).await?, listed.hosted.problem());
    let has_costs = ranking.places.iter().any(|place| place.costs.cost.is_some());
    let ranking = Ranking {
        kinds: listed.hosted.kinds(),
        url: format!("{}/leaderboard?", listed.hosted.url()),
        solved: (choice.kind == Kind::Games).then_some("Boards"),
        metric: problem.checker.metric().filter(|_| has_costs),
        counts: problem.checker.puzzle().map_or(&[], |puzzle| puzzle.counts),
        minimises: problem.scoring.minimises() && choice.kind == Kind::Programs,
        ..ranking
    };
    render(&ProblemPage { frame, listed, ranking })
}

#[derive(Template)]
#[template(path = "set-leaderboard.html")]
struct SetPage {
    frame: Frame,
    set: Arc<HostedSet>,
    sets: Vec<Arc<HostedSet>>,
    ranking: Ranking,
}

pub async fn of_set(site: App, frame: Frame, Query(choice): Query<Choice>) -> Reply {
    let sets = site.sets(frame.user.as_ref());
    let set = match &choice.set {
        Some(name) => site.set(name, frame.user.as_ref())?,
        None => sets
            .first()
            .cloned()
            .or_else(|| Some(site.seats(frame.user.as_ref()).first()?.set.clone()))
            .ok_or_else(|| NotFound.because("no set has opened yet"))?,
    };
    if let Some(contest) =
        set.contest.as_ref().filter(|_| choice.set.is_none() || set.is_contested())
    {
        return Ok(Redirect::to(&format!("{}/scoreboard", contest.url())).into_response());
    }
    let ranking =
        Ranking::of(&site, &frame, site.set_scope(&set, frame.user.as_ref()).await?, &choice)
            .await?;
    let url = format!("/leaderboard?set={}&", set.name.escaped());
    let ranking = Ranking { kinds: set.kinds(), url, solved: Some("Solved"), ..ranking };
    render(&SetPage { frame, set, sets, ranking })
}
