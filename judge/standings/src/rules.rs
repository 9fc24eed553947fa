//! Which work on a problem counts in a set, and for how much.

use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::total::hundredths;

/// What a problem is worth unless its set or its own scoring says otherwise.
const USUAL_POINTS: f64 = 100.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub from: Option<i64>,
    pub deadline: Deadline,
    /// Of the points earned, for each late day begun.
    pub percent_a_day: f64,
    /// If there are any, only their members take part.
    pub groups: Vec<String>,
    pub worth: Worth,
}

/// How a problem's score becomes points in its set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worth {
    /// Without them, a score counts as it is.
    pub points: Option<f64>,
    /// The best score that there can be, if that is known.
    pub best: Option<f64>,
    /// A lower score is better.
    pub minimises: bool,
    pub is_all_or_nothing: bool,
}

impl Rules {
    /// For work that was sent at this time.
    pub fn counts(&self, sent: i64) -> bool {
        self.from.is_none_or(|from| from <= sent) && !self.deadline.has_closed_by(sent)
    }

    /// One person's own rules.
    pub fn extended(&self, extensions: impl IntoIterator<Item = Deadline>) -> Self {
        Self { deadline: self.deadline.extended(extensions), ..self.clone() }
    }

    /// The percentage that work loses.
    pub fn penalty(&self, days_late: u32) -> f64 {
        hundredths(self.percent_a_day * f64::from(days_late)).min(100.0)
    }

    pub fn after_penalty(&self, points: f64, days_late: u32) -> f64 {
        match self.penalty(days_late) {
            0.0 => points,
            percent => hundredths(points * (100.0 - percent) / 100.0),
        }
    }
}

impl Worth {
    /// What a full solution earns. It is a guess only for a score without bounds and without `points`.
    pub fn possible(&self) -> f64 {
        self.points.or(self.scale()).unwrap_or(USUAL_POINTS)
    }

    /// The same for scores that run to 100 whatever the problem's own scoring is, as a game's do.
    pub fn in_percent(self) -> Self {
        Self { best: Some(100.0), minimises: false, ..self }
    }

    /// Whether a grade shows the problem's own score, since its points would say less.
    pub fn shows_own_score(&self) -> bool {
        self.minimises && self.points.is_none()
    }

    pub fn earned(&self, score: f64, is_accepted: bool) -> f64 {
        let is_full = is_accepted && self.scale().is_none_or(|best| score >= best * (1.0 - 1e-9));
        match (self.points, self.scale()) {
            _ if self.is_all_or_nothing && !is_full => 0.0,
            (None, _) if !self.minimises => score,
            (Some(points), Some(best)) if !is_full => {
                // Rounding must not make full points of less.
                hundredths(points * score / best).min(hundredths(points - 0.01)).max(0.0)
            }
            _ if is_full => self.possible(),
            _ => 0.0,
        }
    }

    /// The score of which others are a share.
    fn scale(&self) -> Option<f64> {
        self.best.filter(|&best| best > 0.0 && !self.minimises)
    }
}

/// Whether someone in the groups `own` takes part in a set for `groups`.
pub fn takes_part(groups: &[String], own: &[String]) -> bool {
    groups.is_empty() || groups.iter().any(|group| own.iter().any(|own| is_same_group(own, group)))
}

/// Letter case does not count.
pub fn is_same_group(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_scaled_to_the_problems_worth() {
        let own = Worth { best: Some(50.0), ..Worth::default() };
        let stated = Worth { points: Some(20.0), ..own };
        assert_eq!((own.earned(25.0, false), own.possible()), (25.0, 50.0));
        let earned = [0.0, 25.0, 49.999, 50.0].map(|score| stated.earned(score, true));
        assert_eq!(earned, [0.0, 10.0, 19.99, 20.0]);
        let strict = Worth { is_all_or_nothing: true, ..stated };
        assert_eq!([49.0, 50.0].map(|score| strict.earned(score, true)), [0.0, 20.0]);
        for boundless in [Worth { best: None, ..stated }, Worth { minimises: true, ..stated }] {
            assert_eq!([false, true].map(|is_right| boundless.earned(7.0, is_right)), [0.0, 20.0]);
        }
    }

    #[test]
    fn a_penalty_ends_at_all_the_points() {
        let rules = Rules { percent_a_day: 30.0, ..Rules::default() };
        assert_eq!(
            [0, 1, 3, 4].map(|days| rules.after_penalty(50.0, days)),
            [50.0, 35.0, 5.0, 0.0]
        );
    }
}
