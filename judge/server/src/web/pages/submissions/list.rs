//! Past submissions.

use std::sync::Arc;

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use super::language_name;
use crate::model::{Filter, Kind, Slice, Status, SubmissionId, Summary, User, links};
use crate::services::{Listing, Site};
use crate::web::pages::show::{Figure, Markup, Words};
use crate::web::pages::{Frame, PAGE_ROWS, Pager, render_form, sentence_of};
use crate::web::{App, Reply};

#[derive(Deserialize)]
pub struct Selection {
    #[serde(default)]
    problem: String,
    #[serde(default)]
    user: String,
    before: Option<SubmissionId>,
}

impl Selection {
    fn is_narrowed(&self) -> bool {
        !(self.problem.is_empty() && self.user.is_empty() && self.before.is_none())
    }

    /// The page of the same selection that starts below this id, or else its first.
    fn url(&self, before: Option<&Summary>) -> String {
        let (problem, user) = (links::escaped(&self.problem), links::escaped(&self.user));
        let before = before.map(|row| format!("&before={}", row.id)).unwrap_or_default();
        format!("/submissions?problem={problem}&user={user}{before}")
    }
}

#[derive(Template)]
#[template(path = "submissions.html")]
struct ListPage {
    frame: Frame,
    selection: Selection,
    problems: Vec<(String, String)>,
    rows: Vec<Summary>,
    pager: Pager,
    listing: Arc<Listing>,
    site: Arc<Site>,
    error: Option<String>,
}

impl ListPage {
    fn language(&self, row: &Summary) -> String {
        language_name(&self.site, row)
    }

    fn is_live(&self) -> bool {
        self.rows.iter().any(|row| row.status != Status::Done)
    }
}

pub async fn list(
    site: App,
    user: User,
    frame: Frame,
    Query(selection): Query<Selection>,
) -> Reply {
    let [problem, named] = [&selection.problem, &selection.user]
        .map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
    let page_of = |looks_back| {
        let filter = Filter { problem, before: selection.before, looks_back, user_id: None };
        site.submissions(&user, named, filter, Slice { offset: 0, limit: PAGE_ROWS + 1 })
    };
    let (mut rows, refusal) = match page_of(false).await {
        Ok(rows) => (rows, None),
        Err(refusal) => (Vec::new(), Some(refusal)),
    };
    let newer = if selection.before.is_some() && refusal.is_none() {
        page_of(true).await?
    } else {
        Vec::new()
    };
    let previous = (!newer.is_empty()).then(|| selection.url(newer.get(PAGE_ROWS as usize)));
    let has_more = rows.len() as i64 > PAGE_ROWS;
    rows.truncate(PAGE_ROWS as usize);
    let pager = Pager { previous, next: has_more.then(|| selection.url(rows.last())) };
    let sets = site.sets(Some(&user));
    let problems = sets.iter().flat_map(|set| &set.problems);
    let problems =
        problems.map(|hosted| (hosted.name().to_owned(), hosted.title().to_owned())).collect();
    let (listing, error) = (site.catalog.listing(), refusal.as_ref().map(sentence_of));
    let page =
        ListPage { frame, selection, problems, rows, pager, listing, site: site.0.clone(), error };
    render_form(&page, refusal)
}
