//! Tokens, of which only the hashes are stored. A browser's session is one too.

use super::users::{COLUMNS, lock_user};
use super::{Database, sql};
use crate::model::{Moment, Result, Slice, StoredToken, User};

impl Database {
    /// Tells whether it did: not if the account is disabled, or its password has changed since it was checked.
    pub async fn add_token(
        &self,
        user: &User,
        password_hash: &str,
        hash: &str,
        label: &str,
        expires_at: Moment,
    ) -> Result<bool> {
        let mut transaction = self.begin().await?;
        lock_user(&mut transaction, user.id).await?;
        let insert = sql!(
            "INSERT INTO tokens (hash, user_id, expires_at, label, created_at)
             SELECT $3, id, $4, $5, $6 FROM users WHERE id = $1 AND password_hash = $2 AND is_disabled = 0",
            user.id, password_hash, hash, expires_at, label, Moment::now(),
        );
        let is_added = transaction.run(insert).await? == 1;
        transaction.commit().await.map(|()| is_added)
    }

    pub async fn user_with_token(&self, hash: &str) -> Result<Option<User>> {
        let statement = format!(
            "SELECT {COLUMNS} FROM tokens JOIN users ON id = user_id WHERE hash = $1 AND expires_at > $2"
        );
        self.row(sql!(statement, hash, Moment::now())).await
    }

    /// The newest first.
    pub async fn tokens_of(&self, user: &User, slice: Slice) -> Result<Vec<StoredToken>> {
        let select = "SELECT * FROM tokens WHERE user_id = $1 AND expires_at > $2
            ORDER BY expires_at DESC, hash LIMIT $3 OFFSET $4";
        self.rows(sql!(select, user.id, Moment::now(), slice.limit, slice.offset)).await
    }

    /// Another user's token stays.
    pub async fn remove_token(&self, user: &User, hash: &str) -> Result<()> {
        self.run(sql!("DELETE FROM tokens WHERE hash = $1 AND user_id = $2", hash, user.id))
            .await
            .map(drop)
    }

    pub async fn remove_expired_tokens(&self) -> Result<()> {
        self.run(sql!("DELETE FROM tokens WHERE expires_at < $1", Moment::now())).await.map(drop)
    }
}
