//! The administrators' pages for problems and sets. A layer over all of these routes turns everyone
//! else away.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::response::Redirect;
use gridjudge_problem::Reveal;
use gridjudge_problem::set::Leaderboard;
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Words};
use super::{Frame, Pager, render};
use crate::model::{Change, PlaceState, ProblemId, Rejudge, RejudgeId, Result};
use crate::services::{CatalogFault, Column, Listed, Listing, QueueState, Staleness, Subject};
use crate::web::visitor::{Admin, Id};
use crate::web::{App, Reply};

#[derive(Deserialize)]
pub struct Named {
    name: String,
    #[serde(default)]
    successor: String,
}

#[derive(Deserialize)]
pub struct Choice {
    page: Option<u32>,
}

#[derive(Template)]
#[template(path = "admin/overview.html")]
struct OverviewPage {
    frame: Frame,
    listing: Arc<Listing>,
    rejudges: Vec<Rejudge>,
    staleness: HashMap<ProblemId, Staleness>,
}

impl OverviewPage {
    /// The problems that a missing one may be now, its namesakes first.
    fn successors(&self, fault: &CatalogFault) -> Vec<&Column> {
        let columns = || self.listing.sets.iter().flat_map(|set| &set.columns);
        let missing =
            columns().find(|column| column.name == fault.name).map(|column| &column.place.name);
        let mut present =
            Vec::from_iter(columns().filter(|column| column.place.state == PlaceState::Present));
        present.sort_by_key(|column| Some(&column.place.name) != missing);
        present
    }

    fn is_in_service(&self, fault: &CatalogFault) -> bool {
        self.listing
            .named(&fault.name)
            .any(|(set, column)| column.name == fault.name && set.hosted(column).is_some())
    }
}

pub async fn overview(site: App, frame: Frame) -> Reply {
    let (listing, rejudges) = (site.catalog.listing(), site.rejudges(None).await?);
    render(&OverviewPage { frame, staleness: site.staleness(&listing).await?, listing, rejudges })
}

#[derive(Template)]
#[template(path = "admin/problem.html")]
struct ProblemPage {
    frame: Frame,
    listed: Listed,
    staleness: Staleness,
}

impl ProblemPage {
    fn public_cases(&self) -> Vec<&str> {
        self.listed
            .hosted
            .problem()
            .cases
            .iter()
            .filter(|case| case.is_public)
            .map(|case| &*case.name)
            .collect()
    }

    fn revealed(&self) -> &'static str {
        match self.listed.set.rules.reveal {
            Reveal::Verdict => "The verdict, the points, the time and the memory",
            Reveal::Message => "The verdict and the checker's line, which may quote the answer",
            Reveal::All => "Everything: the input, the expected answer and standard error",
        }
    }

    fn shown_scores(&self) -> &'static str {
        match self.listed.set.rules.leaderboard {
            None => "Their own, and those of people who are on no class list",
            Some(Leaderboard::Public) => "Everyone's",
            Some(Leaderboard::Members) => {
                "Everyone's if they take part in the set, and else their own"
            }
            Some(Leaderboard::Hidden) => "Their own",
        }
    }
}

pub async fn problem(site: App, frame: Frame, listed: Listed) -> Reply {
    let staleness = site
        .staleness(&site.catalog.listing())
        .await?
        .remove(&listed.hosted.id)
        .unwrap_or_default();
    render(&ProblemPage { frame, listed, staleness })
}

pub async fn retire(site: App, Admin(admin): Admin, named: Form<Named>) -> Result<Redirect> {
    site.retire(&admin, &named.name).await.map(|()| Redirect::to("/admin"))
}

pub async fn name_successor(
    site: App,
    Admin(admin): Admin,
    named: Form<Named>,
) -> Result<Redirect> {
    site.name_successor(&admin, &named.name, &named.successor)
        .await
        .map(|()| Redirect::to("/admin"))
}

pub async fn drop_rules(site: App, Admin(admin): Admin, named: Form<Named>) -> Result<Redirect> {
    site.drop_rules(&admin, &named.name).await.map(|()| Redirect::to("/admin"))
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

pub async fn queue(site: App, frame: Frame) -> Reply {
    render(&QueuePage { frame, queue: site.queue_state().await? })
}

pub async fn start_rejudge(site: App, Admin(admin): Admin, named: Form<Named>) -> Result<Redirect> {
    Ok(Redirect::to(&format!("/admin/rejudges/{}", site.start_rejudge(&admin, &named.name).await?)))
}

#[derive(Template)]
#[template(path = "admin/rejudge.html")]
struct RejudgePage {
    frame: Frame,
    rejudge: Rejudge,
    changes: Vec<Change>,
    listing: Arc<Listing>,
    pager: Pager,
}

pub async fn rejudge(
    site: App,
    frame: Frame,
    Id(id): Id<RejudgeId>,
    query: Query<Choice>,
) -> Reply {
    let slice = Pager::slice(query.page);
    let (rejudge, mut changes) = site.changes(id, slice).await?;
    let pager = Pager::around(&frame, slice, &mut changes);
    render(&RejudgePage { frame, rejudge, changes, listing: site.catalog.listing(), pager })
}
