//! What one participant has earned on one problem.

use std::collections::BTreeMap;

use crate::rules::Rules;
use crate::total::total;

/// A score that earns a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// As the problem gave it.
    pub value: f64,
    /// A higher one ranks first, even where a lower value is better.
    pub sort_key: f64,
}

impl Score {
    /// `None` if the result earns no place.
    pub fn of(value: f64, is_accepted: bool, minimises: bool) -> Option<Self> {
        let sort_key = if minimises { -value } else { value };
        (is_accepted || (!minimises && value > 0.0)).then_some(Self { value, sort_key })
    }
}

/// A submission with its result. One that ended in a judge error is none.
pub struct Judged<'a, Id> {
    /// Of equal scores, the earlier one is the best.
    pub id: Id,
    /// Work without a known time counts, and is not late.
    pub sent: Option<i64>,
    /// Each board has a best game of its own. Programs and challenges have no board.
    pub board: Option<&'a str>,
    pub is_accepted: bool,
    pub score: Option<Score>,
}

/// How far one participant has come with one problem.
pub struct Standing<Id> {
    /// How many submissions count.
    pub tries: usize,
    /// The accepted ones, in order.
    pub solutions: Vec<Id>,
    /// The best on each board after any penalty, in order. The last one reached the score.
    pub bests: Vec<Id>,
    /// How many of those are accepted.
    pub solved: usize,
    /// Their sum, if there are any.
    pub score: Option<Score>,
    /// What they add to the set's total. It is `None` if there are none, unless it is overridden.
    pub points: Option<f64>,
    /// The same, had no work been late.
    pub before_penalty: Option<f64>,
    /// Of the latest of the bests, or without any of the first try.
    pub days_late: u32,
}

#[derive(Clone, Copy)]
struct Best<Id> {
    id: Id,
    is_accepted: bool,
    score: Score,
    points: f64,
    days_late: u32,
}

impl<Id: Copy + Ord> Standing<Id> {
    /// `rules` are the participant's own. The order of `results` makes no difference.
    pub fn of<'a>(rules: &Rules, results: impl IntoIterator<Item = Judged<'a, Id>>) -> Self {
        let mut results = Vec::from_iter(results);
        results.retain(|result| result.sent.is_none_or(|sent| rules.counts(sent)));
        results.sort_by_key(|result| result.id);
        let days_late = |sent: Option<i64>| sent.map_or(0, |sent| rules.deadline.days_late(sent));
        let mut by_board = BTreeMap::new();
        for &Judged { id, sent, board, is_accepted, score } in &results {
            let Some(score) = score else { continue };
            let (earned, days_late) =
                (rules.worth.earned(score.value, is_accepted), days_late(sent));
            let points = rules.after_penalty(earned, days_late);
            let new = Best { id, is_accepted, score, points, days_late };
            let (best, most_earned) = by_board.entry(board).or_insert((new, earned));
            *most_earned = earned.max(*most_earned);
            if (points, score.sort_key) > (best.points, best.score.sort_key) {
                *best = new;
            }
        }
        let (mut bests, most_earned): (Vec<_>, Vec<_>) = by_board.into_values().unzip();
        bests.sort_by_key(|best| best.id);
        let sum = |part: fn(&Best<Id>) -> f64| total(bests.iter().map(part));
        let (accepted, has_score) =
            (results.iter().filter(|result| result.is_accepted), !bests.is_empty());
        let first_try = results.first().map_or(0, |result| days_late(result.sent));
        Self {
            tries: results.len(),
            solutions: accepted.map(|result| result.id).collect(),
            bests: bests.iter().map(|best| best.id).collect(),
            solved: bests.iter().filter(|best| best.is_accepted).count(),
            score: has_score.then(|| Score {
                value: sum(|best| best.score.value),
                sort_key: sum(|best| best.score.sort_key),
            }),
            points: has_score.then(|| sum(|best| best.points)),
            before_penalty: has_score.then(|| total(most_earned)),
            days_late: bests.last().map_or(first_try, |best| best.days_late),
        }
    }

    /// The teacher's points stand in place of all that was earned, and no penalty touches them.
    pub fn overridden(self, points: Option<f64>) -> Self {
        Self {
            points: points.or(self.points),
            before_penalty: points.or(self.before_penalty),
            ..self
        }
    }
}

/// A grade for a problem on which nothing scored. Where lower is better, 0 would be the best of all.
pub fn grade_without_score(minimises: bool) -> Option<f64> {
    (!minimises).then_some(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Deadline, Worth};

    const DAY: i64 = 86_400_000;

    /// Each result's id is also the day on which it was sent.
    fn standing(rules: &Rules, results: &[(u8, &str, f64, bool)]) -> Standing<u8> {
        let judged = results.iter().map(|&(id, board, value, is_accepted)| {
            let score = Score::of(value, is_accepted, rules.worth.minimises);
            Judged { id, sent: Some(i64::from(id) * DAY), board: Some(board), is_accepted, score }
        });
        Standing::of(rules, judged)
    }

    #[test]
    fn each_boards_earliest_best_counts() {
        let results =
            [(4, "x", 0.2, false), (2, "x", 0.2, false), (1, "x", 0.1, true), (3, "y", 0.1, true)];
        let all = standing(&Rules::default(), &results);
        assert_eq!((all.bests, all.solutions, all.solved), (vec![2, 3], vec![1, 3], 1));
        assert_eq!(all.score.unwrap().value, 0.3);
        assert_eq!(standing(&Rules::default(), &[(1, "x", 0.0, false)]).score, None);
    }

    #[test]
    fn where_lower_is_better_only_accepted_results_count() {
        let rules =
            Rules { worth: Worth { minimises: true, ..Worth::default() }, ..Rules::default() };
        let all = standing(&rules, &[(1, "", 9.0, true), (2, "", 7.0, true), (3, "", -1.0, false)]);
        assert_eq!(all.score, Some(Score { value: 7.0, sort_key: -7.0 }));
        assert_eq!(all.points, Some(100.0));
    }

    #[test]
    fn the_best_result_after_the_penalty_counts() {
        let deadline = Deadline { due: Some(DAY), closes: Some(5 * DAY) };
        let rules = Rules { deadline, percent_a_day: 10.0, ..Rules::default() };
        let figures =
            |all: Standing<u8>| (all.points, all.before_penalty, all.days_late, all.tries);
        let (early, late) = ((1, "", 75.0, false), |day| (day, "", 100.0, true));
        assert_eq!(figures(standing(&rules, &[early, late(3)])), (Some(80.0), Some(100.0), 2, 2));
        assert_eq!(figures(standing(&rules, &[early, late(4)])), (Some(75.0), Some(100.0), 0, 2));
        assert_eq!(figures(standing(&rules, &[late(5)])), (None, None, 0, 0));
        let own = rules.extended([Deadline { due: Some(6 * DAY), closes: None }]);
        assert_eq!(figures(standing(&own, &[late(5)])), (Some(100.0), Some(100.0), 0, 1));
        let overridden = standing(&rules, &[late(3)]).overridden(Some(5.0));
        assert_eq!(figures(overridden), (Some(5.0), Some(5.0), 2, 1));
    }
}
