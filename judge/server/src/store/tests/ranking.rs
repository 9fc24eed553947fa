//! The cached standings against what `gridjudge_standings` makes of all results at once.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;
use gridjudge_standings::{
    Deadline, Judged, Rules, Score, SetStanding, Standing, Worth, rank, takes_part,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::model::{Audience, Extension, Placements, ProblemId, Scope, SetId};
use crate::store::standings::set_placements;

const PROBLEMS: [&str; 3] = ["a", "b", "c"];
const USERS: i64 = 6;
/// In every set: one user's, and that of the group of the even users.
const EXTENSIONS: [(&[i64], Deadline); 2] = [
    (&[3], Deadline { due: Some(6), closes: None }),
    (&[2, 4, 6], Deadline { due: Some(4), closes: Some(8) }),
];

#[derive(Clone, Copy)]
struct Entry {
    user: i64,
    problem: &'static str,
    sent: i64,
    score: Option<f64>,
}

/// By id.
type Model = BTreeMap<i64, Entry>;

/// The even users are on the class list, and in a group.
fn groups_of(user: i64) -> Vec<String> {
    Vec::from_iter((user % 2 == 0).then(|| "even".to_owned()))
}

fn placement(problem: &str, set: &str) -> (ProblemId, SetId) {
    (ProblemId(problem.to_owned()), SetId(set.to_owned()))
}

async fn place(database: &Database, placements: &Placements) -> Result<()> {
    let mut transaction = database.begin().await?;
    set_placements(&mut transaction, placements, None).await?;
    transaction.commit().await
}

fn standing(model: &Model, user: i64, problem: &ProblemId, rules: &Rules) -> Standing<i64> {
    let own = model.iter().filter(|(_, entry)| entry.user == user && entry.problem == problem.0);
    let counting = own.filter(|_| takes_part(&rules.groups, &groups_of(user)));
    let judged = counting.filter_map(|(&id, entry)| {
        let (value, is_accepted, sent) =
            (entry.score?, entry.score == Some(100.0), Some(entry.sent));
        Some(Judged {
            id,
            sent,
            board: None,
            is_accepted,
            score: Score::of(value, is_accepted, false),
        })
    });
    Standing::of(
        &rules.extended(EXTENSIONS.iter().filter(|own| own.0.contains(&user)).map(|own| own.1)),
        judged,
    )
}

fn expected(model: &Model, placements: &Placements, of: Scope<'_>) -> Vec<(i64, String, f64)> {
    let is_shown = |user: &i64| {
        of.audience == Audience::Everyone || user % 2 == 1 || of.viewer == Some(UserId(*user))
    };
    let rows = (1..=USERS).filter(is_shown).filter_map(|user| {
        let within = placements.iter().filter(|((problem, set), _)| {
            set == of.set && of.problem.is_none_or(|own| own == problem)
        });
        let parts = within.filter_map(|((problem, _), rules)| {
            let Standing { score, points, solved, bests, .. } =
                standing(model, user, problem, rules);
            let score = if of.problem.is_some() { score?.value } else { points? };
            Some(SetStanding { score, solved, reached: *bests.last()? })
        });
        Some((user, SetStanding::sum(&Vec::from_iter(parts))?))
    });
    let ranked = rank(rows.collect(), 1, |(_, row)| (row.score, row.reached));
    ranked.into_iter().map(|(rank, (user, row))| (rank, format!("u{user}"), row.score)).collect()
}

async fn compare(database: &Database, model: &Model, placements: &Placements) -> Result<()> {
    for ((problem, set), rules) in placements {
        for (problem, audience) in [
            (None, Audience::Everyone),
            (None, Audience::Unlisted),
            (Some(problem), Audience::Everyone),
            (Some(problem), Audience::Unlisted),
        ] {
            let scope = Scope { set, problem, audience, viewer: Some(UserId(2)) };
            let rows = database.leaders(scope, Kind::Programs, ALL).await?;
            let rows = Vec::from_iter(rows.into_iter().map(|row| (row.rank, row.user, row.score)));
            assert_eq!(rows, expected(model, placements, scope));
            let own = database
                .own_row(scope, Kind::Programs)
                .await?
                .map(|row| (row.rank, row.user, row.score));
            assert_eq!(own, rows.into_iter().find(|row| row.1 == "u2"));
        }
        let solutions = Vec::from_iter(
            (1..=USERS).map(|user| standing(model, user, problem, rules).solutions.len() as i64),
        );
        let stats = database.tallies_of(problem, set).await?.pop().unwrap_or_default();
        assert_eq!(
            [stats.solutions, stats.solvers],
            [solutions.iter().sum::<i64>(), solutions.iter().map(|count| count.signum()).sum()]
        );
    }
    Ok(())
}

async fn standings_follow_results_rejudges_and_rules_in_any_order(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(USERS as usize).await?;
    database
        .run(sql!("UPDATE users SET is_listed = 1, in_groups = 'even' WHERE id % 2 = 0"))
        .await?;
    let (mut runner, mut model) = (TestRunner::deterministic(), Model::new());
    // 0.1 + 0.2 must tie with 0.3.
    let scores = prop::sample::select(vec![
        None,
        Some(0.0),
        Some(0.1),
        Some(0.2),
        Some(0.3),
        Some(33.33),
        Some(100.0),
    ]);
    let entries =
        prop::collection::vec((1..=USERS, prop::sample::select(PROBLEMS.to_vec()), 0..10_i64), 6);
    let times =
        (prop::option::of(0..4_i64), prop::option::of(2..5_i64), prop::option::of(4..10_i64));
    let rules = (times, any::<bool>(), prop::option::of(Just(20.0))).prop_map(
        |((from, due, closes), is_for_all, points)| Rules {
            from,
            deadline: Deadline { due, closes },
            percent_a_day: 25.0,
            groups: groups_of(is_for_all.into()),
            worth: Worth { points, best: Some(100.0), ..Worth::default() },
        },
    );
    for (set, (users, Deadline { due, closes })) in
        ["s", "t"].into_iter().flat_map(|set| EXTENSIONS.map(|own| (set, own)))
    {
        let (user_id, group) = if let [only] = users {
            (Some(UserId(*only)), None)
        } else {
            (None, Some("EVEN".to_owned()))
        };
        let (set_id, due, closes) = (SetId(set.to_owned()), due.map(Moment), closes.map(Moment));
        database
            .put_extension(&Extension {
                set_id,
                user_id,
                group,
                due,
                closes,
                ..Extension::default()
            })
            .await?;
    }
    let mut placements = Placements::new();
    for round in 0..12 {
        let (problem, set) = [("a", "s"), ("b", "s"), ("c", "t"), ("a", "t")][round % 4];
        placements.insert(placement(problem, set), rules.new_tree(&mut runner).unwrap().current());
        placements.retain(|key, _| round != 8 || *key != placement("b", "s"));
        place(&database, &placements).await?;
        compare(&database, &model, &placements).await?;

        for (user, problem, sent) in entries.new_tree(&mut runner).unwrap().current() {
            let id = database
                .enqueue(&NewSubmission { sent: Moment(sent), ..program(user, problem) }, 99)
                .await?
                .unwrap();
            model.insert(id.0, Entry { user, problem, sent, score: None });
        }
        if round % 4 == 3 {
            database.start_rejudge(&placement(PROBLEMS[round / 4], "").0, "v").await?;
        }
        let mut results = Vec::new();
        while let Some((id, ticket)) = lease_next(&database).await? {
            let score = scores.new_tree(&mut runner).unwrap().current();
            // A judge error leaves an earlier result standing.
            model.entry(id.0).and_modify(|entry| entry.score = score.or(entry.score));
            results.push((ticket, scored(score)));
        }
        try_join_all(results.iter().rev().map(|(ticket, record)| database.finish(*ticket, record)))
            .await?;
        compare(&database, &model, &placements).await?;
    }
    let errors = database.unjudged().await?.into_iter().map(|problem| problem.count as usize);
    assert_eq!(errors.sum::<usize>(), model.values().filter(|entry| entry.score.is_none()).count());
    let rejudges = database.rejudges(None, None).await?;
    assert!(
        rejudges.iter().all(|rejudge| rejudge.judged == rejudge.submissions && rejudge.changed > 0)
    );
    Ok(())
}

async fn games_add_up_their_boards_and_leave_hinted_ones_out(engine: Engine) -> Result<()> {
    let ((database, _place), (problem, set)) = (engine.site(1).await?, placement("p", "s"));
    place(&database, &[(placement("p", "s"), Rules::default())].into()).await?;
    for (board, score, cost, is_hinted) in [
        ("x", 50.0, 8, false),
        ("x", 80.0, 5, false),
        ("y", 100.0, 3, false),
        ("x", 100.0, 4, true),
    ] {
        let (kind, board, is_ranked) = (Kind::Games, Some(board), !is_hinted);
        let game = NewSubmission { kind, board, is_hinted, is_ranked, ..program(1, "p") };
        let mut record = scored(Some(score));
        record.judgement.costs.cost = Some(cost);
        database.add_judged(&game, &record).await?;
    }
    let scope =
        Scope { set: &set, problem: Some(&problem), audience: Audience::Everyone, viewer: None };
    let row = database.leaders(scope, Kind::Games, ALL).await?.remove(0);
    assert_eq!((row.score, row.costs.cost), (180.0, Some(8)));
    assert!(database.leaders(scope, Kind::Programs, ALL).await?.is_empty());
    let bests = database.best_games(UserId(1), &problem).await?;
    assert_eq!(bests.iter().filter_map(|best| best.cost).sum::<u64>(), 8);
    assert_eq!(database.recent_solvers(scope).await?[0].user, "u1");

    let rejudge = database.start_rejudge(&problem, "v").await?;
    let games = database.answers_to_check(SubmissionId(0)).await?;
    database.store_check(&games[2], &scored(Some(0.0))).await?;
    assert_eq!((games.len(), database.changes(rejudge, ALL).await?.len()), (4, 1));
    assert_eq!(database.leaders(scope, Kind::Games, ALL).await?[0].score, 80.0);
    Ok(())
}

on_both!(
    standings_follow_results_rejudges_and_rules_in_any_order,
    games_add_up_their_boards_and_leave_hinted_ones_out
);
