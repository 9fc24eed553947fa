//! How teams come into a contest, and get their logins.

use std::collections::HashSet;
use std::path::Path;

use gridjudge_base::text::counted;
use gridjudge_contest::files::{Login, MAX_TEAMS, read_spreadsheet, tidy_name};
use gridjudge_contest::{Named, Phase, Team};

use super::seat::{Juror, Seat};
use super::state::ContestState;
use crate::model::{
    Conflict, Forbidden, Member, NewMember, Result, StoredTeam, User, folded, invalid, names_clash,
};
use crate::services::logins::{self, Source};
use crate::services::{Listed, Site};
use crate::system::secrets;

/// A login to hand out.
pub struct Slip {
    /// Without one it is the jury's.
    pub team: Option<Team>,
    pub name: String,
    /// Only one that has just been made is known.
    pub password: Option<String>,
}

impl ContestState {
    pub fn takes_registrations(&self, seat: &Seat) -> bool {
        let none_is_listed = seat.contest.stated.teams.is_empty()
            && self.sent.stored_teams.iter().all(|team| team.code.is_some());
        seat.phase() < Phase::Ended
            && !seat.is_jury()
            && seat.contest.stated.takes_registrations.unwrap_or(none_is_listed)
    }

    /// With which others join the seat's team.
    pub fn team_code(&self, seat: &Seat) -> Option<&str> {
        self.sent
            .stored_teams
            .iter()
            .find(|stored| seat.team() == Some(&stored.team.id))?
            .code
            .as_deref()
    }
}

impl Site {
    /// Gives the new team's id.
    pub async fn register_team(
        &self,
        seat: &Seat,
        name: &str,
        organization: &str,
    ) -> Result<String> {
        let (user, state) = (seat.signed_in()?, self.open_registration(seat).await?);
        let named = |text: &str| tidy_name(text).map(|name| Named::called(&name)).map_err(invalid);
        let Named { id, name } = named(name)?;
        if state.history.teams.len() >= MAX_TEAMS {
            return Err(Conflict.because(format!("the contest has its limit of {MAX_TEAMS} teams")));
        }
        if state.history.teams.iter().any(|team| team.id == id || names_clash(&team.name, &name)) {
            return Err(Conflict.because(format!(
                "a team called `{name}` is there already; to join it, ask it for its code"
            )));
        }
        let organization =
            Some(organization).filter(|text| !text.trim().is_empty()).map(named).transpose()?;
        let team = StoredTeam {
            team: Team { id: id.clone(), name, organization, ..Team::default() },
            code: Some(secrets::new_password()),
        };
        self.database.join_team(&seat.set.id, user.id, &id, Some(&team)).await?;
        self.signals.note_any_change();
        Ok(id)
    }

    pub async fn join_team(&self, seat: &Seat, code: &str) -> Result<()> {
        let (user, state) = (seat.signed_in()?, self.open_registration(seat).await?);
        self.limits.admit_play(user)?;
        let fits = |stored: &&StoredTeam| {
            stored
                .code
                .as_ref()
                .is_some_and(|own| secrets::are_equal(own, &code.trim().to_lowercase()))
        };
        let stored = state
            .sent
            .stored_teams
            .iter()
            .find(fits)
            .ok_or_else(|| invalid("no team has this code"))?;
        self.database.join_team(&seat.set.id, user.id, &stored.team.id, None).await
    }

    async fn open_registration(&self, seat: &Seat) -> Result<std::sync::Arc<ContestState>> {
        let state = self.contest_state(seat).await?;
        state.takes_registrations(seat).then_some(state).ok_or_else(|| {
            Forbidden
                .because("you are in no team, and this contest takes no new ones; ask its jury")
        })
    }

    /// The team for which a program counts in the problem's contest. Whoever has none becomes a team of one.
    pub(in crate::services) async fn entering_team(
        &self,
        user: &User,
        listed: &Listed,
    ) -> Result<Option<String>> {
        let Some(seat) =
            Seat::at(&listed.set, Some(user)).map(|seat| Seat { at: listed.at, ..seat })
        else {
            return Ok(None);
        };
        match seat.team() {
            _ if seat.phase() == Phase::Over
                || (seat.is_jury() && !(seat.phase().is_running() && seat.team().is_some())) =>
            {
                Ok(None)
            }
            _ if !seat.phase().is_running() => Err(Forbidden
                .because("the contest has ended; practice opens once its scoreboard is thawed")),
            Some(team) if self.contest_state(&seat).await?.team(team).is_some() => {
                Ok(Some(team.to_owned()))
            }
            Some(_) => {
                Err(Forbidden.because("your team is no longer in this contest; ask its jury"))
            }
            None => match self.register_team(&seat, &user.name, "").await {
                // Two first programs may come at once.
                Err(error) if error.kind == Conflict => {
                    let own = self
                        .database
                        .memberships(user.id)
                        .await?
                        .into_iter()
                        .find(|own| own.set_id == seat.set.id);
                    own.and_then(|own| own.team_id).map(Some).ok_or(error)
                }
                made => made.map(Some),
            },
        }
    }

    /// Those in a team or on the jury.
    pub async fn members(&self, juror: &Juror) -> Result<Vec<Member>> {
        let mut members = self.database.members(&juror.set.id).await?;
        members.retain(|member| member.is_jury || member.team_id.is_some());
        Ok(members)
    }

