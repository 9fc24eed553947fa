//! Past submissions, and one submission as its verdicts arrive.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use gridjudge_grading::Verdict;
use gridjudge_puzzles::picture::Gallery;
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Words};
use super::{Frame, PAGE_ROWS, Pager, render};
use crate::Result;
use crate::catalog::{Listed, Shelf};
use crate::site::Site;
use crate::site::results::{Outcome, Shown, ShownCase};
use crate::store::submissions::{Filter, Kind, Status, Summary};
use crate::web::visitor::Member;
use crate::web::{App, links};

const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
pub struct Selection {
    #[serde(default)]
    problem: String,
    #[serde(default)]
    user: String,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "submissions.html")]
struct ListPage {
    frame: Frame,
    selection: Selection,
    problems: Vec<(String, String)>,
    rows: Vec<Summary>,
    pager: Pager,
    shelf: Arc<Shelf>,
}

pub async fn list(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Query(selection): Query<Selection>,
) -> Result<Response> {
    let [problem, named] = [&selection.problem, &selection.user]
        .map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
    let filter = Filter { problem, before: selection.before, ..Filter::default() };
    let mut rows = site.submissions(&user, named, filter, Pager::slice(None)).await?;
    let has_more = rows.len() as i64 > PAGE_ROWS;
    rows.truncate(PAGE_ROWS as usize);
    let next =
        rows.last().filter(|_| has_more).map(|last| links::with(&frame.uri, "before", last.id));
    let sets = site.sets(Some(&user));
    let problems = sets
        .iter()
        .flat_map(|set| &set.problems)
        .map(|hosted| (hosted.name().to_owned(), hosted.title().to_owned()));
    let (pager, shelf) = (Pager { previous: None, next }, site.catalog.shelf());
    render(&ListPage { frame, selection, problems: problems.collect(), rows, pager, shelf })
}

#[derive(Template)]
#[template(path = "result.html")]
struct ResultPart {
    shown: Shown,
    gallery: RefCell<Gallery>,
}

impl Summary {
    /// Changes whenever the page should.
    fn state(&self) -> String {
        let judged =
            self.progress.as_deref().unwrap_or_default().bytes().filter(|letter| *letter != b'.');
        match self.status {
            Status::Done => "done".to_owned(),
            status => format!("{status:?}-{}", judged.count()),
        }
    }
}

impl Outcome {
    fn passed(&self) -> usize {
        self.cases.iter().filter(|case| !case.has_failed()).count()
    }

    /// The failures of which there is more to see than their line.
    fn explained(&self) -> Vec<&ShownCase> {
        self.cases.iter().filter(|case| case.has_failed() && case.input.is_some()).collect()
    }

    fn has_withheld_failure(&self) -> bool {
        self.cases.iter().any(|case| case.has_failed() && case.is_withheld)
    }
}

impl ShownCase {
    fn has_failed(&self) -> bool {
        self.result.judgement.verdict != Verdict::AC
    }

    fn remark(&self) -> String {
        let judgement = &self.result.judgement;
        if judgement.message.is_empty() {
            judgement.costs.figure()
        } else {
            judgement.message.disarmed()
        }
    }
}

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    frame: Frame,
    listed: Option<Listed>,
    language: String,
    result: ResultPart,
}

impl SubmissionPage {
    fn is_outdated(&self) -> bool {
        let versions = self.listed.as_ref().zip(self.result.shown.summary.version.as_ref());
        versions.is_some_and(|(listed, version)| listed.hosted.version() != version)
    }

    /// Where to try again, and what that is called.
    fn again(&self) -> Option<(String, &'static str)> {
        let (hosted, summary) = (&self.listed.as_ref()?.hosted, &self.result.shown.summary);
        Some(match summary.kind {
            Kind::Programs | Kind::Runs => {
                (format!("{}/submit?from={}", hosted.url(), summary.id), "Edit and send again")
            }
            Kind::Challenges => (format!("{}/challenge", hosted.url()), "Get a new input"),
            Kind::Games => {
                (links::board(hosted.name(), summary.board.as_ref()?), "Play this board")
            }
        })
    }
}

pub async fn one(
    State(site): App,
    Member(user): Member,
    frame: Frame,
    Path(id): Path<i64>,
) -> Result<Response> {
    let shown = site.submission_now(&user, id).await?;
    let listed = site.problem(&shown.summary.problem, Some(&user)).ok();
    let language = language_name(&site, &shown.summary);
    render(&SubmissionPage {
        frame,
        listed,
        language,
        result: ResultPart { shown, gallery: RefCell::default() },
    })
}

fn language_name(site: &Site, summary: &Summary) -> String {
    let id = summary.language.as_deref().unwrap_or_default();
    site.judge.languages().named(id).map_or(id, |language| language.name()).to_owned()
}

#[derive(Deserialize)]
pub struct Seen {
    /// The state that the page shows already.
    after: Option<String>,
}

/// The part of the page that changes, once it has.
pub async fn result(
    State(site): App,
    Member(user): Member,
    Path(id): Path<i64>,
    Query(seen): Query<Seen>,
) -> Result<Response> {
    let shown =
        site.submission(&user, id, PATIENCE, |summary| seen.after != Some(summary.state())).await?;
    render(&ResultPart { shown, gallery: RefCell::default() })
}
