//! The jury's list of teams, and their logins on slips.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::Form;
use serde::Deserialize;

use super::go;
use crate::model::{Member, Result, SiteError, invalid};
use crate::services::Site;
use crate::services::contests::{ContestState, Juror, Seat, Slip};
use crate::web::pages::show::{Count, Words};
use crate::web::pages::upload::Upload;
use crate::web::pages::{Frame, render, render_form, sentence_of};
use crate::web::{App, Reply};

#[derive(Template)]
#[template(path = "contest/teams.html")]
struct TeamsPage {
    frame: Frame,
    seat: Seat,
    state: Arc<ContestState>,
    /// By their team's id. The jury's is empty.
    members: HashMap<String, Vec<Member>>,
    error: Option<String>,
}

impl TeamsPage {
    fn names(&self, team: &str) -> String {
        Vec::from_iter(self.members.get(team).into_iter().flatten().map(|member| &*member.name))
            .join(", ")
    }
}

#[derive(Template)]
#[template(path = "contest/slips.html")]
struct SlipsPage {
    frame: Frame,
    seat: Seat,
    slips: Vec<Slip>,
}

impl SlipsPage {
    fn has_passwords(&self) -> bool {
        self.slips.iter().any(|slip| slip.password.is_some())
    }
}

pub async fn page(site: App, frame: Frame, juror: Juror) -> Reply {
    teams_page(&site, frame, &juror, None).await
}

async fn teams_page(site: &Site, frame: Frame, juror: &Juror, refusal: Option<SiteError>) -> Reply {
    let mut members: HashMap<String, Vec<Member>> = HashMap::new();
    for member in site.members(juror).await? {
        members.entry(member.team_id.clone().unwrap_or_default()).or_default().push(member);
    }
    let (state, error) = (site.contest_state(juror).await?, refusal.as_ref().map(sentence_of));
    render_form(&TeamsPage { frame, seat: Seat::clone(juror), state, members, error }, refusal)
}

async fn slips_page(site: &Site, frame: Frame, juror: &Juror, slips: Result<Vec<Slip>>) -> Reply {
    let frame = frame.at(&format!("{}/jury/teams", juror.contest.url()));
    match slips {
        Ok(slips) if slips.is_empty() => go(juror, "/jury/teams"),
        Ok(slips) => render(&SlipsPage { frame, seat: Seat::clone(juror), slips }),
        Err(refusal) => teams_page(site, frame, juror, Some(refusal)).await,
    }
}

pub async fn import(site: App, frame: Frame, juror: Juror, upload: Upload) -> Reply {
    let slips = match &upload.file {
        Some((name, bytes)) => site.import_teams(&juror, name, bytes).await,
        None => Err(invalid("choose a spreadsheet")),
    };
    slips_page(&site, frame, &juror, slips).await
}

#[derive(Deserialize)]
pub struct MemberChange {
    name: String,
    /// Otherwise they join the jury.
    leaves: Option<String>,
}

pub async fn change_member(
    site: App,
    frame: Frame,
    juror: Juror,
    Form(change): Form<MemberChange>,
) -> Reply {
    let slips = match change.leaves {
        Some(_) => site.remove_member(&juror, &change.name).await.map(|()| Vec::new()),
        None => site
            .add_juror(&juror, &change.name)
            .await
            .map(|slips| slips.into_iter().filter(|slip| slip.password.is_some()).collect()),
    };
    slips_page(&site, frame, &juror, slips).await
}

#[derive(Deserialize)]
pub struct SlipsWish {
    /// The id of the team that gets new passwords; empty for all.
    renews: Option<String>,
}

pub async fn slips(site: App, frame: Frame, juror: Juror, Form(wish): Form<SlipsWish>) -> Reply {
    slips_page(&site, frame, &juror, site.slips(&juror, wish.renews.as_deref()).await).await
}
