//! Who may have an account, and who is signed in.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::ToSchema;

use super::Site;
use crate::model::{
    Conflict, Forbidden, Moment, NewUser, NotFound, Result, SignedOut, SiteError, Slice, User,
    invalid,
};
use crate::store::{Database, Location};
use crate::system::secrets;

pub const TOKEN_LIFETIME: Duration = Duration::from_secs(180 * 24 * 3600);
pub(super) const MAX_NAME: usize = 64;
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
    /// The invitation code. If none is given, the earlier one stays, or one is made.
    pub code: Option<String>,
}

pub struct Accounts {
    pub(super) database: Database,
    hashing: Semaphore,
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
        Self { database, hashing: Semaphore::new(HASHES_AT_ONCE) }
    }

    pub async fn add(&self, name: &str, password: &str, is_admin: bool) -> Result<User> {
        let name = &String::from_iter(name.trim().nfc());
        check_name(name)?;
        let password_hash = self.hash(password).await?;
        let user = NewUser { name: name.to_owned(), password_hash, is_admin, ..NewUser::default() };
        self.database.add_users(&[user]).await?.map_err(taken)?;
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

    pub async fn set_admin(&self, user: &User, is_admin: bool) -> Result<()> {
        self.database.set_admin(user, is_admin).await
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
        let code = match wanted.code.as_deref().map(str::trim).filter(|code| !code.is_empty()) {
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

    /// Gives a new token, which is stored only as its hash.
    pub async fn sign_in(&self, from: IpAddr, name: &str, password: &str) -> Result<String> {
        let wrong = || SignedOut.because("the name or the password is wrong");
        let (user, hash) = self.verify(from, name, password).await?.ok_or_else(wrong)?;
        let (token, expiry) = (secrets::new_token(), Moment::now().plus(TOKEN_LIFETIME));
        let is_added =
            self.database.add_token(&user, &hash, &secrets::hash_token(&token), expiry).await?;
        is_added.then_some(token).ok_or_else(wrong)
    }

    pub async fn sign_out(&self, token: &str) -> Result<()> {
        self.database.remove_token(&secrets::hash_token(token)).await
    }

    pub async fn user_with_token(&self, token: &str) -> Result<Option<User>> {
        self.database.user_with_token(&secrets::hash_token(token)).await
    }

    /// Signs the user out everywhere, and gives a new token.
    pub async fn change_password(
        &self,
        from: IpAddr,
        user: &User,
        old: &str,
        new: &str,
    ) -> Result<String> {
        if self.verify(from, &user.name, old).await?.is_none() {
            return Err(Forbidden.because("the current password is wrong"));
        }
        self.accounts.set_password(user, new).await?;
        self.sign_in(from, &user.name, new).await
    }

    /// The user and the hash that the password fits. Names are public, so an unknown one need not
    /// take as long as a wrong password.
    async fn verify(
        &self,
        from: IpAddr,
        name: &str,
        password: &str,
    ) -> Result<Option<(User, String)>> {
        self.limits.admit_guess(from, name)?;
        let Some(user) = self.database.user_named(name).await? else { return Ok(None) };
        let Some(hash) = self.database.password_hash(&user).await? else { return Ok(None) };
        let (password, stored) = (password.to_owned(), hash.clone());
        if !self.accounts.in_turn(move || secrets::is_password(&password, &stored)).await? {
            return Ok(None);
        }
        self.limits.forget_guesses(from, name);
        Ok(Some((user, hash)))
    }
}

pub(super) fn taken(name: String) -> SiteError {
    Conflict.because(format!("the name `{name}` is taken"))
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
