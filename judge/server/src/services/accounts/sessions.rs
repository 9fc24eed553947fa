//! Who is signed in.

use std::net::IpAddr;
use std::time::Duration;

use super::detail;
use crate::model::{Forbidden, Moment, Result, SignedOut, Slice, StoredToken, User, invalid};
use crate::services::Site;
use crate::system::secrets;

pub const TOKEN_LIFETIME: Duration = Duration::from_secs(180 * 24 * 3600);

/// What a request says of its sender.
#[derive(Clone)]
pub enum Credentials {
    None,
    Token(String),
    Password { from: IpAddr, name: String, password: String },
}

impl Site {
    /// A token that has ended is as none, since a browser may still hold it.
    pub async fn user_with(&self, credentials: &Credentials) -> Result<Option<User>> {
        match credentials {
            Credentials::None => Ok(None),
            Credentials::Token(token) => self.user_with_token(token).await,
            Credentials::Password { from, name, password } => {
                self.user_with_password(*from, name, password).await.map(Some)
            }
        }
    }

    /// Such a client sends its password with every request, so the slow hash is not made each time.
    async fn user_with_password(&self, from: IpAddr, name: &str, password: &str) -> Result<User> {
        let proof = |stored: &str| {
            blake3::hash(format!("{} {stored} {password}", self.accounts.key).as_bytes())
        };
        let mut found = self.database.user_named(name).await?;
        if let Some(user) = &found {
            let proof = proof(&self.database.password_hash(user).await?.unwrap_or_default());
            found.take_if(|user| {
                self.limits.is_locked_out(from, name)
                    || self.accounts.verified.lock().get(&user.id) != Some(&proof)
            });
        }
        let user = match found {
            Some(user) => user,
            None => {
                let verified = self.verify(from, name, password).await?;
                let (user, stored) = verified
                    .ok_or_else(|| SignedOut.because("the name or the password is wrong"))?;
                self.accounts.verified.lock().insert(user.id, proof(&stored));
                user
            }
        };
        match user.is_disabled {
            true => Err(SignedOut.because("this account is disabled; ask the host")),
            false => self.with_own_rules(user).await,
        }
    }

    /// With their extensions and their places in contests.
    async fn with_own_rules(&self, mut user: User) -> Result<User> {
        if self.catalog.listing().sets.iter().any(|set| set.contest.is_some()) {
            user.contests = self.database.memberships(user.id).await?;
        }
        self.with_extensions(user).await
    }

    /// Gives a new token, which is stored only as its hash. Its owner knows it by its `label`.
    pub async fn sign_in(
        &self,
        from: IpAddr,
        name: &str,
        password: &str,
        label: &str,
    ) -> Result<String> {
        let wrong = || SignedOut.because("the name or the password is wrong");
        let (user, hash) = self.verify(from, name, password).await?.ok_or_else(wrong)?;
        if user.is_disabled {
            return Err(Forbidden.because("this account is disabled; ask the host"));
        }
        self.new_token(&user, &hash, label).await?.ok_or_else(wrong)
    }

    /// Gives another token to whoever holds this one.
    pub async fn make_token(
        &self,
        from: IpAddr,
        user: &User,
        held: &str,
        label: &str,
    ) -> Result<String> {
        self.limits.admit_entry(from)?;
        let ended = || SignedOut.because("this session has just ended; sign in again");
        // In this order, no token outlives a change of password that comes in between.
        let hash = self.database.password_hash(user).await?.ok_or_else(ended)?;
        self.user_with_token(held).await?.ok_or_else(ended)?;
        self.new_token(user, &hash, label).await?.ok_or_else(ended)
    }

    async fn new_token(
        &self,
        user: &User,
        password_hash: &str,
        label: &str,
    ) -> Result<Option<String>> {
        let label = detail(label, "a token's name")?;
        if label.is_empty() {
            return Err(invalid("a token needs a name, to tell it from the others"));
        }
        let (token, expiry) = (secrets::new_token(), Moment::now().plus(TOKEN_LIFETIME));
        let hash = secrets::hash_token(&token);
        Ok(self
            .database
            .add_token(user, password_hash, &hash, &label, expiry)
            .await?
            .then_some(token))
    }

    pub async fn tokens(&self, user: &User, slice: Slice) -> Result<Vec<StoredToken>> {
        self.database.tokens_of(user, slice).await
    }

    pub async fn revoke_token(&self, user: &User, hash: &str) -> Result<()> {
        self.database.remove_token(user, hash).await
    }

    pub async fn sign_out(&self, user: &User, token: &str) -> Result<()> {
        self.revoke_token(user, &secrets::hash_token(token)).await
    }

    pub async fn user_with_token(&self, token: &str) -> Result<Option<User>> {
        match self.database.user_with_token(&secrets::hash_token(token)).await? {
            Some(user) => self.with_own_rules(user).await.map(Some),
            None => Ok(None),
        }
    }

    /// Signs the user out everywhere, and gives a new token.
    pub async fn change_password(
        &self,
        from: IpAddr,
        user: &User,
        old: &str,
        new: &str,
        label: &str,
    ) -> Result<String> {
        if self.verify(from, &user.name, old).await?.is_none() {
            return Err(Forbidden.because("the current password is wrong"));
        }
        self.accounts.set_password(user, new).await?;
        self.sign_in(from, &user.name, new, label).await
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
