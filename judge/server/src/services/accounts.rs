//! Who may have an account, and what it says of them.

mod sessions;

use std::collections::HashMap;
use std::net::IpAddr;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::ToSchema;

pub use self::sessions::{Credentials, TOKEN_LIFETIME};
use super::Site;
use crate::model::{
    Forbidden, NewUser, NotFound, Result, Slice, User, UserChange, UserId, invalid,
};
use crate::store::{Database, Location};
use crate::system::secrets;

pub(super) const MAX_NAME: usize = 64;
/// Of a full name, an id, an address, a group or a token's label.
const MAX_DETAIL: usize = 254;
const MAX_GROUPS: usize = 100;
const MIN_PASSWORD: usize = 8;
const MAX_PASSWORD: usize = 1024;
/// Each takes 19 MiB.
pub(super) const HASHES_AT_ONCE: usize = 4;
const ADMISSION: &str = "registration";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Registration {
    #[default]
    Open,
    /// Whoever has the invitation code.
    Invite,
    Closed,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Admission {
    pub registration: Registration,
    /// The invitation code. If it is left out, the earlier one stays. If it is empty, a new one is made.
    pub code: Option<String>,
}

pub struct Accounts {
    pub(super) database: Database,
    hashing: Semaphore,
    /// For each user, a quick hash of the password that last fitted, and of its stored hash.
    verified: Mutex<HashMap<UserId, blake3::Hash>>,
    /// Of those hashes.
    key: String,
}

impl Accounts {
    /// Those of the site in this database, which is made if it is missing.
    pub async fn open(location: &Location) -> Result<Self> {
        Database::open(location).await.map(Self::new)
    }

    /// Waits until the database is whole on disk.
    pub async fn close(self) {
        self.database.close().await;
    }

    pub(super) fn new(database: Database) -> Self {
        Self {
            database,
            hashing: Semaphore::new(HASHES_AT_ONCE),
            verified: Mutex::default(),
            key: secrets::new_token(),
        }
    }

    pub async fn add(&self, name: &str, password: &str, is_admin: bool) -> Result<User> {
        let name = &String::from_iter(name.trim().nfc());
        check_name(name)?;
        let password_hash = self.hash(password).await?;
        let user = NewUser { name: name.to_owned(), password_hash, is_admin, ..NewUser::default() };
        self.database.add_users(&[user]).await?;
        tracing::info!(user = name, is_admin, "account made");
        self.named(name).await
    }

    /// Capital letters make no difference.
    pub async fn named(&self, name: &str) -> Result<User> {
        let user = self.database.user_named(name).await?;
        user.ok_or_else(|| NotFound.because(format!("there is no user `{name}`")))
    }

    /// By name.
    pub async fn all(&self) -> Result<Vec<User>> {
        self.database.all_users().await
    }

    pub(crate) async fn search(&self, part: &str, slice: Slice) -> Result<Vec<User>> {
        self.database.users(part, slice).await
    }

    /// Also signs the user out everywhere.
    pub async fn set_password(&self, user: &User, password: &str) -> Result<()> {
        self.database.set_password_hash(user, &self.hash(password).await?).await?;
        tracing::info!(user = user.name, "password changed");
        Ok(())
    }

    /// Renames, corrects, promotes or disables an account, but leaves the site an administrator.
    pub async fn change(&self, user: &User, change: UserChange) -> Result<User> {
        // A name that an earlier version let in may stay.
        let name = change
            .name
            .as_deref()
            .filter(|name| *name != user.name)
            .map(|name| String::from_iter(name.trim().nfc()));
        name.as_deref().map(check_name).transpose()?;
        let tidied = |text: &Option<String>, what| {
            text.as_deref().map(|text| detail(text, what)).transpose()
        };
        let change = UserChange {
            name,
            full_name: tidied(&change.full_name, "a full name")?,
            student_id: tidied(&change.student_id, "an id")?,
            email: tidied(&change.email, "an address")?,
            groups: change.groups.as_deref().map(group_names).transpose()?,
            ..change
        };
        if change.email.as_ref().is_some_and(|email| !email.is_empty() && !email.contains('@')) {
            return Err(invalid("an e-mail address has an @ in it"));
        }
        let new = self.database.change_user(user.id, &change).await?;
        tracing::info!(
            user = user.name,
            name = new.name,
            is_admin = new.is_admin,
            is_disabled = new.is_disabled,
            "account changed"
        );
        Ok(new)
    }

    /// Moves all of one account's work to another, and ends it.
    pub async fn merge(&self, from: &User, into: &User) -> Result<User> {
        if from.id == into.id {
            return Err(invalid(format!("`{}` cannot be merged into itself", from.name)));
        }
        let merged = self.database.merge_users(from.id, into.id).await?;
        tracing::info!(user = from.name, into = into.name, "account merged");
        Ok(merged)
    }

    /// With all its submissions and results.
    pub async fn delete(&self, user: &User) -> Result<()> {
        self.database.delete_user(user.id).await?;
        tracing::info!(user = user.name, "account deleted");
        Ok(())
    }

    /// Gives the new, random password.
    pub(crate) async fn reset_password(&self, name: &str) -> Result<String> {
        let password = secrets::new_password();
        self.set_password(&self.named(name).await?, &password).await.map(|()| password)
    }

    pub(super) async fn hash(&self, password: &str) -> Result<String> {
        check_password(password)?;
        let password = password.to_owned();
        self.in_turn(move || secrets::hash_password(&password)).await?
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let _permit = self.hashing.acquire().await;
        Ok(tokio::task::spawn_blocking(work).await?)
    }

    async fn stored_admission(&self) -> Result<Admission> {
        let stored = self.database.setting(ADMISSION).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }

    /// It has a code only while one is asked for.
    pub(crate) async fn admission(&self) -> Result<Admission> {
        let Admission { registration, code } = self.stored_admission().await?;
        Ok(Admission { registration, code: code.filter(|_| registration == Registration::Invite) })
    }

    pub(crate) async fn set_registration(&self, wanted: Admission) -> Result<()> {
        let code = match wanted.code.as_deref().map(str::trim) {
            Some("") => secrets::new_password(),
            Some(code) if (4..=100).contains(&code.chars().count()) => code.to_owned(),
            Some(_) => return Err(invalid("an invitation code has 4 to 100 characters")),
            None => self.stored_admission().await?.code.unwrap_or_else(secrets::new_password),
        };
        let admission = serde_json::to_string(&Admission { code: Some(code), ..wanted })?;
        self.database.set_setting(ADMISSION, &admission).await
    }
}

impl Site {
    pub async fn register(
        &self,
        from: IpAddr,
        name: &str,
        password: &str,
        code: Option<&str>,
    ) -> Result<User> {
        self.limits.admit_entry(from)?;
        let admission = self.accounts.admission().await?;
        if admission.registration == Registration::Closed {
            return Err(Forbidden.because("registration is closed; ask the host for an account"));
        }
        if let Some(wanted) = admission.code {
            let missing =
                || Forbidden.because("registration needs an invitation `code`; ask the host");
            let code = code.map(str::trim).filter(|code| !code.is_empty()).ok_or_else(missing)?;
            if !secrets::are_equal(&code.to_lowercase(), &wanted.to_lowercase()) {
                return Err(Forbidden.because("the invitation code is wrong"));
            }
        }
        self.accounts.add(name, password, false).await
    }
}

/// One line of text, with single spaces. `what` names it in the error.
pub(super) fn detail(text: &str, what: &str) -> Result<String> {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    if text.chars().count() > MAX_DETAIL || text.contains(char::is_control) {
        return Err(invalid(format!(
            "{what} has at most {MAX_DETAIL} characters, and no control character"
        )));
    }
    Ok(text)
}

/// In order, and each once.
pub(super) fn group_names(given: &[String]) -> Result<Vec<String>> {
    let mut names =
        given.iter().map(|name| detail(name, "a group's name")).collect::<Result<Vec<_>>>()?;
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    if names.len() > MAX_GROUPS {
        return Err(invalid(format!("a user is in at most {MAX_GROUPS} groups")));
    }
    Ok(names)
}

pub(super) fn check_name(name: &str) -> Result<()> {
    let is_allowed =
        |sign: char| sign.is_alphanumeric() || is_combining_mark(sign) || "._-@+ ".contains(sign);
    let is_good = name.starts_with(char::is_alphanumeric)
        && name.chars().all(is_allowed)
        && name.chars().count() <= MAX_NAME
        && !name.contains("  ");
    is_good.then_some(()).ok_or_else(|| {
        invalid(format!(
            "a name starts with a letter or a digit, and has up to {MAX_NAME} letters, digits, single spaces \
             and the signs . _ - @ +"
        ))
    })
}

pub(super) fn check_password(password: &str) -> Result<()> {
    match password.chars().count() {
        MIN_PASSWORD..=MAX_PASSWORD => Ok(()),
        ..MIN_PASSWORD => {
            Err(invalid(format!("a password needs at least {MIN_PASSWORD} characters")))
        }
        _ => Err(invalid(format!("a password has at most {MAX_PASSWORD} characters"))),
    }
}