    /// Enters all of a spreadsheet's teams or none. Gives the slips of its logins.
    pub async fn import_teams(
        &self,
        juror: &Juror,
        file_name: &str,
        bytes: &[u8],
    ) -> Result<Vec<Slip>> {
        let roster = read_spreadsheet(bytes, Path::new(file_name))?;
        let teams =
            Vec::from_iter(roster.teams.into_iter().map(|team| StoredTeam { team, code: None }));
        let what = format!("entered {} from a spreadsheet", counted(teams.len(), "team"));
        self.enter(juror, teams, roster.logins, &what).await
    }

    /// Puts an account on the jury, and makes it if it is new.
    pub async fn add_juror(&self, juror: &Juror, name: &str) -> Result<Vec<Slip>> {
        let login = Login { name: name.trim().to_owned(), password: None, team: None };
        self.enter(juror, Vec::new(), vec![login], &format!("put {} on the jury", name.trim()))
            .await
    }

    /// The account leaves its team or the jury. What it has sent stays.
    pub async fn remove_member(&self, juror: &Juror, name: &str) -> Result<()> {
        let member = self
            .members(juror)
            .await?
            .into_iter()
            .find(|member| folded(&member.name) == folded(name));
        let member = Member {
            team_id: None,
            is_jury: false,
            ..member.ok_or_else(|| invalid(format!("`{name}` is not in this contest")))?
        };
        self.database
            .put_members(&juror.set.id, &[], &[NewMember { member, password_hash: None }])
            .await?;
        self.database
            .note_act(&juror.set.id, &juror.user.name, &format!("took {name} out of the contest"))
            .await
    }

    /// A slip for each team's login. A team without one gets one. With `renews`, the accounts that the
    /// contest made for that team, or with an empty id for all teams, get new passwords.
    pub async fn slips(&self, juror: &Juror, renews: Option<&str>) -> Result<Vec<Slip>> {
        let state = self.contest_state(juror).await?;
        let is_chosen =
            |team: &str| renews.is_none_or(|chosen| chosen.is_empty() || chosen == team);
        let mut members = self.members(juror).await?;
        members.retain(|member| member.team_id.as_deref().is_some_and(is_chosen));
        let admins: HashSet<_> = self
            .database
            .all_users()
            .await?
            .into_iter()
            .filter(|user| user.is_admin)
            .map(|user| user.id)
            .collect();
        let (mut slips, mut renewed) = (Vec::new(), Vec::new());
        for member in members {
            let password = (renews.is_some() && member.is_own && !admins.contains(&member.user_id))
                .then(secrets::new_password);
            let (team, name) = (
                member.team_id.as_ref().and_then(|id| state.team(id)).cloned(),
                member.name.clone(),
            );
            if let Some(password) = &password {
                renewed.push(NewMember {
                    member,
                    password_hash: Some(logins::hashed(password).await?),
                });
            }
            slips.extend(team.map(|team| Slip { team: Some(team), name, password }));
        }
        let bare = state.history.teams.iter().filter(|team| is_chosen(&team.id));
        let logins = self.logins_for(juror, bare.map(|team| &*team.id).collect(), &[]).await?;
        let what = format!(
            "printed slips, with {}",
            counted(renewed.len() + logins.len(), "new password")
        );
        slips.extend(self.enter(juror, Vec::new(), logins, &what).await?);
        self.database.put_members(&juror.set.id, &[], &renewed).await.map(|()| slips)
    }

    async fn enter(
        &self,
        juror: &Juror,
        teams: Vec<StoredTeam>,
        mut logins: Vec<Login>,
        what: &str,
    ) -> Result<Vec<Slip>> {
        logins.extend(
            self.logins_for(juror, teams.iter().map(|stored| &*stored.team.id).collect(), &logins)
                .await?,
        );
        let mut plan = logins::plan(&self.database, &juror.set.id, &logins, Source::Jury).await?;
        if let Some(refusal) = plan.refusals.first() {
            return Err(Conflict.because(format!("nothing was entered, since {refusal}")));
        }
        self.database.note_act(&juror.set.id, &juror.user.name, what).await?;
        let state = self.contest_state(juror).await?;
        let team = |id: &String| {
            teams
                .iter()
                .map(|stored| &stored.team)
                .find(|team| team.id == *id)
                .or(state.team(id))
                .cloned()
        };
        let slip = |NewMember { member, .. }: &NewMember| Slip {
            team: member.team_id.as_ref().and_then(team),
            name: member.name.clone(),
            password: plan.passwords.remove(&member.name),
        };
        let slips = plan.members.iter().map(slip).collect();
        self.database.put_members(&juror.set.id, &teams, &plan.members).await?;
        self.signals.note_any_change();
        Ok(slips)
    }

    /// New names such as `team7`, for those of these teams that have no login yet.
    async fn logins_for(
        &self,
        juror: &Juror,
        mut teams: Vec<&str>,
        coming: &[Login],
    ) -> Result<Vec<Login>> {
        let members = self.members(juror).await?;
        let served: HashSet<&str> = members
            .iter()
            .map(|member| &member.team_id)
            .chain(coming.iter().map(|login| &login.team))
            .flatten()
            .map(String::as_str)
            .collect();
        teams.retain(|team| !served.contains(team));
        let users = if teams.is_empty() { Vec::new() } else { self.database.all_users().await? };
        let taken: HashSet<String> = users
            .iter()
            .map(|user| &user.name)
            .chain(coming.iter().map(|login| &login.name))
            .map(|name| folded(name))
            .collect();
        let names =
            (1..).map(|number| format!("team{number}")).filter(|name| !taken.contains(name));
        Ok(teams
            .into_iter()
            .zip(names)
            .map(|(team, name)| Login { name, password: None, team: Some(team.to_owned()) })
            .collect())
    }
}
