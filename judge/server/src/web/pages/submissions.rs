//! Past submissions, and one submission as its verdicts arrive.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::Query;
use gridjudge_problem::Verdict;
use gridjudge_puzzles::picture::Gallery;
use serde::Deserialize;

use super::show::{Count, Figure, Markup, Points, Words};
use super::{Frame, PAGE_ROWS, Pager, render, render_form, sentence_of};
use crate::model::{Filter, Kind, Status, SubmissionId, Summary, User, links};
use crate::services::{CaseView, Listed, Listing, ResultView, Site, SubmissionView};
use crate::web::visitor::Id;
use crate::web::{App, Reply, with_query};

const PATIENCE: Duration = Duration::from_secs(20);
/// A longer program is shown in a box that scrolls, without line numbers.
const MAX_NUMBERED_LINES: usize = 2000;

#[derive(Deserialize)]
pub struct Selection {
    #[serde(default)]
    problem: String,
    #[serde(default)]
    user: String,
    before: Option<SubmissionId>,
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
}

pub async fn list(
    site: App,
    user: User,
    frame: Frame,
    Query(selection): Query<Selection>,
) -> Reply {
    let [problem, named] = [&selection.problem, &selection.user]
        .map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
    let filter = Filter { problem, before: selection.before, ..Filter::default() };
    let (mut rows, refusal) = match site.submissions(&user, named, filter, Pager::slice(None)).await
    {
        Ok(rows) => (rows, None),
        Err(refusal) => (Vec::new(), Some(refusal)),
    };
    let has_more = rows.len() as i64 > PAGE_ROWS;
    rows.truncate(PAGE_ROWS as usize);
    let next =
        rows.last().filter(|_| has_more).map(|last| with_query(&frame.uri, "before", last.id));
    let sets = site.sets(Some(&user));
    let problems = sets.iter().flat_map(|set| &set.problems);
    let problems = problems.map(|hosted| (hosted.name().to_owned(), hosted.title().to_owned()));
    let (pager, listing) = (Pager { previous: None, next }, site.catalog.listing());
    let (problems, error) = (problems.collect(), refusal.as_ref().map(sentence_of));
    let site = site.0;
    let page = ListPage { frame, selection, problems, rows, pager, listing, site, error };
    render_form(&page, refusal)
}

#[derive(Template)]
#[template(path = "result.html")]
struct ResultPart {
    shown: SubmissionView,
    gallery: RefCell<Gallery>,
}

impl Summary {
    /// Changes whenever the page should.
    fn state(&self) -> String {
        match self.status {
            Status::Done => "done".to_owned(),
            status => format!("{status:?}-{}", self.judged()),
        }
    }

    /// How many cases have their verdict so far.
    fn judged(&self) -> usize {
        self.progress.as_deref().unwrap_or_default().bytes().filter(|&sign| sign != b'.').count()
    }

    /// Nothing has checked its output, so it must not look accepted.
    fn is_clean_run(&self) -> bool {
        self.kind == Kind::Runs && self.verdict == Some(Verdict::AC)
    }
}

impl ResultView {
    fn passed(&self) -> usize {
        self.cases.iter().filter(|case| !case.has_failed()).count()
    }

    /// The failures of which there is more to see than their line.
    fn explained(&self) -> Vec<&CaseView> {
        self.cases.iter().filter(|case| case.has_failed() && case.input.is_some()).collect()
    }

    fn most_ms(&self) -> u64 {
        self.cases.iter().map(|case| case.result.cpu_ms).max().unwrap_or(0)
    }

    fn most_kib(&self) -> u64 {
        self.cases.iter().map(|case| case.result.memory_kib).max().unwrap_or(0)
    }

    /// A case's name at its start keeps its spelling.
    fn headline(&self) -> String {
        let message = self.message.disarmed();
        let names_a_case = self.cases.iter().any(|case| message.starts_with(&case.result.name));
        if names_a_case { message } else { message.heading() }
    }

    fn has_remarks(&self) -> bool {
        self.cases.iter().any(|case| !case.remark().is_empty())
    }

    /// Whether only the table of cases tells why points were lost.
    fn needs_table(&self) -> bool {
        self.passed() < self.cases.len()
            && self.explained().is_empty()
            && (self.has_remarks() || !self.groups.is_empty())
    }

    fn has_withheld_failure(&self) -> bool {
        self.cases.iter().any(|case| case.has_failed() && case.is_withheld)
    }
}

impl CaseView {
    fn shown_input(&self) -> Option<&str> {
        self.input.as_deref().filter(|input| !input.is_empty())
    }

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
        versions.is_some_and(|(listed, version)| !listed.hosted.judges_like(version))
    }

    fn board_title(&self) -> Option<&str> {
        let case = self.result.shown.summary.board.as_deref()?;
        let mut boards = self.listed.iter().flat_map(|listed| &listed.hosted.boards);
        Some(boards.find(|board| board.case == case).map_or(case, |board| &board.title))
    }

    /// Compilers and tracebacks name lines by their numbers.
    fn line_numbers(&self) -> Option<String> {
        let lines = self.result.shown.source.lines().count();
        (!self.language.is_empty() && lines <= MAX_NUMBERED_LINES)
            .then(|| Vec::from_iter((1..=lines).map(|line| line.to_string())).join("\n"))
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

pub async fn one(site: App, user: User, frame: Frame, Id(id): Id<SubmissionId>) -> Reply {
    let shown = site.submission_now(&user, id).await?;
    let listed = site.problem_with_id(&shown.summary.problem_id, Some(&user));
    let language = language_name(&site, &shown.summary);
    let result = ResultPart { shown, gallery: RefCell::default() };
    render(&SubmissionPage { frame, listed, language, result })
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
pub async fn result(site: App, user: User, Id(id): Id<SubmissionId>, seen: Query<Seen>) -> Reply {
    let shown =
        site.submission(&user, id, PATIENCE, |summary| seen.after != Some(summary.state())).await?;
    render(&ResultPart { shown, gallery: RefCell::default() })
}
