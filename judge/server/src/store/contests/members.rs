//! A contest's teams, and the accounts in them and on its jury.

use crate::model::{
    Conflict, Member, Membership, Moment, NewMember, NewUser, Result, SetId, StoredTeam, UserId,
};
use crate::store::users::{insert, lock_names, set_password_hash};
use crate::store::{Database, Transaction, sql};

impl Database {
    pub async fn memberships(&self, user: UserId) -> Result<Vec<Membership>> {
        self.rows(sql!("SELECT * FROM members WHERE user_id = $1", user)).await
    }

    /// With those who only have run it virtually, or once were in a team.
    pub async fn members(&self, contest: &SetId) -> Result<Vec<Member>> {
        self.rows(sql!("SELECT members.*, name FROM members JOIN users ON id = user_id WHERE set_id = $1 ORDER BY id", contest)).await
    }

    pub async fn teams(&self, contest: &SetId) -> Result<Vec<StoredTeam>> {
        self.rows(sql!("SELECT * FROM teams WHERE set_id = $1 ORDER BY id", contest)).await
    }

    /// Enters or replaces all of these teams and members, or none.
    pub async fn put_members(
        &self,
        contest: &SetId,
        teams: &[StoredTeam],
        members: &[NewMember],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        lock_names(&mut transaction).await?;
        for StoredTeam { team, code } in teams {
            let put = "INSERT INTO teams VALUES ($1, $2, $3, $4) ON CONFLICT (set_id, id) DO UPDATE SET record = $3";
            transaction
                .run(sql!(put, contest, &*team.id, &*serde_json::to_string(team)?, code.as_deref()))
                .await?;
        }
        for member in members {
            put_member(&mut transaction, contest, member).await?;
        }
        transaction.commit().await
    }

    /// Puts a user who has no team into one, which is made if `new` is given.
    pub async fn join_team(
        &self,
        contest: &SetId,
        user: UserId,
        team: &str,
        new: Option<&StoredTeam>,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let join = "INSERT INTO members (user_id, set_id, team_id) VALUES ($1, $2, $3)
            ON CONFLICT (user_id, set_id) DO UPDATE SET team_id = $3 WHERE members.team_id IS NULL";
        if transaction.run(sql!(join, user, contest, team)).await? == 0 {
            return Err(Conflict.because("you are in a team already"));
        }
        if let Some(new) = new {
            let make = "INSERT INTO teams VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
            if transaction
                .run(sql!(
                    make,
                    contest,
                    team,
                    &*serde_json::to_string(&new.team)?,
                    new.code.as_deref()
                ))
                .await?
                == 0
            {
                return Err(
                    Conflict.because(format!("a team called `{}` is there already", new.team.name))
                );
            }
        }
        transaction.commit().await
    }

    pub async fn start_virtual_run(
        &self,
        contest: &SetId,
        user: UserId,
        start: Moment,
    ) -> Result<()> {
        let put = "INSERT INTO members (user_id, set_id, virtual_start) VALUES ($1, $2, $3)
            ON CONFLICT (user_id, set_id) DO UPDATE SET virtual_start = $3";
        self.run(sql!(put, user, contest, start)).await.map(drop)
    }
}

async fn put_member(
    transaction: &mut Transaction,
    contest: &SetId,
    NewMember { member, password_hash }: &NewMember,
) -> Result<()> {
    let mut user = member.user_id;
    match password_hash {
        Some(hash) if user == UserId::default() => {
            let new = NewUser {
                name: member.name.clone(),
                password_hash: hash.clone(),
                ..NewUser::default()
            };
            user = insert(transaction, &new).await?;
        }
        Some(hash) => set_password_hash(transaction, user, hash).await?,
        None => {}
    }
    let put = sql!(
        "INSERT INTO members (user_id, set_id, team_id, is_jury, is_own, is_from_file, file_hash) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (user_id, set_id) DO UPDATE SET team_id = $3, is_jury = $4, is_own = $5, is_from_file = $6, file_hash = $7",
        user, contest, member.team_id.as_deref(), member.is_jury, member.is_own, member.is_from_file, member.file_hash.as_deref(),
    );
    transaction.run(put).await.map(drop)
}
