//! Extensions and adjustments. Each change brings the standings into line as it is made.

use gridjudge_standings::is_same_group;
use serde::Deserialize;

use super::users::{COLUMNS, lock_names, lock_users, recompute};
use super::{Bytes, Database, sql, standings};
use crate::model::{
    Adjustment, CountedProgram, Extension, ProblemId, Record, Result, SetId, SubmissionId, User,
    UserId,
};

/// It takes the problem, the set and how many. The staff's own tries are left out.
const COUNTED: &str = "SELECT u.name AS user_name, COALESCE(st.submission_id, (
        SELECT MAX(id) FROM submissions s
        WHERE s.user_id = st.user_id AND s.problem = st.problem AND s.kind = 'programs' AND s.verdict <> 'JE')) AS id
    FROM standings st JOIN users u ON u.id = st.user_id
    WHERE st.problem = $1 AND st.set_id = $2 AND st.kind = 'programs' AND st.tries > 0 AND u.is_admin = 0
    ORDER BY u.folded_name LIMIT $3";

impl Database {
    /// A user's own, and all groups'.
    pub async fn extensions_near(&self, user: UserId) -> Result<Vec<Extension>> {
        self.rows(sql!("SELECT * FROM extensions WHERE user_id = $1 OR user_id IS NULL", user))
            .await
    }

    pub async fn extensions_in(&self, set: &SetId) -> Result<Vec<Extension>> {
        let select = "SELECT e.*, u.name AS user_name FROM extensions e LEFT JOIN users u ON u.id = e.user_id
            WHERE set_id = $1 ORDER BY e.id";
        self.rows(sql!(select, set)).await
    }

    /// It replaces that user's or that group's earlier one. One without times only ends that.
    pub async fn put_extension(&self, new: &Extension) -> Result<()> {
        let Extension { set_id, user_id, group, due, closes, granted_by, granted_at, .. } = new;
        let mut transaction = self.begin().await?;
        // Nobody joins the group meanwhile.
        lock_names(&mut transaction).await?;
        let mut users = Vec::from_iter(*user_id);
        if let Some(group) = group {
            let grouped: Vec<User> = transaction
                .rows(sql!(format!(
                    "SELECT {COLUMNS} FROM users WHERE in_groups <> '' ORDER BY id"
                )))
                .await?;
            users.extend(
                grouped.iter().filter(|user| new.is_for(user.id, &user.groups)).map(|user| user.id),
            );
            let select = sql!(
                "SELECT for_group FROM extensions WHERE set_id = $1 AND for_group IS NOT NULL",
                set_id
            );
            for old in transaction
                .column::<String>(select)
                .await?
                .iter()
                .filter(|old| is_same_group(old, group))
            {
                transaction
                    .run(sql!(
                        "DELETE FROM extensions WHERE set_id = $1 AND for_group = $2",
                        set_id,
                        &**old
                    ))
                    .await?;
            }
        }
        lock_users(&mut transaction, users.clone()).await?;
        transaction
            .run(sql!(
                "DELETE FROM extensions WHERE set_id = $1 AND user_id = $2",
                set_id,
                *user_id
            ))
            .await?;
        if due.or(*closes).is_some() {
            let insert = "INSERT INTO extensions (set_id, user_id, for_group, due, closes, granted_by, granted_at)
                VALUES ($1, $2, $3, $4, $5, $6, $7)";
            transaction
                .run(sql!(
                    insert,
                    set_id,
                    *user_id,
                    group.as_deref(),
                    *due,
                    *closes,
                    &**granted_by,
                    *granted_at
                ))
                .await?;
        }
        for user in users {
            recompute(&mut transaction, user).await?;
        }
        transaction.commit().await
    }

    /// One user's, or everyone's.
    pub async fn adjustments(&self, set: &SetId, user: Option<UserId>) -> Result<Vec<Adjustment>> {
        match user {
            Some(user) => {
                self.rows(sql!(
                    "SELECT * FROM adjustments WHERE user_id = $2 AND set_id = $1",
                    set,
                    user
                ))
                .await
            }
            None => self.rows(sql!("SELECT * FROM adjustments WHERE set_id = $1", set)).await,
        }
    }

    /// It replaces the earlier one. One that says nothing only ends that.
    pub async fn put_adjustment(&self, new: &Adjustment) -> Result<()> {
        let Adjustment {
            user_id,
            problem,
            set_id,
            points,
            reason,
            comment,
            changed_by,
            changed_at,
        } = new;
        let mut transaction = self.begin().await?;
        lock_users(&mut transaction, vec![*user_id]).await?;
        let delete = "DELETE FROM adjustments WHERE user_id = $1 AND problem = $2 AND set_id = $3";
        transaction.run(sql!(delete, *user_id, problem, set_id)).await?;
        if points.is_some() || !comment.is_empty() {
            let insert = "INSERT INTO adjustments VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
            transaction
                .run(sql!(
                    insert,
                    *user_id,
                    problem,
                    set_id,
                    *points,
                    &**reason,
                    &**comment,
                    &**changed_by,
                    *changed_at
                ))
                .await?;
        }
        standings::recompute(&mut transaction, *user_id, problem).await?;
        transaction.commit().await
    }

    /// The results of up to `most` users' counted programs.
    pub async fn counted_results(
        &self,
        problem: &ProblemId,
        set: &SetId,
        most: usize,
    ) -> Result<Vec<Record>> {
        let select = format!(
            "SELECT result FROM ({COUNTED}) counted JOIN contents ON submission_id = id WHERE result IS NOT NULL"
        );
        let texts: Vec<String> = self.column(sql!(select, problem, set, most)).await?;
        texts.iter().map(|text| Ok(serde_json::from_str(text)?)).collect()
    }

    /// Up to `most` users' counted programs, each with its files' names and bytes.
    pub async fn counted_programs(
        &self,
        problem: &ProblemId,
        set: &SetId,
        most: usize,
    ) -> Result<Vec<(CountedProgram, Vec<(String, Vec<u8>)>)>> {
        #[derive(Deserialize)]
        struct File {
            id: SubmissionId,
            user_name: String,
            language: Option<String>,
            name: String,
            bytes: Bytes,
        }
        let select = format!(
            "SELECT s.id, user_name, NULLIF(s.language, '') AS language, name, bytes FROM ({COUNTED}) counted
             JOIN submissions s ON s.id = counted.id JOIN submission_files ON submission_id = s.id ORDER BY user_name, name"
        );
        let mut programs = Vec::<(CountedProgram, Vec<_>)>::new();
        for File { id, user_name, language, name, bytes } in
            self.rows(sql!(select, problem, set, most)).await?
        {
            match programs.last_mut().filter(|(last, _)| last.id == id) {
                Some((_, files)) => files.push((name, bytes.0)),
                None => programs
                    .push((CountedProgram { id, user_name, language }, vec![(name, bytes.0)])),
            }
        }
        Ok(programs)
    }
}
