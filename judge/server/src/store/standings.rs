//! Leaderboards and counts. They are kept ready, so that a page costs the same at any size.

use std::collections::BTreeMap;

use gridjudge_grading::Costs;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::submissions::{CostFields, Kind};
use super::{Database, Slice, Transaction, sql};
use crate::Result;
use crate::clock::Moment;

/// One row of a leaderboard.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Place {
    /// From 1. Of equal scores, the one reached first ranks first.
    #[serde(default)]
    pub rank: i64,
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    /// Points: the best program or challenge, or the sum over the boards or the problems.
    pub score: f64,
    /// How many boards or problems are solved.
    pub solved: i64,
    #[serde(flatten)]
    #[schema(value_type = CostFields)]
    pub costs: Costs,
    /// When the score was reached.
    pub at: Moment,
}

/// How far one user has come with a problem, in one kind.
#[derive(Debug, Deserialize)]
pub struct Standing {
    pub user_id: i64,
    pub problem: String,
    pub kind: Kind,
    pub solutions: i64,
    pub score: Option<f64>,
    pub points: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Tally {
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub problem: String,
    pub kind: Kind,
    /// Judged submissions.
    pub tries: i64,
    /// Accepted submissions.
    pub solutions: i64,
    pub solvers: i64,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Solver {
    #[serde(rename(deserialize = "user_name"))]
    pub user: String,
    pub kind: Kind,
    pub at: Moment,
}

/// Fills `totals` from the standings that meet a condition. Rounding keeps equal sums equal.
fn add_up(condition: &str) -> String {
    format!(
        "INSERT INTO totals
         SELECT user_id, set_name, kind, ROUND(SUM(points) * 1e6) / 1e6, COUNT(first_solution), MAX(submission_id)
         FROM standings s JOIN memberships m ON m.problem = s.problem
         WHERE merit IS NOT NULL {condition} GROUP BY user_id, set_name, kind"
    )
}

impl Database {
    pub(crate) async fn problem_leaders(
        &self,
        problem: &str,
        kind: Kind,
        slice: Slice,
    ) -> Result<Vec<Place>> {
        let statement = "SELECT score, solved, cost, moves, pushes, user_id, submission_id, merit FROM standings
                         WHERE problem = $1 AND kind = $2 AND merit IS NOT NULL";
        self.leaders(statement, problem, kind, slice).await
    }

    pub(crate) async fn set_leaders(
        &self,
        set: &str,
        kind: Kind,
        slice: Slice,
    ) -> Result<Vec<Place>> {
        let statement =
            "SELECT points AS score, solved, user_id, submission_id, points AS merit FROM totals
                         WHERE set_name = $1 AND kind = $2";
        self.leaders(statement, set, kind, slice).await
    }

    async fn leaders(
        &self,
        rows: &str,
        name: &str,
        kind: Kind,
        slice: Slice,
    ) -> Result<Vec<Place>> {
        let statement = format!(
            "SELECT page.*, (SELECT name FROM users WHERE id = page.user_id) AS user_name,
                 (SELECT created_at FROM submissions WHERE id = page.submission_id) AS at
             FROM ({rows} ORDER BY merit DESC, submission_id LIMIT $3 OFFSET $4) page
             ORDER BY merit DESC, submission_id"
        );
        let places: Vec<Place> =
            self.rows(sql!(statement, name, kind, slice.limit, slice.offset)).await?;
        Ok((slice.offset + 1..).zip(places).map(|(rank, place)| Place { rank, ..place }).collect())
    }

    pub(crate) async fn standings_of_user(&self, user_id: i64) -> Result<Vec<Standing>> {
        self.rows(sql!("SELECT * FROM standings WHERE user_id = $1", user_id)).await
    }

    /// Those that have a score.
    pub(crate) async fn standings_on(&self, problem: &str, kind: Kind) -> Result<Vec<Standing>> {
        let statement = "SELECT user_id, problem, kind, solutions, score, points FROM standings
                         WHERE problem = $1 AND kind = $2 AND merit IS NOT NULL";
        self.rows(sql!(statement, problem, kind)).await
    }

    pub(crate) async fn tallies(&self) -> Result<Vec<Tally>> {
        self.rows(sql!("SELECT * FROM tallies")).await
    }

    pub(crate) async fn tallies_of(&self, problem: &str) -> Result<Vec<Tally>> {
        self.rows(sql!("SELECT * FROM tallies WHERE problem = $1", problem)).await
    }

    /// The latest to have solved a problem for the first time.
    pub(crate) async fn recent_solvers(&self, problem: &str) -> Result<Vec<Solver>> {
        let statement = "SELECT (SELECT name FROM users WHERE id = s.user_id) AS user_name, kind,
                             (SELECT created_at FROM submissions WHERE id = first_solution) AS at
                         FROM standings s WHERE problem = $1 AND first_solution IS NOT NULL
                         ORDER BY first_solution DESC LIMIT 5";
        self.rows(sql!(statement, problem)).await
    }

    /// Each problem's set.
    pub(crate) async fn memberships(&self) -> Result<BTreeMap<String, String>> {
        #[derive(Deserialize)]
        struct Membership {
            problem: String,
            set_name: String,
        }
        let known: Vec<Membership> = self.rows(sql!("SELECT * FROM memberships")).await?;
        Ok(known.into_iter().map(|row| (row.problem, row.set_name)).collect())
    }

    /// Notes each problem's set, and adds the totals up again if any has changed.
    pub(crate) async fn set_memberships(&self, sets: &BTreeMap<String, String>) -> Result<()> {
        if self.memberships().await? == *sets {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        if transaction.is_postgres() {
            transaction.run(sql!("LOCK TABLE totals IN EXCLUSIVE MODE")).await?;
        }
        transaction.run_script("DELETE FROM totals; DELETE FROM memberships".to_owned()).await?;
        for (problem, set) in sets {
            let insert = sql!("INSERT INTO memberships VALUES ($1, $2)", &**problem, &**set);
            transaction.run(insert).await?;
        }
        transaction.run(sql!(add_up(""))).await?;
        transaction.commit().await
    }
}

/// Works out one user's standing on a problem afresh, so that a rejudge can also lower it.
pub(super) async fn recompute(
    transaction: &mut Transaction,
    user_id: i64,
    problem: &str,
    kind: Kind,
) -> Result<()> {
    #[derive(Clone, Copy, Default, Deserialize)]
    struct Counts {
        tries: i64,
        solutions: i64,
    }
    const OWN: &str = "user_id = $1 AND problem = $2 AND kind = $3";
    let delete = format!("DELETE FROM standings WHERE {OWN} RETURNING tries, solutions");
    let old: Counts =
        transaction.row(sql!(delete, user_id, problem, kind)).await?.unwrap_or_default();
    // Programs and challenges have no board, and so one best; games add up their boards' bests.
    let insert = format!(
        "INSERT INTO standings
         WITH own AS (
             SELECT *, CASE WHEN verdict = 'AC' THEN id END AS solution,
                 ROW_NUMBER() OVER (PARTITION BY board ORDER BY merit DESC NULLS LAST, id) AS place
             FROM submissions WHERE {OWN} AND is_ranked = 1 AND verdict <> 'JE'
         )
         SELECT $1, $2, $3, tries, solutions, first_solution, merit, score, points, cost, moves, pushes, solved, latest
         FROM (
             SELECT COUNT(*) AS tries, COUNT(solution) AS solutions, MIN(solution) AS first_solution FROM own
         ) counts, (
             SELECT ROUND(SUM(merit) * 1e6) / 1e6 AS merit, ROUND(SUM(score) * 1e6) / 1e6 AS score,
                 SUM(points) AS points, SUM(cost) AS cost, SUM(moves) AS moves, SUM(pushes) AS pushes,
                 COUNT(solution) AS solved, MAX(id) AS latest
             FROM own WHERE place = 1 AND merit IS NOT NULL
         ) bests
         RETURNING tries, solutions"
    );
    let new: Counts =
        transaction.row(sql!(insert, user_id, problem, kind)).await?.unwrap_or_default();
    let own_totals = sql!("DELETE FROM totals WHERE user_id = $1 AND kind = $2", user_id, kind);
    transaction.run(own_totals).await?;
    transaction.run(sql!(add_up("AND user_id = $1 AND kind = $2"), user_id, kind)).await?;
    // Last, since every result on the problem waits for this row.
    let tally = sql!(
        "INSERT INTO tallies VALUES ($1, $2, $3, $4, $5) ON CONFLICT (problem, kind) DO UPDATE SET
             tries = tallies.tries + $3, solutions = tallies.solutions + $4, solvers = tallies.solvers + $5",
        problem,
        kind,
        new.tries - old.tries,
        new.solutions - old.solutions,
        new.solutions.signum() - old.solutions.signum(),
    );
    transaction.run(tally).await.map(drop)
}
