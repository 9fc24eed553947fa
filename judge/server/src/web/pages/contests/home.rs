//! A contest's main page, which has all that a team needs, and its problems to take away.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use gridjudge_contest::times::clock;
use gridjudge_problem::Verdict;
use gridjudge_standings::scoreboard::Scoring;
use serde::Deserialize;

use super::{given, go};
use crate::model::{Clarification, ClarificationId, Entry, Moment, SiteError};
use crate::services::Site;
use crate::services::contests::{ContestProblem, ContestState, Seat};
use crate::web::pages::show::{Count, Figure, Markup, Words};
use crate::web::pages::{Frame, render, render_form, sentence_of};
use crate::web::{App, Reply, download_body, file_body};

#[derive(Template)]
#[template(path = "contest/home.html")]
struct HomePage {
    frame: Frame,
    seat: Seat,
    state: Arc<ContestState>,
    mark: String,
    /// The viewer's team's, or those of their virtual run.
    entries: Vec<Entry>,
    /// From which their times count.
    start: Moment,
    /// A question that was refused.
    draft: String,
    error: Option<String>,
}

impl HomePage {
    fn problems(&self) -> &[ContestProblem] {
        self.state.problems_for(&self.seat).unwrap_or_default()
    }

    fn is_solved(&self, problem: &ContestProblem) -> bool {
        self.entries.iter().any(|entry| {
            entry.problem == problem.id && entry.verdict == Some(Verdict::AC) && !entry.is_ignored
        })
    }

    fn time_of(&self, entry: &Entry) -> String {
        clock(entry.created_at.0 - self.start.0)
    }
}

pub async fn page(site: App, frame: Frame, seat: Seat) -> Reply {
    home_page(&site, frame, seat, String::new(), None).await
}

async fn home_page(
    site: &Site,
    frame: Frame,
    seat: Seat,
    draft: String,
    refusal: Option<SiteError>,
) -> Reply {
    let state = site.contest_state(&seat).await?;
    let mut entries = site.virtual_entries(&seat, &state).await?;
    let mark = state.news(&seat, &entries).mark;
    let start = match seat.virtual_run() {
        Some((start, _)) if seat.is_in_virtual_run() || seat.team().is_none() => start,
        _ => {
            entries = state
                .sent
                .entries
                .iter()
                .filter(|entry| seat.owns(entry) && seat.sees_problems())
                .cloned()
                .collect();
            seat.start().unwrap_or_default()
        }
    };
    let (frame, error) = (frame.at(&seat.contest.url()), refusal.as_ref().map(sentence_of));
    render_form(&HomePage { frame, seat, state, mark, entries, start, draft, error }, refusal)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewTeam {
    name: String,
    organization: String,
    /// Of a team to join, in place of the others.
    code: Option<String>,
}

pub async fn enter_team(site: App, frame: Frame, seat: Seat, Form(new): Form<NewTeam>) -> Reply {
    let entered = match &new.code {
        Some(code) => site.join_team(&seat, code).await,
        None => site.register_team(&seat, &new.name, &new.organization).await.map(drop),
    };
    match entered {
        Ok(()) => go(&seat, ""),
        Err(refusal) => home_page(&site, frame, seat, String::new(), Some(refusal)).await,
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewClarification {
    text: String,
    problem: String,
    to_team: String,
    reply_to: Option<ClarificationId>,
}

/// An answer to everyone starts with the question, which the others have not seen.
pub async fn clarify(
    site: App,
    frame: Frame,
    seat: Seat,
    Form(form): Form<NewClarification>,
) -> Reply {
    let (state, to_team) = (site.contest_state(&seat).await?, given(form.to_team));
    let is_quoted = |question: &&Clarification| {
        Some(question.id) == form.reply_to
            && to_team.is_none()
            && seat.is_jury()
            && !form.text.trim().is_empty()
    };
    let quote = state
        .clarifications_for(&seat)
        .filter(is_quoted)
        .flat_map(|question| question.text.lines())
        .map(|line| format!("> {line}\n"));
    let text = String::from_iter(quote) + &form.text;
    let new = Clarification {
        to_team,
        reply_to: form.reply_to,
        problem: given(form.problem),
        text,
        ..Clarification::default()
    };
    match site.clarify(&seat, new).await {
        Ok(_) => go(&seat, if seat.is_jury() { "/jury" } else { "#clarifications" }),
        Err(refusal) => home_page(&site, frame, seat, form.text, Some(refusal)).await,
    }
}

pub async fn start_virtual_run(site: App, seat: Seat) -> Reply {
    site.start_virtual_run(&seat).await?;
    go(&seat, "")
}

#[derive(Template)]
#[template(path = "contest/statements.html")]
struct StatementsPage<'a> {
    frame: Frame,
    seat: &'a Seat,
    problems: &'a [ContestProblem],
}

pub async fn statements(site: App, frame: Frame, seat: Seat) -> Reply {
    let state = site.contest_state(&seat).await?;
    render(&StatementsPage { frame, seat: &seat, problems: state.problems_for(&seat)? })
}

pub async fn samples(site: App, seat: Seat) -> Reply {
    Ok(download_body(
        &format!("{}-samples.zip", seat.contest.id),
        file_body(site.samples_zip(&seat).await?),
    ))
}
