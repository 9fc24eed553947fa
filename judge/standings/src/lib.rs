//! Results in; grades and leaderboards out. Internal to gridjudge: no stable interface.
//!
//! This crate is pure. An `Id` names a submission, and an earlier one is less.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;

/// What a problem on which a lower score is better adds to its set, once it is solved.
const SOLVED: f64 = 100.0;

/// Which work on a problem counts in a set. Times are in milliseconds since 1970.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub from: Option<i64>,
    pub until: Option<i64>,
    /// If there are any, only their members take part.
    pub groups: Vec<String>,
}

impl Rules {
    /// For work that was sent at this time.
    pub fn counts(&self, sent: i64) -> bool {
        self.from.is_none_or(|from| from <= sent) && self.until.is_none_or(|until| sent < until)
    }
}

/// Whether someone in the groups `own` takes part in a set for `groups`. Letter case does not count.
pub fn takes_part(groups: &[String], own: &[String]) -> bool {
    let has = |group: &String| {
        own.iter().any(|own| own.trim().to_lowercase() == group.trim().to_lowercase())
    };
    groups.is_empty() || groups.iter().any(has)
}

/// A score that earns a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// As the problem gave it.
    pub value: f64,
    /// A higher one ranks first, even where a lower value is better.
    pub sort_key: f64,
    /// What it adds to its set's total.
    pub in_set: f64,
}

impl Score {
    /// `None` if the result earns no place.
    pub fn of(value: f64, is_accepted: bool, minimises: bool) -> Option<Self> {
        let (sort_key, in_set) = if minimises { (-value, SOLVED) } else { (value, value) };
        (is_accepted || (!minimises && value > 0.0)).then_some(Self { value, sort_key, in_set })
    }
}

/// A submission that counts. One that ended in a judge error never does.
pub struct Judged<'a, Id> {
    /// Of equal scores, the earlier one is the best.
    pub id: Id,
    /// Each board has a best game of its own. Programs and challenges have no board.
    pub board: Option<&'a str>,
    pub is_accepted: bool,
    pub score: Option<Score>,
}

/// How far one participant has come with one problem.
pub struct Standing<Id> {
    /// The accepted submissions, in order.
    pub solutions: Vec<Id>,
    /// The best on each board, in order. The last one reached the score.
    pub bests: Vec<Id>,
    /// How many of those are accepted.
    pub solved: usize,
    /// Their sum, if there are any.
    pub score: Option<Score>,
}

impl<Id: Copy + Ord> Standing<Id> {
    /// The order of `results` makes no difference.
    pub fn of<'a>(results: impl IntoIterator<Item = Judged<'a, Id>>) -> Self {
        let mut results = Vec::from_iter(results);
        results.sort_by_key(|result| result.id);
        let mut by_board = BTreeMap::new();
        for (result, score) in results.iter().filter_map(|result| Some((result, result.score?))) {
            let best = by_board.entry(result.board).or_insert((result, score));
            if score.sort_key > best.1.sort_key {
                *best = (result, score);
            }
        }
        let mut bests = Vec::from_iter(by_board.into_values());
        bests.sort_by_key(|(best, _)| best.id);
        let scores = || bests.iter().map(|(_, score)| score);
        let accepted = results.iter().filter(|result| result.is_accepted);
        Self {
            solutions: accepted.map(|result| result.id).collect(),
            bests: bests.iter().map(|(best, _)| best.id).collect(),
            solved: bests.iter().filter(|(best, _)| best.is_accepted).count(),
            score: (!bests.is_empty()).then(|| Score {
                value: total(scores().map(|score| score.value)),
                sort_key: total(scores().map(|score| score.sort_key)),
                in_set: scores().map(|score| score.in_set).sum(),
            }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SetStanding<Id> {
    /// The sum of [`Score::in_set`].
    pub score: f64,
    pub solved: usize,
    /// The submission that reached the score.
    pub reached: Id,
}

impl<Id: Copy + Ord> SetStanding<Id> {
    /// Adds up what each problem gives.
    pub fn sum(parts: &[Self]) -> Option<Self> {
        Some(Self {
            score: total(parts.iter().map(|part| part.score)),
            solved: parts.iter().map(|part| part.solved).sum(),
            reached: parts.iter().map(|part| part.reached).max()?,
        })
    }
}

/// A sum of scores, rounded to six places so that equal sums tie.
pub fn total(scores: impl IntoIterator<Item = f64>) -> f64 {
    (scores.into_iter().fold(0.0, |sum, score| sum + score) * 1e6).round() / 1e6
}

/// Orders the rows of a leaderboard by their sort keys, and numbers them from `first`. A tie goes
/// to the submission that reached the score first.
pub fn rank<T, Id: Ord>(mut rows: Vec<T>, first: i64, key: fn(&T) -> (f64, Id)) -> Vec<(i64, T)> {
    rows.sort_by(|a, b| key(b).0.total_cmp(&key(a).0).then(key(a).1.cmp(&key(b).1)));
    (first..).zip(rows).collect()
}

/// A grade for a problem on which nothing scored. Where lower is better, 0 would be the best of all.
pub fn grade_without_score(minimises: bool) -> Option<f64> {
    (!minimises).then_some(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(results: &[(u8, &str, f64, bool)], minimises: bool) -> Standing<u8> {
        Standing::of(results.iter().map(|&(id, board, value, is_accepted)| {
            let score = Score::of(value, is_accepted, minimises);
            Judged { id, board: Some(board), is_accepted, score }
        }))
    }

    #[test]
    fn each_boards_earliest_best_counts() {
        let results = [(4, "x", 0.2, false), (2, "x", 0.2, false), (1, "x", 0.1, true)];
        let all = standing(&[&results[..], &[(3, "y", 0.1, true)]].concat(), false);
        assert_eq!((all.bests, all.solutions, all.solved), (vec![2, 3], vec![1, 3], 1));
        assert_eq!(all.score.unwrap().value, 0.3);
        assert_eq!(standing(&[(1, "x", 0.0, false)], false).score, None);
    }

    #[test]
    fn where_lower_is_better_only_accepted_results_count() {
        let all = standing(&[(1, "", 9.0, true), (2, "", 7.0, true), (3, "", -1.0, false)], true);
        assert_eq!(all.score, Some(Score { value: 7.0, sort_key: -7.0, in_set: 100.0 }));
    }

    #[test]
    fn equal_totals_rank_by_who_reached_them_first() {
        let part = |score, reached| SetStanding { score, solved: 1, reached };
        let parts = [&[part(0.1, 1), part(0.2, 3)][..], &[part(0.3, 2)], &[part(0.4, 4)]];
        let rows = Vec::from_iter(parts.into_iter().filter_map(SetStanding::sum));
        let ranked = rank(rows, 1, |row| (row.score, row.reached));
        let ranked = ranked.into_iter().map(|(rank, row)| (rank, row.reached, row.solved));
        assert_eq!(Vec::from_iter(ranked), [(1, 4, 1), (2, 2, 1), (3, 3, 2)]);
    }
}
