//! Works out the accounts that a contest's list of logins asks for.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge_contest::files::Login;
use tokio::task::spawn_blocking;

use super::accounts::{HASHES_AT_ONCE, check_name};
use crate::model::{Member, NewMember, Result, SetId, folded};
use crate::store::Database;
use crate::system::secrets;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The host's. Whoever they no longer list leaves the contest.
    Files,
    Jury,
}

#[derive(Default)]
pub struct LoginPlan {
    pub members: Vec<NewMember>,
    /// The passwords that were made up, by the accounts' names.
    pub passwords: HashMap<String, String>,
    /// Why the others cannot be entered.
    pub refusals: Vec<String>,
}

enum Step {
    Enter(NewMember, Option<String>),
    Refuse(String),
}

pub async fn plan(
    database: &Database,
    contest: &SetId,
    logins: &[Login],
    source: Source,
) -> Result<LoginPlan> {
    let mut earlier: HashMap<String, Member> = database
        .members(contest)
        .await?
        .into_iter()
        .map(|member| (folded(&member.name), member))
        .collect();
    let known = Vec::from_iter(
        logins.iter().map(|login| (login.clone(), earlier.remove(&folded(&login.name)))),
    );
    let steps =
        stream::iter(known).map(|(login, member)| step(database.clone(), login, member, source));
    let mut plan = LoginPlan::default();
    for step in steps.buffered(HASHES_AT_ONCE).try_collect::<Vec<_>>().await? {
        match step {
            Step::Refuse(cause) => plan.refusals.push(cause),
            Step::Enter(new, password) => {
                plan.passwords.extend(password.map(|password| (new.member.name.clone(), password)));
                plan.members.push(new);
            }
        }
    }
    for member in
        earlier.into_values().filter(|member| member.is_from_file && source == Source::Files)
    {
        let member = Member { team_id: None, is_jury: false, is_from_file: false, ..member };
        plan.members.push(NewMember { member, password_hash: None });
    }
    Ok(plan)
}

pub async fn hashed(password: &str) -> Result<String> {
    let password = password.to_owned();
    spawn_blocking(move || secrets::hash_password(&password)).await?
}

async fn fits(password: &str, hash: Option<&str>) -> Result<bool> {
    let (password, hash) = (password.to_owned(), hash.unwrap_or_default().to_owned());
    Ok(spawn_blocking(move || secrets::is_password(&password, &hash)).await?)
}

/// A list never changes the password of an account that the contest did not make.
async fn step(
    database: Database,
    login: Login,
    earlier: Option<Member>,
    source: Source,
) -> Result<Step> {
    let name = login.name.trim();
    let role = Member {
        is_jury: login.team.is_none(),
        team_id: login.team,
        is_from_file: source == Source::Files,
        ..earlier.unwrap_or_default()
    };
    let Some(user) = database.user_named(name).await? else {
        if let Err(cause) = check_name(name) {
            return Ok(Step::Refuse(format!("there can be no account `{name}`: {cause}")));
        }
        let password = login.password.clone().unwrap_or_else(secrets::new_password);
        let hash = hashed(&password).await?;
        let member = Member {
            name: name.to_owned(),
            is_own: true,
            file_hash: login.password.as_ref().map(|_| hash.clone()),
            ..role
        };
        return Ok(Step::Enter(
            NewMember { member, password_hash: Some(hash) },
            login.password.is_none().then_some(password),
        ));
    };
    let mut new = NewMember {
        member: Member { user_id: user.id, name: user.name.clone(), ..role },
        password_hash: None,
    };
    let Some(password) = login.password else { return Ok(Step::Enter(new, None)) };
    if fits(&password, new.member.file_hash.as_deref()).await? {
        return Ok(Step::Enter(new, None));
    }
    // The jury must not come by an administrator's account.
    if new.member.is_own && !user.is_admin {
        new.password_hash = Some(hashed(&password).await?);
        new.member.file_hash.clone_from(&new.password_hash);
    } else if source == Source::Jury
        || !fits(&password, database.password_hash(&user).await?.as_deref()).await?
    {
        return Ok(Step::Refuse(format!(
            "the name `{name}` is taken; choose another, or leave out the password to mean that account"
        )));
    }
    Ok(Step::Enter(new, None))
}
