//! A cache of what `gridjudge_standings` makes of the results, so that a page costs the same at any
//! size. The column `merit` holds a score's `sort_key`, and `points` its `in_set`.

use std::collections::BTreeMap;

use gridjudge_grading::Costs;
use gridjudge_problem::Verdict;
use gridjudge_standings::{Judged, Score, SetStanding, rank};
use serde::Deserialize;

use super::{Database, Transaction, Value, sql};
use crate::model::{
    FirstSolve, Kind, ProblemStats, RankedRow, Result, Scope, Slice, Standing, SubmissionId, UserId,
};

const STANDINGS: &str =
    "SELECT user_id, problem, kind, solutions, score, points AS in_set FROM standings";

const PROBLEM_ROWS: &str = "score, cost, moves, pushes, merit AS sort_key
    FROM standings WHERE problem = $1 AND kind = $2 AND merit IS NOT NULL";
const SET_ROWS: &str =
    "points AS score, points AS sort_key FROM totals WHERE set_name = $1 AND kind = $2";

impl Database {
    /// An index in the order of [`rank`] picks the page's rows.
    pub async fn leaders(&self, of: Scope<'_>, kind: Kind, slice: Slice) -> Result<Vec<RankedRow>> {
        let (name, rows) = match of {
            Scope::Problem(name) => (name, PROBLEM_ROWS),
            Scope::Set(name) => (name, SET_ROWS),
        };
        let statement = format!(
            "SELECT page.*, (SELECT name FROM users WHERE id = page.user_id) AS user_name,
                (SELECT created_at FROM submissions WHERE id = page.submission_id) AS at
            FROM (SELECT user_id, submission_id, solved, {rows}
                ORDER BY sort_key DESC, submission_id LIMIT $3 OFFSET $4) page"
        );
        let rows = self.rows(sql!(statement, name, kind, slice.limit, slice.offset)).await?;
        let key = |place: &RankedRow| (place.sort_key, place.submission_id);
        let ranked = rank(rows, slice.offset + 1, key);
        Ok(ranked.into_iter().map(|(rank, place)| RankedRow { rank, ..place }).collect())
    }

    pub async fn standings_of_user(&self, user_id: UserId) -> Result<Vec<Standing>> {
        self.rows(sql!(format!("{STANDINGS} WHERE user_id = $1"), user_id)).await
    }

    /// Those that have a score.
    pub async fn standings_on(&self, problem: &str, kind: Kind) -> Result<Vec<Standing>> {
        let statement =
            format!("{STANDINGS} WHERE problem = $1 AND kind = $2 AND merit IS NOT NULL");
        self.rows(sql!(statement, problem, kind)).await
    }

    pub async fn tallies(&self) -> Result<Vec<ProblemStats>> {
        self.rows(sql!("SELECT * FROM tallies")).await
    }

    pub async fn tallies_of(&self, problem: &str) -> Result<Vec<ProblemStats>> {
        self.rows(sql!("SELECT * FROM tallies WHERE problem = $1", problem)).await
    }

    /// The latest to have solved a problem for the first time.
    pub async fn recent_solvers(&self, problem: &str) -> Result<Vec<FirstSolve>> {
        let statement = "SELECT (SELECT name FROM users WHERE id = s.user_id) AS user_name, kind,
                             (SELECT created_at FROM submissions WHERE id = first_solution) AS at
                         FROM standings s WHERE problem = $1 AND first_solution IS NOT NULL
                         ORDER BY first_solution DESC LIMIT 5";
        self.rows(sql!(statement, problem)).await
    }

