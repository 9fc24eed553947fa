//! A set's totals, and their order.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SetStanding<Id> {
    /// The sum of the problems' points.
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

/// Rounds as gradebooks do. A half goes up, also where a float lies just below it.
pub fn hundredths(points: f64) -> f64 {
    total([points * 100.0]).round() / 100.0
}

/// Orders the rows of a leaderboard by their sort keys, and numbers them from `first`. A tie goes
/// to the submission that reached the score first.
pub fn rank<T, Id: Ord>(mut rows: Vec<T>, first: i64, key: fn(&T) -> (f64, Id)) -> Vec<(i64, T)> {
    rows.sort_by(|a, b| key(b).0.total_cmp(&key(a).0).then(key(a).1.cmp(&key(b).1)));
    (first..).zip(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_totals_rank_by_who_reached_them_first() {
        let part = |score, reached| SetStanding { score, solved: 1, reached };
        let parts = [&[part(0.1, 1), part(0.2, 3)][..], &[part(0.3, 2)], &[part(0.4, 4)]];
        let rows = Vec::from_iter(parts.into_iter().filter_map(SetStanding::sum));
        let ranked = rank(rows, 1, |row| (row.score, row.reached));
        let ranked = ranked.into_iter().map(|(rank, row)| (rank, row.reached, row.solved));
        assert_eq!(Vec::from_iter(ranked), [(1, 4, 1), (2, 2, 1), (3, 3, 2)]);
    }

    #[test]
    fn a_half_rounds_up() {
        assert_eq!([1.005, 2.675, 0.004].map(hundredths), [1.01, 2.68, 0.0]);
    }
}
