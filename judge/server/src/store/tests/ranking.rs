//! The kept standings against ones worked out from the submissions.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::model::Scope;

const PROBLEMS: [&str; 3] = ["a", "b", "c"];

/// By id: the user, the problem and the score.
type Model = BTreeMap<i64, (i64, &'static str, Option<f64>)>;

/// The users with their points and the submission that reached them, the best first.
fn ranked(model: &Model, problems: &[&str]) -> Vec<(String, f64)> {
    let mut bests = BTreeMap::new();
    for (&id, &(user, problem, score)) in
        model.iter().filter(|(_, entry)| problems.contains(&entry.1))
    {
        let best = bests.entry((user, problem)).or_insert((0.0, 0));
        *best = score.filter(|score| *score > best.0).map_or(*best, |score| (score, id));
    }
    let mut totals = BTreeMap::new();
    for ((user, _), (score, id)) in bests.into_iter().filter(|(_, best)| best.0 > 0.0) {
        let total: &mut (i64, i64) = totals.entry(user).or_default();
        *total = (total.0 - (score * 100.0).round() as i64, total.1.max(id));
    }
    let mut rows = Vec::from_iter(totals);
    rows.sort_by_key(|(_, total)| *total);
    rows.into_iter().map(|(user, total)| (format!("u{user}"), -total.0 as f64 / 100.0)).collect()
}

async fn compare(database: &Database, model: &Model) -> Result<()> {
    let leaders = async |scope| {
        let rows = database.leaders(scope, Kind::Programs, ALL).await.unwrap();
        Vec::from_iter(rows.into_iter().map(|row| (row.user, row.score)))
    };
    assert_eq!(leaders(Scope::Set("s")).await, ranked(model, &PROBLEMS[..2]));
    for problem in PROBLEMS {
        assert_eq!(leaders(Scope::Problem(problem)).await, ranked(model, &[problem]));
        let tries =
            Vec::from_iter(model.values().filter(|entry| entry.1 == problem && entry.2.is_some()));
        let solvers = Vec::from_iter(
            tries.iter().filter(|entry| entry.2 == Some(100.0)).map(|entry| entry.0),
        );
        let stats = database.tallies_of(problem).await?.pop().unwrap_or_default();
        let distinct = std::collections::BTreeSet::from_iter(&solvers).len();
        let expected = [tries.len(), solvers.len(), distinct].map(|n| n as i64);
        assert_eq!([stats.tries, stats.solutions, stats.solvers], expected);
    }
    Ok(())
}

async fn standings_follow_results_and_rejudges_in_any_order(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(6).await?;
    let sets = [("a", "s"), ("b", "s"), ("c", "t")]
        .map(|(problem, set)| (problem.to_owned(), set.to_owned()));
    database.set_memberships(&sets.into()).await?;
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
    let entries = prop::collection::vec((1..=6_i64, prop::sample::select(PROBLEMS.to_vec())), 6);
    for round in 0..12 {
        for (user, problem) in entries.new_tree(&mut runner).unwrap().current() {
            let id = database.enqueue(&program(user, problem), 99).await?.unwrap();
            model.insert(id.0, (user, problem, None));
        }
        if round % 4 == 3 {
            database.start_rejudge(PROBLEMS[round / 4], "v").await?;
        }
        let mut results = Vec::new();
        while let Some((id, ticket)) = lease_next(&database).await? {
            let score = scores.new_tree(&mut runner).unwrap().current();
            // A judge error leaves an earlier result standing.
            model.entry(id.0).and_modify(|entry| entry.2 = score.or(entry.2));
            results.push((ticket, scored(score)));
        }
        try_join_all(results.iter().rev().map(|(ticket, record)| database.finish(*ticket, record)))
            .await?;
        compare(&database, &model).await?;
    }
    let errors = database.unjudged().await?.into_iter().map(|problem| problem.count as usize);
    assert_eq!(errors.sum::<usize>(), model.values().filter(|entry| entry.2.is_none()).count());
    let rejudges = database.rejudges(None).await?;
    assert!(
        rejudges.iter().all(|rejudge| rejudge.judged == rejudge.submissions && rejudge.changed > 0)
    );
    Ok(())
}

async fn games_add_up_their_boards_and_leave_hinted_ones_out(engine: Engine) -> Result<()> {
    let (database, _place) = engine.site(1).await?;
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
    let row = database.leaders(Scope::Problem("p"), Kind::Games, ALL).await?.remove(0);
    assert_eq!((row.score, row.costs.cost), (180.0, Some(8)));
    assert!(database.leaders(Scope::Problem("p"), Kind::Programs, ALL).await?.is_empty());
    let bests = database.best_games(UserId(1), "p").await?;
    assert_eq!(bests.iter().filter_map(|best| best.cost).sum::<u64>(), 8);
    assert_eq!(database.recent_solvers("p").await?[0].user, "u1");
    let rejudge = database.start_rejudge("p", "v").await?;
    let games = database.games_to_replay(SubmissionId(0)).await?;
    database.store_replay(&games[2], &scored(Some(0.0))).await?;
    assert_eq!((games.len(), database.changes(rejudge, ALL).await?.len()), (4, 1));
    assert_eq!(database.leaders(Scope::Problem("p"), Kind::Games, ALL).await?[0].score, 80.0);
    Ok(())
}

on_both!(
    standings_follow_results_and_rejudges_in_any_order,
    games_add_up_their_boards_and_leave_hinted_ones_out
);
