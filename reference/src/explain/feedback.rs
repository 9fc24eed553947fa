//! The feedback on a failed case.

use gridjudge_puzzles::picture::{Film, Span};
use gridjudge_puzzles::rules::Replay;
use gridjudge_puzzles::variant::{Author, Entry, Variant};

use super::explanation::Explanation;
use crate::hint::Effort;

const MAX_FILMED_MOVES: u64 = 300;
/// A longer output gets no feedback, since that takes many replays.
pub const MAX_OUTPUT_BYTES: u64 = 256 << 10;

pub struct FailedCase<'a> {
    /// The case's input, which is valid.
    pub input: &'a str,
    pub variant: &'a dyn Variant,
    /// An index into the puzzle's metrics.
    pub metric: usize,
    /// What the expected answer establishes.
    pub best: &'a [Entry],
    pub output: &'a [u8],
    pub author: Author,
}

impl FailedCase<'_> {
    /// The index of the board that the checker's message is about. Flaws come before costs.
    pub(crate) fn first_wrong(&self, replays: &[impl Replay]) -> Option<usize> {
        let entries = Vec::from_iter(replays.iter().map(|replay| replay.entry(self.metric)));
        let mut costs = entries
            .iter()
            .flatten()
            .zip(self.best)
            .map(|(given, best)| (given.cost(), best.cost()));
        entries.iter().position(Result::is_err).or_else(|| {
            costs.position(|(given, best)| {
                best.is_some_and(|best| given.is_none_or(|given| given > best))
            })
        })
    }
}

pub struct Feedback {
    pub explanation: Explanation,
    pub film: Film,
}

impl Feedback {
    /// It is small, since a class may fail thousands of cases.
    pub(crate) const EFFORT: Effort = Effort::positions(400_000);

    pub(crate) fn new(title: &str, replay: &impl Replay, explanation: Explanation) -> Self {
        let span = Span::Whole { max_moves: MAX_FILMED_MOVES };
        Self { film: replay.film(title, &explanation.remarks, span), explanation }
    }
}
