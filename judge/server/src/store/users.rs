//! Accounts and their tokens.

use super::{Database, Transaction, sql};
use crate::model::{Moment, NewUser, Result, Slice, User, UserId, folded};

const COLUMNS: &str = "id, name, full_name, student_id, is_admin, is_listed, in_groups, created_at";

impl Database {
    /// Adds all of them or none. The error is a name that is taken.
    pub async fn add_users(&self, users: &[NewUser]) -> Result<Result<(), String>> {
        let mut transaction = self.begin().await?;
        for user in users {
            let insert = sql!(
                "INSERT INTO users (name, folded_name, full_name, student_id, password_hash, is_admin, created_at, is_listed)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
                &*user.name,
                &*folded(&user.name),
                user.full_name.as_deref(),
                user.student_id.as_deref(),
                &*user.password_hash,
                user.is_admin, Moment::now(), user.full_name.is_some(),
            );
            if transaction.run(insert).await? == 0 {
                return Ok(Err(user.name.clone()));
            }
        }
        transaction.commit().await.map(Ok)
    }

    pub async fn user_named(&self, name: &str) -> Result<Option<User>> {
        let statement = format!("SELECT {COLUMNS} FROM users WHERE folded_name = $1");
        self.row(sql!(statement, &*folded(name))).await
    }

    /// Those whose name, full name or id holds `part`, by name.
    pub async fn users(&self, part: &str, slice: Slice) -> Result<Vec<User>> {
        let escaped = folded(part).replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let statement = format!(
            "SELECT {COLUMNS} FROM users
             WHERE folded_name || ' ' || LOWER(COALESCE(full_name, '') || ' ' || COALESCE(student_id, ''))
                 LIKE $1 ESCAPE '!'
             ORDER BY folded_name LIMIT $2 OFFSET $3"
        );
        self.rows(sql!(statement, &*format!("%{escaped}%"), slice.limit, slice.offset)).await
    }

    pub async fn all_users(&self) -> Result<Vec<User>> {
        self.users("", Slice { offset: 0, limit: i64::MAX }).await
    }

    pub async fn has_admin(&self) -> Result<bool> {
        let statement = sql!("SELECT id FROM users WHERE is_admin = 1 LIMIT 1");
        self.exists(statement).await
    }

    pub async fn set_admin(&self, user: &User, is_admin: bool) -> Result<()> {
        let statement = sql!("UPDATE users SET is_admin = $2 WHERE id = $1", user.id, is_admin);
        self.run(statement).await.map(drop)
    }

    pub async fn password_hash(&self, user: &User) -> Result<Option<String>> {
        Ok(self.column(sql!("SELECT password_hash FROM users WHERE id = $1", user.id)).await?.pop())
    }

    /// Also signs the user out everywhere.
    pub async fn set_password_hash(&self, user: &User, hash: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sql!("UPDATE users SET password_hash = $2 WHERE id = $1", user.id, hash);
        transaction.run(update).await?;
        transaction.run(sql!("DELETE FROM tokens WHERE user_id = $1", user.id)).await?;
        transaction.commit().await
    }

    /// Tells whether it did: not if the password has changed since it was checked.
    pub async fn add_token(
        &self,
        user: &User,
        password_hash: &str,
        hash: &str,
        expires_at: Moment,
    ) -> Result<bool> {
        let mut transaction = self.begin().await?;
        lock_user(&mut transaction, user.id).await?;
        let insert = sql!(
            "INSERT INTO tokens SELECT $3, id, $4 FROM users WHERE id = $1 AND password_hash = $2",
            user.id,
            password_hash,
            hash,
            expires_at,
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

    pub async fn remove_token(&self, hash: &str) -> Result<()> {
        self.run(sql!("DELETE FROM tokens WHERE hash = $1", hash)).await.map(drop)
    }

    pub async fn remove_expired_tokens(&self) -> Result<()> {
        self.run(sql!("DELETE FROM tokens WHERE expires_at < $1", Moment::now())).await.map(drop)
    }
}

/// Holds other transactions on this user's results back until this one ends.
pub(super) async fn lock_user(transaction: &mut Transaction, user: UserId) -> Result<()> {
    if transaction.is_postgres() {
        transaction.run(sql!("SELECT id FROM users WHERE id = $1 FOR NO KEY UPDATE", user)).await?;
    }
    Ok(())
}
