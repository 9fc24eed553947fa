//! The teams' submissions as the jury sees them, its rulings, and its rejudges.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::go;
use crate::model::{
    Change, Entry, JuryRuling, Rejudge, RejudgeId, SubmissionId, TrialState, invalid,
};
use crate::services::contests::{ContestState, Juror, Seat};
use crate::web::pages::show::{Count, Figure, Markup, Words};
use crate::web::pages::{Frame, Pager, render, typed_number};
use crate::web::{App, Reply};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Selection {
    team: String,
    problem: String,
    page: Option<u32>,
}

#[derive(Template)]
#[template(path = "contest/submissions.html")]
struct SubmissionsPage<'a> {
    frame: Frame,
    seat: &'a Seat,
    state: &'a ContestState,
    mark: String,
    selection: Selection,
    entries: Vec<&'a Entry>,
    pager: Pager,
}

pub async fn submissions(
    site: App,
    frame: Frame,
    juror: Juror,
    Query(selection): Query<Selection>,
) -> Reply {
    let (state, slice) = (&*site.contest_state(&juror).await?, Pager::slice(selection.page));
    let is_chosen = |entry: &&Entry| {
        ["", &entry.team_id].contains(&&*selection.team)
            && ["", state.label(entry)].contains(&&*selection.problem)
    };
    let mut entries = state
        .sent
        .entries
        .iter()
        .rev()
        .filter(is_chosen)
        .skip(slice.offset as usize)
        .take(slice.limit as usize)
        .collect();
    let pager = Pager::around(&frame, slice, &mut entries);
    render(&SubmissionsPage {
        frame,
        seat: &juror,
        state,
        mark: state.news(&juror, &[]).mark,
        selection,
        entries,
        pager,
    })
}

#[derive(Deserialize)]
pub struct NewRuling {
    submission: SubmissionId,
    /// A verdict, `ignore` or `none`.
    ruling: String,
    #[serde(default)]
    score: String,
    reason: String,
}

pub async fn rule(site: App, juror: Juror, Form(new): Form<NewRuling>) -> Reply {
    let ruling = match &*new.ruling {
        "none" => JuryRuling::None,
        "ignore" => JuryRuling::Ignored,
        other => {
            let verdict = serde_json::from_value(other.into())
                .map_err(|_| invalid(format!("`{other}` is no verdict")))?;
            JuryRuling::Verdict(verdict, typed_number(&new.score)?)
        }
    };
    site.rule(&juror, new.submission, ruling, &new.reason).await?;
    Ok(Redirect::to(&format!("/submissions/{}", new.submission)).into_response())
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewTrial {
    problem: String,
    /// In place of a whole problem.
    submission: Option<SubmissionId>,
}

pub async fn start_trial(site: App, juror: Juror, Form(new): Form<NewTrial>) -> Reply {
    go(
        &juror,
        &format!(
            "/jury/rejudges/{}",
            site.start_trial(&juror, &new.problem, new.submission).await?
        ),
    )
}

#[derive(Template)]
#[template(path = "contest/rejudge.html")]
struct TrialPage {
    frame: Frame,
    seat: Seat,
    state: Arc<ContestState>,
    trial: Rejudge,
    changes: Vec<Change>,
}

pub async fn trial(
    site: App,
    frame: Frame,
    juror: Juror,
    Path((_, id)): Path<(String, RejudgeId)>,
) -> Reply {
    let ((trial, changes), state) =
        (site.trial(&juror, id).await?, site.contest_state(&juror).await?);
    render(&TrialPage { frame, seat: juror.clone(), state, trial, changes })
}

#[derive(Deserialize)]
pub struct Settlement {
    applies: bool,
}

pub async fn settle_trial(
    site: App,
    juror: Juror,
    Path((_, id)): Path<(String, RejudgeId)>,
    Form(settlement): Form<Settlement>,
) -> Reply {
    site.settle_trial(&juror, id, settlement.applies).await?;
    go(&juror, &format!("/jury/rejudges/{id}"))
}
