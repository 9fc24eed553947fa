//! A cache of what `gridjudge_standings` makes of the results, so that a page costs the same at any
//! size. In `submissions`, the column `merit` holds a score's `sort_key`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use gridjudge_grading::Costs;
use gridjudge_problem::Verdict;
use gridjudge_standings::{Deadline, Judged, Score, SetStanding, Standing, takes_part};
use serde::Deserialize;

use super::{Sql, Transaction, Value, sql};
use crate::model::{
    Adjustment, Extension, Kind, Placements, ProblemId, Result, SetId, SubmissionId, UserId,
    extensions_for, lines,
};

/// So many users' results are in memory at once.
const USERS_AT_ONCE: usize = 1000;

/// Works out one user's standings on a problem afresh, so that a rejudge can also lower them.
pub(super) async fn recompute(
    transaction: &mut Transaction,
    user: UserId,
    problem: &ProblemId,
) -> Result<()> {
    Part { users: user..=user, problems: Some(&[problem]) }.recompute(transaction).await
}

/// Stores the rules as they now stand, and works out again all that a change to them touches.
pub(super) async fn set_placements(
    transaction: &mut Transaction,
    new: &Placements,
    also: Option<&ProblemId>,
) -> Result<()> {
    if transaction.is_postgres() {
        // A result that is being stored deletes from this table first, and so waits for the new rules.
        transaction.run(sql!("LOCK TABLE standings IN EXCLUSIVE MODE")).await?;
    }
    let old = placements(transaction, sql!("SELECT * FROM placements")).await?;
    let differing = old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key));
    let mut changed = Vec::new();
    for problem in BTreeSet::from_iter(differing.map(|(problem, _)| problem).chain(also)) {
        let any = "SELECT id FROM submissions WHERE problem = $1 UNION ALL SELECT tries FROM tallies WHERE problem = $1
            UNION ALL SELECT user_id FROM adjustments WHERE problem = $1 LIMIT 1";
        changed.extend(transaction.fetch(sql!(any, problem)).await?.first().map(|_| problem));
    }
    transaction.run(sql!("DELETE FROM placements")).await?;
    let mut rows = Vec::new();
    for ((problem, set), rules) in new {
        rows.push(vec![problem.into(), set.into(), (&*serde_json::to_string(rules)?).into()]);
    }
    transaction.insert("placements", &rows).await?;
    if !changed.is_empty() {
        let users: Vec<UserId> =
            transaction.column(sql!("SELECT id FROM users ORDER BY id")).await?;
        for users in users.chunks(USERS_AT_ONCE) {
            let problems = Some(&changed[..]).filter(|changed| changed.len() < new.len());
            Part { users: users[0]..=users[users.len() - 1], problems }
                .recompute(transaction)
                .await?;
        }
        if transaction.is_postgres() {
            // Until autovacuum comes round, leaderboards would be planned for as if they were empty.
            transaction.run(sql!("ANALYZE standings, totals")).await?;
        }
    }
    Ok(())
}

async fn placements(transaction: &mut Transaction, select: Sql) -> Result<Placements> {
    #[derive(Deserialize)]
    struct Stored {
        problem: ProblemId,
        set_id: SetId,
        rules: String,
    }
    let placement =
        |row: Stored| Ok(((row.problem, row.set_id), serde_json::from_str(&row.rules)?));
    transaction.rows(select).await?.into_iter().map(placement).collect()
}

#[derive(Deserialize)]
struct Participant {
    id: UserId,
    is_listed: bool,
    #[serde(deserialize_with = "lines")]
    in_groups: Vec<String>,
}

#[derive(Deserialize)]
struct StoredResult {
    id: SubmissionId,
    user_id: UserId,
    problem: ProblemId,
    kind: Kind,
    created_at: i64,
    board: Option<String>,
    verdict: Verdict,
    score: Option<f64>,
    merit: Option<f64>,
    #[serde(flatten)]
    costs: Costs,
}

impl StoredResult {
    fn judged(&self) -> Judged<'_, SubmissionId> {
        let score = || Some(Score { value: self.score?, sort_key: self.merit? });
        Judged {
            id: self.id,
            sent: Some(self.created_at),
            board: self.board.as_deref(),
            is_accepted: self.verdict == Verdict::AC,
            score: score(),
        }
    }
}

/// What one standing adds to its problem's counts.
#[derive(Deserialize)]
struct Counted {
    problem: ProblemId,
    set_id: SetId,
    kind: Kind,
    tries: i64,
    solutions: i64,
}

