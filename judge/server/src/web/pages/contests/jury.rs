//! What the jury sees at a glance, the contest's times, and balloons.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use gridjudge_contest::Phase;
use gridjudge_contest::times::{clock, parse_relative};
use gridjudge_problem::Verdict;
use serde::Deserialize;

use super::go;
use crate::model::{Entry, JuryAct, Moment, Rejudge, SubmissionId, TrialState, invalid};
use crate::services::contests::{Balloon, ContestState, Juror, Seat};
use crate::services::{CatalogFault, QueueState};
use crate::web::pages::show::{Count, Markup, Words};
use crate::web::pages::{Frame, render};
use crate::web::{App, Reply};

#[derive(Template)]
#[template(path = "contest/jury.html")]
struct JuryPage {
    frame: Frame,
    seat: Seat,
    state: Arc<ContestState>,
    mark: String,
    queue: QueueState,
    faults: Vec<CatalogFault>,
    trials: Vec<Rejudge>,
    acts: Vec<JuryAct>,
}

impl JuryPage {
    fn with_verdict(&self, verdict: Option<Verdict>) -> Vec<&Entry> {
        self.state
            .sent
            .entries
            .iter()
            .filter(|entry| entry.verdict == verdict && !entry.is_ignored)
            .collect()
    }

    fn label(&self, trial: &Rejudge) -> &str {
        self.state
            .problems
            .iter()
            .find(|problem| problem.id == trial.problem_id)
            .map_or("–", |problem| &problem.shown.label)
    }
}

pub async fn overview(site: App, frame: Frame, juror: Juror) -> Reply {
    let (state, queue) = (site.contest_state(&juror).await?, site.queue_state().await?);
    let (trials, acts) = (site.trials(&juror).await?, site.jury_acts(&juror).await?);
    let is_own = |fault: &&CatalogFault| {
        fault.name == format!("set {}", juror.set.name)
            || juror.set.columns.iter().any(|column| column.name == fault.name)
    };
    let faults = site.catalog.listing().faults.iter().filter(is_own).cloned().collect();
    render(&JuryPage {
        frame,
        seat: juror.clone(),
        mark: state.news(&juror, &[]).mark,
        state,
        queue,
        faults,
        trials,
        acts,
    })
}

#[derive(Deserialize)]
#[serde(tag = "act", rename_all = "kebab-case")]
pub enum NewTimes {
    /// Without a time, the contest waits.
    Start {
        time: String,
        zone: Option<String>,
    },
    StartNow,
    Length {
        length: String,
    },
    Thaw,
}

pub async fn retime(site: App, juror: Juror, Form(new): Form<NewTimes>) -> Reply {
    match new {
        NewTimes::Start { time, zone } => {
            match juror.set.typed_time(Some(&time), zone.as_deref())? {
                Some(start) if start < juror.at => {
                    return Err(invalid("this time has passed; “Start now” starts the contest"));
                }
                start => site.move_start(&juror, start).await?,
            }
        }
        NewTimes::StartNow => site.move_start(&juror, Some(Moment::now())).await?,
        NewTimes::Length { length } => {
            site.move_end(
                &juror,
                parse_relative(&length)
                    .ok_or_else(|| invalid(format!("`{length}` is no length such as 5:15:00")))?,
            )
            .await?;
        }
        NewTimes::Thaw => {
            return site.thaw(&juror, juror.at).await.and_then(|()| go(&juror, "/scoreboard"));
        }
    }
    go(&juror, "/jury")
}

#[derive(Template)]
#[template(path = "contest/balloons.html")]
struct BalloonsPage<'a> {
    frame: Frame,
    seat: &'a Seat,
    state: &'a ContestState,
    mark: String,
    balloons: Vec<Balloon<'a>>,
}

pub async fn balloons(site: App, frame: Frame, juror: Juror) -> Reply {
    let state = &*site.contest_state(&juror).await?;
    let mut balloons = state.balloons(&juror);
    balloons.sort_by_key(|balloon| balloon.is_given);
    render(&BalloonsPage {
        frame,
        seat: &juror,
        state,
        mark: state.news(&juror, &[]).mark,
        balloons,
    })
}

#[derive(Deserialize)]
pub struct GivenBalloon {
    submission: SubmissionId,
}

pub async fn give_balloon(site: App, juror: Juror, Form(given): Form<GivenBalloon>) -> Reply {
    site.give_balloon(&juror, given.submission).await?;
    go(&juror, "/jury/balloons")
}
