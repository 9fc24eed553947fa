//! Accounts.

mod removal;

use super::standings::Part;
use super::{Database, Transaction, sql};
use crate::model::{
    Conflict, Moment, NewUser, NotFound, Result, Slice, User, UserChange, UserId, folded,
    names_clash, searchable, skeleton,
};

pub(super) const COLUMNS: &str = "id, name, full_name, student_id, email, is_admin, is_disabled, is_listed, in_groups, users.created_at";

impl Database {
    /// Adds all of them or none.
    pub async fn add_users(&self, users: &[NewUser]) -> Result<()> {
        self.enrol(users, &[], &[]).await
    }

    /// Adds accounts, changes others, and gives some a new password's hash: all of it or nothing.
    pub async fn enrol(
        &self,
        new: &[NewUser],
        changes: &[(UserId, UserChange)],
        hashes: &[(UserId, String)],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        lock_names(&mut transaction).await?;
        for user in new {
            insert(&mut transaction, user).await?;
        }
        lock_users(
            &mut transaction,
            changes.iter().map(|(id, _)| *id).chain(hashes.iter().map(|(id, _)| *id)).collect(),
        )
        .await?;
        for (id, change) in changes {
            let old = read(&mut transaction, *id).await?;
            update(&mut transaction, &old, &change.applied_to(&old)).await?;
        }
        for (id, hash) in hashes {
            set_password_hash(&mut transaction, *id, hash).await?;
        }
        transaction.commit().await
    }

    pub async fn change_user(&self, id: UserId, change: &UserChange) -> Result<User> {
        let mut transaction = self.begin().await?;
        lock_names(&mut transaction).await?;
        lock_users(&mut transaction, vec![id]).await?;
        let old = read(&mut transaction, id).await?;
        let new = change.applied_to(&old);
        update(&mut transaction, &old, &new).await?;
        transaction.commit().await.map(|()| new)
    }

    pub async fn user_named(&self, name: &str) -> Result<Option<User>> {
        let statement = format!("SELECT {COLUMNS} FROM users WHERE folded_name = $1");
        self.row(sql!(statement, &*folded(name))).await
    }

    /// Those whose name, full name, id, address or group holds `part`, by name.
    pub async fn users(&self, part: &str, slice: Slice) -> Result<Vec<User>> {
        let escaped = searchable(part).replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let statement = format!(
            "SELECT {COLUMNS} FROM users WHERE COALESCE(search_text, folded_name) LIKE $1 ESCAPE '!'
             ORDER BY folded_name LIMIT $2 OFFSET $3"
        );
        self.rows(sql!(statement, &*format!("%{escaped}%"), slice.limit, slice.offset)).await
    }

    pub async fn all_users(&self) -> Result<Vec<User>> {
        self.users("", Slice { offset: 0, limit: i64::MAX }).await
    }

    pub async fn has_admin(&self) -> Result<bool> {
        self.exists(sql!("SELECT id FROM users WHERE is_admin = 1 AND is_disabled = 0 LIMIT 1"))
            .await
    }

    pub async fn password_hash(&self, user: &User) -> Result<Option<String>> {
        Ok(self.column(sql!("SELECT password_hash FROM users WHERE id = $1", user.id)).await?.pop())
    }

    /// Also signs the user out everywhere.
    pub async fn set_password_hash(&self, user: &User, hash: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        set_password_hash(&mut transaction, user.id, hash).await?;
        transaction.commit().await
    }
}

/// Holds other transactions on this user's results back until this one ends.
pub(super) async fn lock_user(transaction: &mut Transaction, user: UserId) -> Result<()> {
    if transaction.is_postgres() {
        transaction.run(sql!("SELECT id FROM users WHERE id = $1 FOR NO KEY UPDATE", user)).await?;
    }
    Ok(())
}

/// Lets one transaction at a time decide who has which name, and who runs the site.
pub(super) async fn lock_names(transaction: &mut Transaction) -> Result<()> {
    if transaction.is_postgres() {
        // The number is arbitrary.
        transaction.run(sql!("SELECT pg_advisory_xact_lock(1735289445)")).await?;
    }
    Ok(())
}

/// Takes every lock before any standing changes, since other results wait for a changed tally.
pub(super) async fn lock_users(transaction: &mut Transaction, users: Vec<UserId>) -> Result<()> {
    if transaction.is_postgres() && !users.is_empty() {
        // A change of the sets' rules holds this table first, and then needs the users' rows.
        transaction.run(sql!("LOCK TABLE standings IN ROW EXCLUSIVE MODE")).await?;
        for user in users {
            lock_user(transaction, user).await?;
        }
    }
    Ok(())
}