/// A part of the cache.
pub(super) struct Part<'a> {
    pub users: RangeInclusive<UserId>,
    /// `None` stands for all.
    pub problems: Option<&'a [&'a ProblemId]>,
}

impl Part<'_> {
    /// Call it after any change to these users' results, groups or listing. They must be locked.
    pub async fn recompute(&self, transaction: &mut Transaction) -> Result<()> {
        let returning = "RETURNING problem, set_id, kind, tries, solutions";
        let old: Vec<Counted> =
            transaction.rows(self.of_problems("DELETE FROM standings", returning)).await?;
        let placements = placements(
            transaction,
            self.narrowed(sql!("SELECT * FROM placements WHERE 1 = 1"), ""),
        )
        .await?;
        let users: Vec<Participant> = transaction
            .rows(self.of_users("SELECT id, is_listed, in_groups FROM users", "id", ""))
            .await?;
        let users = BTreeMap::from_iter(users.iter().map(|user| (user.id, user)));
        let select = "SELECT id, user_id, problem, kind, created_at, board, verdict, score, merit, cost, moves, pushes FROM submissions";
        let results: Vec<StoredResult> = transaction
            .rows(self.of_problems(select, "AND is_ranked = 1 AND verdict <> 'JE'"))
            .await?;
        let overrides: Vec<Adjustment> = transaction
            .rows(self.of_problems("SELECT * FROM adjustments", "AND points IS NOT NULL"))
            .await?;
        let extensions: Vec<Extension> =
            match placements.values().any(|rules| rules.deadline != Deadline::default()) {
                true => {
                    transaction
                        .rows(self.of_users(
                            "SELECT * FROM extensions",
                            "user_id",
                            "OR user_id IS NULL",
                        ))
                        .await?
                }
                false => Vec::new(),
            };
        let mut work: BTreeMap<_, (Vec<&StoredResult>, Option<f64>)> = BTreeMap::new();
        for result in &results {
            let later = placements
                .range((result.problem.clone(), SetId::default())..)
                .map(|(placement, _)| placement);
            for placement in later.take_while(|(problem, _)| *problem == result.problem) {
                work.entry((result.user_id, placement, result.kind)).or_default().0.push(result);
            }
        }
        for Adjustment { user_id, problem, set_id, points, .. } in overrides {
            if let Some((placement, _)) = placements.get_key_value(&(problem, set_id)) {
                work.entry((user_id, placement, Kind::Programs)).or_default().1 = points;
            }
        }
        let standings = work.iter().filter_map(|(&(user, placement, kind), (results, points))| {
            let (user, rules) = (users[&user], &placements[placement]);
            let mut own =
                rules.extended(extensions_for(&extensions, &placement.1, user.id, &user.in_groups));
            if kind == Kind::Games {
                own.worth = own.worth.in_percent();
            }
            let standing = Standing::of(&own, results.iter().map(|result| result.judged()))
                .overridden(*points);
            let counts = takes_part(&rules.groups, &user.in_groups)
                && (standing.tries > 0 || points.is_some());
            counts.then(|| row(user, placement, kind, standing, results))
        });
        let (rows, new): (Vec<_>, Vec<_>) = standings.unzip();
        transaction.insert("standings", &rows).await?;
        self.add_up(transaction).await?;
        // It comes last, since every result on a problem waits for its row.
        count(transaction, &old, &new).await
    }

    async fn add_up(&self, transaction: &mut Transaction) -> Result<()> {
        #[derive(Deserialize)]
        struct Stored {
            user_id: UserId,
            set_id: SetId,
            kind: Kind,
            is_listed: bool,
            in_set: f64,
            first_solution: Option<SubmissionId>,
            submission_id: Option<SubmissionId>,
        }
        transaction.run(self.of_users("DELETE FROM totals", "user_id", "")).await?;
        let select = "SELECT user_id, set_id, kind, is_listed, in_set, first_solution, submission_id FROM standings";
        let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for part in transaction
            .rows::<Stored>(self.of_users(select, "user_id", "AND in_set IS NOT NULL"))
            .await?
        {
            let standing = SetStanding {
                score: part.in_set,
                solved: part.first_solution.is_some().into(),
                reached: part.submission_id.unwrap_or_default(),
            };
            sets.entry((part.user_id, part.set_id, part.kind, part.is_listed))
                .or_default()
                .push(standing);
        }
        let rows = sets.iter().filter_map(|(&(user, ref set, kind, is_listed), parts)| {
            let SetStanding { score, solved, reached } = SetStanding::sum(parts)?;
            Some(vec![
                user.into(),
                set.into(),
                kind.into(),
                is_listed.into(),
                score.into(),
                solved.into(),
                reached.into(),
            ])
        });
        transaction.insert("totals", &Vec::from_iter(rows)).await
    }

    /// Puts the condition on the users' column between `start` and `end`.
    fn of_users(&self, start: &str, column: &str, end: &str) -> Sql {
        match (*self.users.start(), *self.users.end()) {
            // With a range, the index could not also seek the problem.
            (first, last) if first == last => {
                sql!(format!("{start} WHERE {column} = $1 {end}"), first)
            }
            (first, last) => {
                sql!(format!("{start} WHERE {column} BETWEEN $1 AND $2 {end}"), first, last)
            }
        }
    }

    /// The same for `user_id` and the problems.
    fn of_problems(&self, start: &str, end: &str) -> Sql {
        self.narrowed(self.of_users(start, "user_id", ""), end)
    }

    /// Adds the condition on the problems, and then `end`.
    fn narrowed(&self, mut statement: Sql, end: &str) -> Sql {
        if let Some(problems) = self.problems {
            let places = Vec::from_iter(
                (1..=problems.len()).map(|n| format!("${}", statement.values.len() + n)),
            );
            // The index of a problem's rows would be read whole for each range of users.
            let column =
                if self.users.start() == self.users.end() { "problem" } else { "problem || ''" };
            *statement.text.to_mut() += &format!(" AND {column} IN ({})", places.join(", "));
            statement.values.extend(problems.iter().map(|&problem| Value::from(problem)));
        }
        *statement.text.to_mut() += &format!(" {end}");
        statement
    }
}