    /// Each problem's set.
    pub async fn memberships(&self) -> Result<BTreeMap<String, String>> {
        let cells: Vec<String> =
            self.column(sql!("SELECT problem, set_name FROM memberships")).await?;
        Ok(cells.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
    }

    /// Notes each problem's set, and adds the totals up again if any has changed.
    pub async fn set_memberships(&self, sets: &BTreeMap<String, String>) -> Result<()> {
        if self.memberships().await? == *sets {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        if transaction.is_postgres() {
            transaction.run(sql!("LOCK TABLE totals IN EXCLUSIVE MODE")).await?;
        }
        transaction.run_script("DELETE FROM totals; DELETE FROM memberships".to_owned()).await?;
        let rows =
            sets.iter().map(|(problem, set)| vec![problem.as_str().into(), set.as_str().into()]);
        transaction.insert("memberships", &Vec::from_iter(rows)).await?;
        let users: Vec<UserId> =
            transaction.column(sql!("SELECT id FROM users ORDER BY id")).await?;
        for users in users.chunks(1000) {
            add_up(&mut transaction, users[0], users[users.len() - 1]).await?;
        }
        transaction.commit().await
    }
}

/// Fills `totals` for the users from `first` to `last`.
async fn add_up(transaction: &mut Transaction, first: UserId, last: UserId) -> Result<()> {
    #[derive(Deserialize)]
    struct Part {
        user_id: UserId,
        set_name: String,
        kind: Kind,
        points: f64,
        first_solution: Option<SubmissionId>,
        submission_id: SubmissionId,
    }
    let select = "SELECT user_id, set_name, kind, points, first_solution, submission_id
        FROM standings JOIN memberships USING (problem)
        WHERE user_id BETWEEN $1 AND $2 AND merit IS NOT NULL";
    let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for part in transaction.rows::<Part>(sql!(select, first, last)).await? {
        let solved = part.first_solution.is_some().into();
        let standing = SetStanding { score: part.points, solved, reached: part.submission_id };
        sets.entry((part.user_id, part.set_name, part.kind.name())).or_default().push(standing);
    }
    let rows = sets.iter().filter_map(|((user_id, set, kind), parts)| {
        let SetStanding { score, solved, reached } = SetStanding::sum(parts)?;
        let key = [Value::from(*user_id), set.as_str().into(), Value::from(*kind)];
        Some([key, [score.into(), solved.into(), reached.into()]].concat())
    });
    transaction.insert("totals", &Vec::from_iter(rows)).await
}

#[derive(Deserialize)]
struct StoredResult {
    id: SubmissionId,
    board: Option<String>,
    verdict: Verdict,
    score: Option<f64>,
    merit: Option<f64>,
    points: Option<f64>,
    #[serde(flatten)]
    costs: Costs,
}

impl StoredResult {
    fn judged(&self) -> Judged<'_, SubmissionId> {
        let score =
            || Some(Score { value: self.score?, sort_key: self.merit?, in_set: self.points? });
        let is_accepted = self.verdict == Verdict::AC;
        Judged { id: self.id, board: self.board.as_deref(), is_accepted, score: score() }
    }
}

/// Works out one user's standing on a problem afresh, so that a rejudge can also lower it.
pub(super) async fn recompute(
    transaction: &mut Transaction,
    user_id: UserId,
    problem: &str,
    kind: Kind,
) -> Result<()> {
    const OWN: &str = "user_id = $1 AND problem = $2 AND kind = $3";
    let delete = format!("DELETE FROM standings WHERE {OWN} RETURNING tries, solutions");
    let old: Vec<i64> = transaction.column(sql!(delete, user_id, problem, kind)).await?;
    let [old_tries, old_solutions] = old.try_into().unwrap_or([0, 0]);

    let select = format!(
        "SELECT id, board, verdict, score, merit, points, cost, moves, pushes
        FROM submissions WHERE {OWN} AND is_ranked = 1 AND verdict <> 'JE'"
    );
    let results: Vec<StoredResult> = transaction.rows(sql!(select, user_id, problem, kind)).await?;
    let standing = gridjudge_standings::Standing::of(results.iter().map(StoredResult::judged));
    let bests = results.iter().filter(|result| standing.bests.binary_search(&result.id).is_ok());
    let sum = |count: fn(&Costs) -> Option<u64>| {
        bests.clone().filter_map(|best| count(&best.costs)).reduce(u64::saturating_add)
    };
    let (tries, solutions) = (results.len() as i64, standing.solutions.len() as i64);
    let insert = sql!(
        "INSERT INTO standings VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
        user_id,
        problem,
        kind,
        tries,
        solutions,
        standing.solutions.first().copied(),
        standing.score.map(|score| score.sort_key),
        standing.score.map(|score| score.value),
        standing.score.map(|score| score.in_set),
        sum(|costs| costs.cost),
        sum(|costs| costs.counts.get("moves").copied()),
        sum(|costs| costs.counts.get("pushes").copied()),
        standing.solved,
        standing.bests.last().copied(),
    );
    transaction.run(insert).await?;

    transaction.run(sql!("DELETE FROM totals WHERE user_id = $1", user_id)).await?;
    add_up(transaction, user_id, user_id).await?;

    // Last, since every result on the problem waits for this row.
    let update = "INSERT INTO tallies VALUES ($1, $2, $3, $4, $5) ON CONFLICT (problem, kind) DO UPDATE SET
        tries = tallies.tries + $3, solutions = tallies.solutions + $4, solvers = tallies.solvers + $5";
    let solvers = solutions.signum() - old_solutions.signum();
    let update = sql!(update, problem, kind, tries - old_tries, solutions - old_solutions, solvers);
    transaction.run(update).await.map(drop)
}
