//! The leaderboards of problems and of sets.

use std::sync::Arc;

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use super::show::{Figure, Markup, Words};
use super::{Frame, Pager, render};
use crate::model::{Kind, NotFound, RankedRow, Scope};
use crate::services::{HostedSet, Listed};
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
    places: Vec<RankedRow>,
    pager: Pager,
    /// The heading of the column of what is solved, if there is one.
    solved: Option<&'static str>,
    /// What a puzzle's cost counts.
    metric: Option<&'static str>,
    /// A puzzle's own counts, which are shown with their sum in place of the cost.
    counts: &'static [&'static str],
    minimises: bool,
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
    let (slice, kind) = (Pager::slice(choice.page), choice.kind);
    let mut places = site.leaders(Scope::Problem(listed.hosted.name()), kind, slice).await?;
    let has_costs = places.iter().any(|place| place.costs.cost.is_some());
    let problem = listed.hosted.problem();
    let ranking = Ranking {
        kind,
        kinds: listed.hosted.kinds(),
        url: format!("{}/leaderboard?", listed.hosted.url()),
        pager: Pager::around(&frame, slice, &mut places),
        solved: (kind == Kind::Games).then_some("Boards"),
        metric: problem.checker.metric().filter(|_| has_costs),
        counts: problem.checker.puzzle().map_or(&[], |puzzle| puzzle.counts),
        minimises: problem.scoring.minimises() && kind == Kind::Programs,
        places,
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
    let (sets, slice, kind) =
        (site.sets(frame.user.as_ref()), Pager::slice(choice.page), choice.kind);
    let set = match &choice.set {
        Some(name) => site.set(name, frame.user.as_ref())?,
        None => sets.first().cloned().ok_or_else(|| NotFound.because("no set has opened yet"))?,
    };
    let mut places = site.leaders(Scope::Set(&set.name), kind, slice).await?;
    let ranking = Ranking {
        kind,
        kinds: set.kinds(),
        url: format!("/leaderboard?set={}&", set.name.escaped()),
        pager: Pager::around(&frame, slice, &mut places),
        places,
        solved: Some("Solved"),
        metric: None,
        counts: &[],
        minimises: false,
    };
    render(&SetPage { frame, set, sets, ranking })
}