/// The row of `standings` for these results.
fn row(
    user: &Participant,
    (problem, set): &(ProblemId, SetId),
    kind: Kind,
    standing: Standing<SubmissionId>,
    results: &[&StoredResult],
) -> (Vec<Value>, Counted) {
    let Standing { tries, solutions, bests, solved, score, points, before_penalty, days_late } =
        standing;
    let sum = |count: fn(&Costs) -> Option<u64>| {
        let bests = results.iter().filter(|result| bests.binary_search(&result.id).is_ok());
        Value::from(bests.filter_map(|best| count(&best.costs)).reduce(u64::saturating_add))
    };
    let (tries, accepted) = (tries as i64, solutions.len() as i64);
    let row = vec![
        user.id.into(),
        problem.into(),
        set.into(),
        kind.into(),
        user.is_listed.into(),
        tries.into(),
        accepted.into(),
        solutions.first().copied().into(),
        score.map(|score| score.sort_key).into(),
        score.map(|score| score.value).into(),
        points.into(),
        before_penalty.into(),
        i64::from(days_late).into(),
        sum(|costs| costs.cost),
        sum(|costs| costs.counts.get("moves").copied()),
        sum(|costs| costs.counts.get("pushes").copied()),
        solved.into(),
        bests.last().copied().into(),
    ];
    (
        row,
        Counted { problem: problem.clone(), set_id: set.clone(), kind, tries, solutions: accepted },
    )
}

/// Takes the old standings out of `tallies`, and puts the new ones in.
async fn count(transaction: &mut Transaction, old: &[Counted], new: &[Counted]) -> Result<()> {
    let mut changes: BTreeMap<_, [i64; 3]> = BTreeMap::new();
    for (sign, standing) in old.iter().map(|old| (-1, old)).chain(new.iter().map(|new| (1, new))) {
        let Counted { problem, set_id, kind, tries, solutions } = standing;
        let sums = changes.entry((problem, set_id, *kind)).or_default();
        *sums = [
            sums[0] + sign * tries,
            sums[1] + sign * solutions,
            sums[2] + sign * solutions.signum(),
        ];
    }
    for ((problem, set, kind), [tries, solutions, solvers]) in
        changes.into_iter().filter(|(_, sums)| *sums != [0; 3])
    {
        let update = "INSERT INTO tallies VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (problem, set_id, kind) DO UPDATE
            SET tries = tallies.tries + $4, solutions = tallies.solutions + $5, solvers = tallies.solvers + $6";
        transaction.run(sql!(update, problem, set, kind, tries, solutions, solvers)).await?;
    }
    Ok(())
}
