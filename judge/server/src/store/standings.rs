//! A cache of what `gridjudge_standings` makes of the results, so that a page costs the same at any
//! size. In `submissions`, the column `merit` holds a score's `sort_key`, and `points` its `in_set`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use gridjudge_grading::Costs;
use gridjudge_problem::Verdict;
use gridjudge_standings::{Judged, Rules, Score, SetStanding, Standing, takes_part};
use serde::Deserialize;

use super::{Sql, Transaction, Value, sql};
use crate::model::{Kind, Placements, ProblemId, Result, SetId, SubmissionId, UserId, lines};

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
        let any = "SELECT id FROM submissions WHERE problem = $1 UNION ALL SELECT tries FROM tallies WHERE problem = $1 LIMIT 1";
        changed.extend(transaction.fetch(sql!(any, problem)).await?.first().map(|_| problem));
    }
    transaction.run(sql!("DELETE FROM placements")).await?;
    let rows = new.iter().map(|((problem, set), Rules { from, until, groups })| {
        vec![
            problem.into(),
            set.into(),
            (*from).into(),
            (*until).into(),
            (&*groups.join("\n")).into(),
        ]
    });
    transaction.insert("placements", &Vec::from_iter(rows)).await?;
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
        counts_from: Option<i64>,
        counts_until: Option<i64>,
        #[serde(deserialize_with = "lines")]
        for_groups: Vec<String>,
    }
    let placement = |row: Stored| {
        (
            (row.problem, row.set_id),
            Rules { from: row.counts_from, until: row.counts_until, groups: row.for_groups },
        )
    };
    Ok(transaction.rows(select).await?.into_iter().map(placement).collect())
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
    points: Option<f64>,
    #[serde(flatten)]
    costs: Costs,
}

impl StoredResult {
    fn judged(&self) -> Judged<'_, SubmissionId> {
        let score =
            || Some(Score { value: self.score?, sort_key: self.merit?, in_set: self.points? });
        Judged {
            id: self.id,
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
        let delete = self.statement(
            "DELETE FROM standings",
            Some("user_id"),
            true,
            "RETURNING problem, set_id, kind, tries, solutions",
        );
        let old: Vec<Counted> = transaction.rows(delete).await?;
        let placements =
            placements(transaction, self.statement("SELECT * FROM placements", None, true, ""))
                .await?;
        let users: Vec<Participant> = transaction
            .rows(self.statement(
                "SELECT id, is_listed, in_groups FROM users",
                Some("id"),
                false,
                "",
            ))
            .await?;
        let users = BTreeMap::from_iter(users.iter().map(|user| (user.id, user)));
        let select = "SELECT id, user_id, problem, kind, created_at, board, verdict, score, merit, points, cost, moves, pushes FROM submissions";
        let results: Vec<StoredResult> = transaction
            .rows(self.statement(
                select,
                Some("user_id"),
                true,
                "AND is_ranked = 1 AND verdict <> 'JE'",
            ))
            .await?;
        let mut counting: BTreeMap<_, Vec<&StoredResult>> = BTreeMap::new();
        for result in &results {
            let later = placements.range((result.problem.clone(), SetId::default())..);
            for (placement, rules) in
                later.take_while(|((problem, _), _)| *problem == result.problem)
            {
                if rules.counts(result.created_at)
                    && takes_part(&rules.groups, &users[&result.user_id].in_groups)
                {
                    counting
                        .entry((result.user_id, placement, result.kind))
                        .or_default()
                        .push(result);
                }
            }
        }
        let standings = counting
            .iter()
            .map(|((user, placement, kind), results)| row(users[user], placement, *kind, results));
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
            submission_id: SubmissionId,
        }
        transaction.run(self.statement("DELETE FROM totals", Some("user_id"), false, "")).await?;
        let select = "SELECT user_id, set_id, kind, is_listed, in_set, first_solution, submission_id FROM standings";
        let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for part in transaction
            .rows::<Stored>(self.statement(
                select,
                Some("user_id"),
                false,
                "AND in_set IS NOT NULL",
            ))
            .await?
        {
            let standing = SetStanding {
                score: part.in_set,
                solved: part.first_solution.is_some().into(),
                reached: part.submission_id,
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

    /// Puts the conditions on the users' column, and on the problems, between `start` and `end`.
    fn statement(&self, start: &str, user: Option<&str>, by_problem: bool, end: &str) -> Sql {
        let (first, last) = (*self.users.start(), *self.users.end());
        let (mut condition, mut values) = match user {
            None => ("1 = 1".to_owned(), Vec::new()),
            // With a range, the index could not also seek the problem.
            Some(user) if first == last => (format!("{user} = $1"), vec![first.into()]),
            Some(user) => (format!("{user} BETWEEN $1 AND $2"), vec![first.into(), last.into()]),
        };
        if let Some(problems) = self.problems.filter(|_| by_problem) {
            let places =
                Vec::from_iter((1..=problems.len()).map(|n| format!("${}", values.len() + n)));
            // The index of a problem's rows would be read whole for each range of users.
            let column = if first == last { "problem" } else { "problem || ''" };
            condition += &format!(" AND {column} IN ({})", places.join(", "));
            values.extend(problems.iter().map(|&problem| Value::from(problem)));
        }
        Sql { text: format!("{start} WHERE {condition} {end}").into(), values, is_reused: true }
    }
}

/// The row of `standings` for these results.
fn row(
    user: &Participant,
    (problem, set): &(ProblemId, SetId),
    kind: Kind,
    results: &[&StoredResult],
) -> (Vec<Value>, Counted) {
    let Standing { solutions, bests, solved, score } =
        Standing::of(results.iter().map(|result| result.judged()));
    let sum = |count: fn(&Costs) -> Option<u64>| {
        let bests = results.iter().filter(|result| bests.binary_search(&result.id).is_ok());
        Value::from(bests.filter_map(|best| count(&best.costs)).reduce(u64::saturating_add))
    };
    let (tries, accepted) = (results.len() as i64, solutions.len() as i64);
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
        score.map(|score| score.in_set).into(),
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
