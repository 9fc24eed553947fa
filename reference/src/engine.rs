//! What every puzzle's searches offer: solving, hints, explanations, generating and shrinking.

use gridjudge_base::Error;
use gridjudge_base::text::{ParseError, TextFile};
use gridjudge_puzzles::Rules;
use gridjudge_puzzles::flags::{Flags, Usage};
use gridjudge_puzzles::variant::Variant;
use serde_json::Value;

use crate::explain::{Explanation, FailedCase, Feedback};
use crate::generate::{Generator, Order};
use crate::hint::{Advice, Effort, Hint};
use crate::scheduler::Demands;
use crate::{Budget, Defect, Limit, Outcome, Report};

/// A puzzle's searches. A metric is an index into [`Rules::METRICS`].
pub trait Engine: Rules {
    const SOLVE: Usage;
    /// For `gridjudge generate`, whose flags are [`Engine::Arguments`].
    const GENERATE: Usage;
    const TEMPLATE: Template;
    /// For `gridjudge export`: Python that checks outputs and inputs, with `stand_alone.py`.
    const VALIDATOR: &str;
    /// Set if its files store solutions. [`Engine::SOLVE`] then has the flag `output`.
    const WRITE_BACK: Option<WriteBack> = None;

    /// What the flags of [`Engine::SOLVE`] ask for.
    type Options: Sync;
    /// Moves that have been replayed to the goal.
    type Solution: Send;
    type Arguments: clap::Args;
    /// Makes the boards that the arguments ask for.
    type Generator: Generator<Board = Self::Board>;

    /// Reads the flags for solving the chosen boards.
    fn options(flags: &Flags, chosen: &Chosen<'_, Self>)
    -> Result<(Self::Options, Demands), Error>;

    /// Searches one of those. The result is no worse than `known`.
    fn solve(
        board: (usize, &Self::Board),
        options: &Self::Options,
        known: Option<&Self::Solution>,
        budget: &Budget<'_>,
    ) -> Result<Report<Self::Solution>, Defect>;

    /// Writes the result of [`Engine::solve`], and replays it for a picture.
    fn show<'a>(
        board: (usize, &'a Self::Board),
        options: &Self::Options,
        report: &Report<Self::Solution>,
    ) -> (Shown, Self::Replay<'a>);

    /// Writes a case's expected output.
    fn answer(
        input: &str,
        variant: &dyn Variant,
        metric: usize,
        budget: &Budget<'_>,
    ) -> Result<Answer, NoAnswer>;

    /// Searches for a best move from where these legal moves end.
    fn hint(
        replay: &Self::Replay<'_>,
        metric: usize,
        effort: Effort,
    ) -> Result<Hint<Advice>, Defect>;

    /// Says what is wrong or wasted in moves that were kept.
    fn explain(
        replay: &Self::Replay<'_>,
        metric: usize,
        effort: Effort,
    ) -> Result<Explanation, Defect>;

    /// Explains and films a wrong output, unless it is too malformed for that.
    fn feedback(case: &FailedCase<'_>) -> Option<Feedback>;

    fn generate(arguments: &Self::Arguments) -> Result<Generating<Self::Generator>, Error>;

    /// The boards of a small input for `stress`. The first numbers give the smallest.
    fn small_input(number: usize, seed: u64) -> Result<Option<Vec<Self::Board>>, Defect>;

    /// Valid inputs that are one step smaller than these boards, the greatest steps first.
    fn shrink(boards: &[Self::Board]) -> Vec<Vec<Self::Board>>;
}

/// The boards of a file that are to be solved.
pub struct Chosen<'a, R: Rules + ?Sized> {
    pub file: &'a TextFile,
    pub collection: &'a R::Collection,
    /// Each with its index.
    pub boards: &'a [(usize, &'a R::Board)],
    /// How many more were chosen, and cannot be played.
    pub faulty: usize,
    /// Told of each fault that leaves its board solvable.
    pub warn: &'a dyn Fn(Error),
}

#[derive(Clone, Copy)]
pub struct Template {
    /// The start of a statement.
    pub rules: &'static str,
    /// Its end, for each of [`Rules::VARIANTS`].
    pub formats: &'static [&'static str],
    /// The `challenge` of `gridjudge.yaml`.
    pub challenge: &'static str,
    /// A `generate` list that stays within the bounds of the bundled problems' statements.
    pub generate: &'static str,
}

/// The result of a search, as `gridjudge solve` prints it.
pub struct Shown {
    pub metric: &'static str,
    /// Of the solution, if there is one.
    pub cost: Option<u64>,
    pub solution: Option<String>,
    pub fields: Vec<(&'static str, Value)>,
    /// For standard output: whole lines, or else a word that shares one line with the others.
    pub text: String,
    /// For standard error.
    pub note: Option<String>,
    /// If the file is to be written back.
    pub change: Option<Change>,
}

/// What a search changes in a file that stores solutions.
pub struct Change {
    /// The [`Rules::COUNTS`] of the file's best solution to the board.
    pub before: Option<Vec<u64>>,
    pub after: Option<Vec<u64>>,
    pub gain: Option<Gain>,
}

/// A solution that beats those in the file.
#[derive(Clone)]
pub struct Gain {
    /// Its board's.
    pub index: usize,
    pub solution: String,
    pub is_optimal: bool,
}

/// Adds the gains on the file that was solved to these bytes: its own, or what it has become since.
pub type WriteBack = fn(&TextFile, &Flags, &[Gain], &[u8]) -> Result<Written, Error>;

pub struct Written {
    pub bytes: Vec<u8>,
    /// Whether the file's format has no place for solutions, so that this is another.
    pub is_converted: bool,
}

pub struct Generating<G> {
    pub generator: G,
    pub order: Order,
    pub metric: &'static str,
    /// It decides how the boards are written.
    pub variant: &'static dyn Variant,
}

/// A case's expected output.
#[derive(Clone, Debug)]
pub struct Answer {
    pub text: String,
    /// Whether nothing can beat it, on any board of the case.
    pub proved: bool,
}

impl Answer {
    /// Joins the results of a case's boards, in a puzzle where a board may have no solution.
    pub(crate) fn of_boards<S>(
        reports: impl Iterator<Item = Result<Report<S>, Defect>>,
        separator: &str,
        write: impl Fn(&S) -> String,
    ) -> Result<Self, NoAnswer> {
        let (mut parts, mut proved) = (Vec::new(), true);
        for report in reports {
            let outcome = report?.outcome;
            if let Outcome::GaveUp(limit) = outcome {
                return Err(NoAnswer::GaveUp(limit));
            }
            proved &= !matches!(outcome, Outcome::Solved(_));
            parts.push(outcome.write(&write));
        }
        Ok(Self { text: parts.join(separator) + "\n", proved })
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error(transparent)]
    Input(#[from] ParseError),
    /// There is no solution, in a puzzle whose cases must have one.
    #[error("the level has no solution")]
    Unsolvable,
    #[error("the solver gave up at its {0}")]
    GaveUp(Limit),
    #[error(transparent)]
    Defect(#[from] Defect),
}
