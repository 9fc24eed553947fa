//! The two ways in which an account ends: its work goes with it, or to another account.

use super::{lock_names, lock_users, read, recompute, require_other_admin, write};
use crate::model::{Conflict, Result, User, UserId};
use crate::store::{Database, Transaction, sql};

impl Database {
    /// Deletes all that is theirs too.
    pub async fn delete_user(&self, id: UserId) -> Result<()> {
        let mut transaction = self.begin().await?;
        lock_names(&mut transaction).await?;
        lock_users(&mut transaction, vec![id]).await?;
        let user = read(&mut transaction, id).await?;
        require_other_admin(&mut transaction, &user).await?;
        for delete in [
            "DELETE FROM rejudged WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = $1)",
            // Their contents, files and jobs go by cascade.
            "DELETE FROM submissions WHERE user_id = $1",
        ] {
            transaction.run(sql!(delete, id)).await?;
        }
        remove(&mut transaction, id).await?;
        transaction.commit().await
    }

    /// `into` keeps its name, password and rights, and gains the work and the details of `from`.
    pub async fn merge_users(&self, from: UserId, into: UserId) -> Result<User> {
        let mut transaction = self.begin().await?;
        lock_names(&mut transaction).await?;
        lock_users(&mut transaction, vec![from, into]).await?;
        let (from, into) =
            (read(&mut transaction, from).await?, read(&mut transaction, into).await?);
        require_other_admin(&mut transaction, &from).await?;
        let merged = merged(&from, into)?;
        write(&mut transaction, &merged).await?;
        for statement in [
            "UPDATE submissions SET user_id = $2 WHERE user_id = $1",
            "UPDATE jobs SET owner = $2 WHERE owner = $1",
            "UPDATE challenges SET user_id = $2
             WHERE user_id = $1 AND problem NOT IN (SELECT problem FROM challenges WHERE user_id = $2)",
            "INSERT INTO hints (user_id, problem, board) SELECT $2, problem, board FROM hints WHERE user_id = $1
             ON CONFLICT DO NOTHING",
            "UPDATE extensions SET user_id = $2 WHERE user_id = $1",
            "UPDATE members SET user_id = $2, is_own = 0, is_jury = 0
             WHERE user_id = $1 AND set_id NOT IN (SELECT set_id FROM members WHERE user_id = $2)",
            "UPDATE adjustments SET user_id = $2 WHERE user_id = $1
             AND (problem, set_id) NOT IN (SELECT problem, set_id FROM adjustments WHERE user_id = $2)",
        ] {
            transaction.run(sql!(statement, from.id, merged.id)).await?;
        }
        remove(&mut transaction, from.id).await?;
        recompute(&mut transaction, merged.id).await?;
        transaction.commit().await.map(|()| merged)
    }
}

fn merged(from: &User, mut into: User) -> Result<User> {
    if let (Some(one), Some(other)) = (&from.student_id, &into.student_id)
        && one != other
    {
        return Err(Conflict.because(format!(
            "`{}` has the id {one} and `{}` the id {other}; if they are one person, clear the wrong id first",
            from.name, into.name
        )));
    }
    into.full_name = into.full_name.or_else(|| from.full_name.clone());
    into.student_id = into.student_id.or_else(|| from.student_id.clone());
    into.email = into.email.or_else(|| from.email.clone());
    into.is_listed |= from.is_listed;
    into.groups.extend_from_slice(&from.groups);
    into.groups.sort();
    into.groups.dedup();
    Ok(into)
}

/// Removes a user who has no submissions left.
async fn remove(transaction: &mut Transaction, user: UserId) -> Result<()> {
    for table in
        ["tokens", "sent_forms", "challenges", "hints", "extensions", "adjustments", "members"]
    {
        transaction.run(sql!(format!("DELETE FROM {table} WHERE user_id = $1"), user)).await?;
    }
    // It takes them out of the standings, the totals and the problems' counts.
    recompute(transaction, user).await?;
    transaction.run(sql!("DELETE FROM users WHERE id = $1", user)).await.map(drop)
}
