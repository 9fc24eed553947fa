//! One submission, as its verdicts arrive.

mod list;

use std::cell::RefCell;
use std::collections::HashSet;

use askama::Template;
use axum::response::Redirect;
use gridjudge_problem::Verdict;
use gridjudge_puzzles::picture::Gallery;
use gridjudge_standings::Rules;

pub use self::list::list;
use super::show::{Count, Figure, Markup, Points, Words};
use super::{Frame, render};
use crate::model::{Kind, RankedRow, Status, SubmissionId, Summary, User, links};
use crate::services::contests::Seat;
use crate::services::{CaseView, Listed, ResultView, Site, SubmissionView};
use crate::web::visitor::Id;
use crate::web::{App, Reply};

#[derive(Template)]
#[template(path = "result.html")]
pub(super) struct ResultPart {
    pub shown: SubmissionView,
    pub gallery: RefCell<Gallery>,
}

impl ResultPart {
    pub fn new(shown: SubmissionView) -> Self {
        Self { shown, gallery: RefCell::default() }
    }
}

impl Summary {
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

    /// A case that ran out of time on the clock, and so shows little CPU time.
    fn idle_case(&self) -> Option<&CaseView> {
        let limit_ms = self.limits?.time().as_millis() as u64;
        self.cases.iter().find(|CaseView { result, .. }| {
            result.judgement.verdict == Verdict::TLE
                && result.cpu_ms < limit_ms
                && result.wall_ms > 2 * limit_ms
        })
    }

    /// Each case's points. Where a group's are no sum of its cases', those have none of their own.
    fn case_points(&self) -> Vec<Option<f64>> {
        let mut pooled = HashSet::new();
        for group in &self.groups {
            let own = self.cases.iter().filter(|case| case.folder() == group.name);
            let inner = self.groups.iter().filter(|inner| folder(&inner.name) == group.name);
            let sum: f64 = own
                .filter_map(|case| case.result.judgement.score)
                .chain(inner.map(|inner| inner.score))
                .sum();
            // Each case's points are rounded.
            if (sum - group.score).abs() > 0.01 * self.cases.len() as f64 {
                pooled.insert(&*group.name);
            }
        }
        let points = |case: &CaseView| {
            case.result.judgement.score.filter(|_| !pooled.contains(case.folder()))
        };
        self.cases.iter().map(points).collect()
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

/// The group that holds a case or another group.
fn folder(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl CaseView {
    fn folder(&self) -> &str {
        folder(&self.result.name)
    }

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
    /// The author's own.
    rules: Option<Rules>,
    /// The author's row on the problem's leaderboard.
    place: Option<RankedRow>,
    result: ResultPart,
    /// In the contest in which it was sent, or else in its problem's.
    seat: Option<Seat>,
    team: Option<String>,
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

    /// Why it earns less than its score, if it does.
    fn lateness(&self) -> Option<String> {
        let (rules, summary) = (self.rules.as_ref()?, &self.result.shown.summary);
        let days = rules.deadline.days_late(summary.created_at.0);
        match rules.penalty(days) {
            _ if summary.kind == Kind::Runs => None,
            _ if rules.deadline.has_closed_by(summary.created_at.0) => {
                Some("It was sent after the set closed, so it changes no score.".to_owned())
            }
            0.0 => (days > 0).then(|| format!("It was {} late.", days.of("day"))),
            percent => Some(format!(
                "It was {} late, which costs {percent}% of its points.",
                days.of("day")
            )),
        }
    }

    /// Where to try again, and what that is called.
    fn again(&self) -> Option<(String, &'static str)> {
        let (hosted, summary) = (&self.listed.as_ref()?.hosted, &self.result.shown.summary);
        Some(match summary.kind {
            Kind::Programs | Kind::Runs if self.result.shown.source.is_empty() => {
                (format!("{}/submit", hosted.url()), "Send another")
            }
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
    let listed = site.problem_of(&shown.summary, &user);
    let (summary, language) = (&shown.summary, language_name(&site, &shown.summary));
    let has_place =
        summary.user_id == user.id && summary.status == Status::Done && summary.kind != Kind::Runs;
    let place = match listed.as_ref().filter(|_| has_place) {
        Some(listed) => {
            let scope = site.problem_scope(listed, Some(&user)).await?;
            site.own_row(scope, summary.kind, Some(&user)).await?.filter(|row| row.rank > 0)
        }
        None => None,
    };
    let author = match summary.user_id == user.id {
        true => user,
        false => site.with_extensions(site.accounts.named(&summary.user).await?).await?,
    };
    let rules = site
        .problem_with_id(&summary.problem_id, Some(&author))
        .map(|own| own.rules_for(Some(&author)));
    let own_contest = site
        .seats(frame.user.as_ref())
        .into_iter()
        .find(|seat| summary.set_id.as_ref() == Some(&seat.set.id));
    let team = match own_contest.as_ref().zip(summary.team_id.as_ref()) {
        Some((seat, team)) => Some(site.contest_state(seat).await?.team_name(team).to_owned()),
        None => None,
    };
    let seat = own_contest.or_else(|| frame.seat(&listed.as_ref()?.set));
    render(&SubmissionPage {
        seat,
        team,
        frame,
        listed,
        language,
        rules,
        place,
        result: ResultPart::new(shown),
    })
}

/// The address that DOMjudge's client prints.
pub async fn from_client(Id(id): Id<SubmissionId>) -> Redirect {
    Redirect::to(&format!("/submissions/{id}"))
}

/// The part of the page that changes.
pub async fn result(site: App, user: User, Id(id): Id<SubmissionId>) -> Reply {
    render(&ResultPart::new(site.submission_now(&user, id).await?))
}

fn language_name(site: &Site, summary: &Summary) -> String {
    match summary.language.as_deref() {
        Some(id) => {
            site.judge.languages().named(id).map_or(id, |language| language.name()).to_owned()
        }
        None if summary.kind == Kind::Programs => "Answers".to_owned(),
        None => String::new(),
    }
}
