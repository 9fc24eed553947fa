//! The scoreboard, its reveal, and the final results.

use std::collections::BTreeSet;
use std::sync::Arc;

use askama::Template;
use axum::extract::Query;
use gridjudge_contest::{Named, Phase};
use serde::Deserialize;
use tokio::task::block_in_place;

use crate::model::{Conflict, Result};
use crate::services::Site;
use crate::services::contests::{BoardChoice, ContestState, Juror, Seat, Shown};
use crate::web::pages::show::Words;
use crate::web::pages::{Frame, render};
use crate::web::{App, Reply, download};

#[derive(Template)]
#[template(path = "contest/scoreboard.html")]
struct ScoreboardPage {
    frame: Frame,
    seat: Seat,
    state: Arc<ContestState>,
    choice: BoardChoice,
    is_projected: bool,
    shown: Arc<Shown>,
}

impl ScoreboardPage {
    fn groups(&self) -> BTreeSet<&Named> {
        let field = self.seat.contest.stated.field.iter().flat_map(|field| &field.teams);
        self.state
            .history
            .teams
            .iter()
            .chain(field)
            .filter(|team| !team.is_hidden)
            .flat_map(|team| &team.groups)
            .collect()
    }

    /// To which more of a query is appended.
    fn address(&self, group: &str) -> String {
        let flags = [("unfrozen", self.choice.unfrozen), ("virtual", self.choice.r#virtual)]
            .into_iter()
            .filter(|(_, is_set)| *is_set);
        format!(
            "?group={}{}",
            group.escaped(),
            String::from_iter(flags.map(|(flag, _)| format!("&{flag}=true")))
        )
    }
}

#[derive(Deserialize)]
pub struct Screen {
    projector: Option<String>,
}

pub async fn page(
    site: App,
    frame: Frame,
    seat: Seat,
    Query(choice): Query<BoardChoice>,
    screen: Query<Screen>,
) -> Reply {
    let (state, shown) = (site.contest_state(&seat).await?, site.scoreboard(&seat, &choice).await?);
    render(&ScoreboardPage {
        frame,
        seat,
        state,
        choice,
        is_projected: screen.projector.is_some(),
        shown,
    })
}

#[derive(Template)]
#[template(path = "contest/reveal.html")]
struct RevealPage {
    frame: Frame,
    seat: Seat,
    step: usize,
    has_more: bool,
    table: String,
}

#[derive(Deserialize)]
pub struct Step {
    #[serde(default)]
    step: usize,
}

/// The public's scoreboard stays frozen until the last step.
pub async fn reveal(
    site: App,
    frame: Frame,
    juror: Juror,
    Query(Step { step }): Query<Step>,
) -> Reply {
    require_end(&juror)?;
    let state = site.contest_state(&juror).await?;
    let (board, has_more) = block_in_place(|| state.revealed(&juror, step));
    render(&RevealPage {
        frame,
        seat: juror.clone(),
        step,
        has_more,
        table: board.table(&board.cells()),
    })
}

fn require_end(juror: &Juror) -> Result<()> {
    (juror.phase() >= Phase::Ended)
        .then_some(())
        .ok_or_else(|| Conflict.because("there are results once the contest has ended"))
}

async fn results(site: &Site, juror: &Juror) -> Result<Arc<Shown>> {
    require_end(juror)?;
    Ok(site.contest_state(juror).await?.final_board(juror))
}

pub async fn results_csv(site: App, juror: Juror) -> Reply {
    Ok(download(
        &format!("{}-results.csv", juror.contest.id),
        results(&site, &juror).await?.board.spreadsheet(),
    ))
}

pub async fn results_html(site: App, juror: Juror) -> Reply {
    let board = &results(&site, &juror).await?.board;
    let is_final = board.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.pending == 0);
    let remark = if is_final {
        "Final standings"
    } else {
        "Standings, with some submissions still to be judged"
    };
    Ok(download(
        &format!("{}-results.html", juror.contest.id),
        board.page(&juror.set.title, remark),
    ))
}