async fn read(transaction: &mut Transaction, id: UserId) -> Result<User> {
    let user =
        transaction.row(sql!(format!("SELECT {COLUMNS} FROM users WHERE id = $1"), id)).await?;
    user.ok_or_else(|| NotFound.because("this account has just been deleted"))
}

pub(super) async fn insert(transaction: &mut Transaction, new: &NewUser) -> Result<UserId> {
    require_free(transaction, &new.name, None).await?;
    let user = User {
        name: new.name.clone(),
        full_name: new.full_name.clone(),
        student_id: new.student_id.clone(),
        email: new.email.clone(),
        groups: new.groups.clone(),
        is_admin: new.is_admin,
        is_listed: new.full_name.is_some(),
        ..User::default()
    };
    let insert = sql!(
        "INSERT INTO users (name, folded_name, password_hash, is_admin, created_at)
         VALUES ($1, $2, $3, 0, $4) RETURNING id",
        &*user.name,
        &*folded(&user.name),
        &*new.password_hash,
        Moment::now(),
    );
    let id = transaction.value(insert).await?;
    write(transaction, &User { id, ..user }).await.map(|()| id)
}

async fn write(transaction: &mut Transaction, user: &User) -> Result<()> {
    let update = sql!(
        "UPDATE users SET name = $2, folded_name = $3, skeleton = $4, search_text = $5, full_name = $6,
             student_id = $7, email = $8, in_groups = $9, is_listed = $10, is_admin = $11, is_disabled = $12
         WHERE id = $1",
        user.id, &*user.name, &*folded(&user.name), &*skeleton(&user.name), &*user.search_text(),
        user.full_name.as_deref(), user.student_id.as_deref(), user.email.as_deref(), &*user.groups.join("\n"),
        user.is_listed, user.is_admin, user.is_disabled,
    );
    transaction.run(update).await.map(drop)
}

/// The names and the user are locked.
async fn update(transaction: &mut Transaction, old: &User, new: &User) -> Result<()> {
    // Look-alikes that an earlier version let in keep their names.
    if new.name != old.name {
        require_free(transaction, &new.name, Some(old.id)).await?;
    }
    if !new.runs_site() {
        require_other_admin(transaction, old).await?;
    }
    write(transaction, new).await?;
    if new.is_disabled {
        transaction.run(sql!("DELETE FROM tokens WHERE user_id = $1", new.id)).await?;
    }
    if (new.is_listed, &new.groups) != (old.is_listed, &old.groups) {
        recompute(transaction, new.id).await?;
    }
    Ok(())
}

pub(super) async fn recompute(transaction: &mut Transaction, user: UserId) -> Result<()> {
    Part { users: user..=user, problems: None }.recompute(transaction).await
}

pub(super) async fn set_password_hash(
    transaction: &mut Transaction,
    user: UserId,
    hash: &str,
) -> Result<()> {
    transaction.run(sql!("UPDATE users SET password_hash = $2 WHERE id = $1", user, hash)).await?;
    transaction.run(sql!("DELETE FROM tokens WHERE user_id = $1", user)).await.map(drop)
}

async fn require_free(
    transaction: &mut Transaction,
    name: &str,
    owner: Option<UserId>,
) -> Result<()> {
    let select = "SELECT name FROM users WHERE (folded_name = $1 OR skeleton = $2) AND id <> $3";
    let select = sql!(select, &*folded(name), &*skeleton(name), owner.unwrap_or_default());
    let others: Vec<String> = transaction.column(select).await?;
    match others.iter().find(|other| names_clash(name, other)) {
        None => Ok(()),
        Some(other) if folded(other) == folded(name) => {
            Err(Conflict.because(format!("the name `{name}` is taken")))
        }
        Some(other) => Err(Conflict
            .because(format!("the name `{name}` looks too much like `{other}`, which is taken"))),
    }
}

/// Call it before this user stops running the site.
async fn require_other_admin(transaction: &mut Transaction, user: &User) -> Result<()> {
    let others = "SELECT id FROM users WHERE is_admin = 1 AND is_disabled = 0 AND id <> $1 LIMIT 1";
    if user.runs_site() && transaction.fetch(sql!(others, user.id)).await?.is_empty() {
        return Err(Conflict.because(format!(
            "`{}` is the last administrator; promote another user first",
            user.name
        )));
    }
    Ok(())
}

/// For the accounts of an earlier schema.
pub(super) async fn fill_derived_columns(transaction: &mut Transaction) -> Result<()> {
    let select = format!("SELECT {COLUMNS} FROM users WHERE search_text IS NULL");
    for user in transaction.rows::<User>(sql!(select)).await? {
        let update = "UPDATE users SET skeleton = $2, search_text = $3 WHERE id = $1";
        transaction
            .run(sql!(update, user.id, &*skeleton(&user.name), &*user.search_text()))
            .await?;
    }
    Ok(())
}
