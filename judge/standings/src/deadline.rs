//! When work is due, and what an extension makes of that.

use serde::{Deserialize, Serialize};

const DAY: i64 = 24 * 3600 * 1000;

/// A set's times, one person's own, or an extension. A set without one has no such limit, and an
/// extension without one leaves it as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadline {
    /// Work that is sent after this is late.
    pub due: Option<i64>,
    /// Work that is sent from then on does not count.
    pub closes: Option<i64>,
}

impl Deadline {
    /// The latest times win, so an extension never takes time away. Nothing closes before it is due.
    pub fn extended(self, extensions: impl IntoIterator<Item = Self>) -> Self {
        extensions.into_iter().fold(self, |own, more| Self {
            due: own.due.and(own.due.max(more.due)),
            closes: own.closes.and(own.closes.max(more.closes).max(more.due)),
        })
    }

    /// How many days of 24 hours have begun since it was due.
    pub fn days_late(&self, sent: i64) -> u32 {
        let over = self.due.map_or(0, |due| sent.saturating_sub(due).max(0));
        u32::try_from(over.cast_unsigned().div_ceil(DAY.cast_unsigned())).unwrap_or(u32::MAX)
    }

    pub fn has_closed_by(&self, moment: i64) -> bool {
        self.closes.is_some_and(|closes| closes <= moment)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(due: Option<i64>, closes: Option<i64>) -> Deadline {
        Deadline { due, closes }
    }

    #[test]
    fn each_day_begun_counts() {
        let days = [-5, 0, 1, DAY, DAY + 1].map(|sent| at(Some(0), None).days_late(sent));
        assert_eq!(days, [0, 0, 1, 1, 2]);
        assert_eq!(at(None, Some(0)).days_late(DAY), 0);
    }

    #[test]
    fn an_extension_only_adds_time() {
        let set = at(Some(10), Some(20));
        assert_eq!(set.extended([at(Some(15), None)]), at(Some(15), Some(20)));
        assert_eq!(set.extended([at(Some(30), None), at(Some(12), None)]), at(Some(30), Some(30)));
        assert_eq!(set.extended([at(None, Some(25))]), at(Some(10), Some(25)));
        assert_eq!(set.extended([at(Some(1), Some(2))]), set);
        assert_eq!(at(None, Some(20)).extended([at(Some(30), None)]), at(None, Some(30)));
        assert_eq!(at(Some(10), None).extended([at(Some(11), Some(12))]), at(Some(11), None));
    }
}
