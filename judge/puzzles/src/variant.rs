//! One way to pose a puzzle as a problem: what a checker needs to know, whatever the puzzle.

use gridjudge_base::text::{ParseError, Scanner};

use crate::grid::Point;

/// Who wrote a solution, which decides how freely it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// Keeps to the problem's output format.
    Program,
    /// May add titles and comments, leave out claims, and use any notation of the puzzle.
    Person,
    /// Wrote the expected answer: as free as a person, and the claims are not even checked.
    Setter,
}

/// What an answer establishes for one board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Moves that were replayed to the goal.
    Replayed(Counts),
    /// A bare count, which nothing in the answer backs.
    Claimed(u64),
    Unsolvable,
}

impl Entry {
    /// `None` for the claim that there is no solution.
    pub fn cost(&self) -> Option<u64> {
        match *self {
            Self::Replayed(Counts { cost, .. }) | Self::Claimed(cost) => Some(cost),
            Self::Unsolvable => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announced {
    Count(u64),
    /// `-1`.
    Unsolvable,
}

impl Announced {
    pub(crate) fn parse(word: &[u8]) -> Option<Self> {
        match word {
            b"-1" => Some(Self::Unsolvable),
            // A longer word may go on past what the scanner sees.
            [b'0'..=b'9', ..] if word.len() <= 64 => {
                str::from_utf8(word).ok()?.parse().ok().map(Self::Count)
            }
            _ => None,
        }
    }
}

/// The counts of a replayed solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// In the problem's metric.
    pub cost: u64,
    /// What reports show beside the cost.
    pub by_name: Vec<(&'static str, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Illegal {
    /// Which move, from 1.
    pub step: u64,
    pub reason: String,
    /// The square from which something set off, and the one at which it was stopped.
    pub collision: Option<[Point; 2]>,
}

/// Why an answer does not stand, whatever the best cost is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// One line.
    pub message: String,
    /// The board at that moment or the faulty line; may be empty.
    pub picture: String,
}

impl Flaw {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), picture: String::new() }
    }
}

impl From<ParseError> for Flaw {
    fn from(error: ParseError) -> Self {
        Self { message: format!("malformed at {error}"), picture: error.excerpt() }
    }
}

/// One way of posing a puzzle: an input format, an output format and their rules.
pub trait Variant: Sync {
    /// The value of `checker` in `gridjudge.yaml`.
    fn name(&self) -> &'static str;

    /// One line for the help of `new`.
    fn about(&self) -> &'static str;

    /// Whether any legal solution passes, unless the problem requires the optimum.
    fn is_scored(&self) -> bool;

    /// Whether a board without a solution is a fair question.
    fn allows_unsolvable(&self) -> bool;

    /// Reads one case's input. `metric` indexes the puzzle's metrics.
    fn pose(&self, input: &str, metric: usize) -> Result<Box<dyn Posed>, ParseError>;

    /// Whether a file of boards is best posed in this way.
    fn suits(&self, _boards: &str) -> bool {
        false
    }

    /// The flags with which the puzzle's generator writes this variant's inputs.
    fn generator_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Set if a submission may be a function of a matrix. It writes an input as that matrix's rows.
    fn matrix(&self) -> Option<Matrix> {
        None
    }
}

pub type Matrix = fn(&str) -> Result<String, ParseError>;

/// One case's boards, ready to have answers replayed on them.
pub trait Posed {
    /// Replays an answer, giving one entry for each board.
    fn replay(&self, answer: &mut Scanner<'_>, author: Author) -> Result<Vec<Entry>, Flaw>;

    /// A person's solution as a program must print it, where the two may differ.
    fn restate(&self, _answer: &str) -> Option<String> {
        None
    }
}
